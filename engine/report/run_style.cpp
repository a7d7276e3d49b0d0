#include "engine/report/run_style.hpp"

#include "engine/base/text.hpp"
#include "engine/report/command_text.hpp"
#include "engine/run/treatments.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {
namespace {

static_assert(RunStyle::ink == paperColours.size() - 1);

/// `name` may also be one that only a lesson has.
RunStyle ownStyle(std::string_view name) {
    if (name == foreignSolver().name)
        return *foreignSolver().style;
    const std::size_t plus = name.find('+');
    const SolverType* method = methods().find(name.substr(0, plus));
    const SolverType* preconditioner = plus < name.size() ? preconditioners().find(name.substr(plus + 1)) : nullptr;
    RunStyle style = method != nullptr ? *method->style : RunStyle{RunStyle::ink, Dash::dotted};
    if (preconditioner != nullptr && preconditioner->style->dash != Dash::solid)
        style.dash = preconditioner->style->dash;
    return style;
}

/// What a node and its children have that is not the default, each with a space before it.
std::string marksOf(const SolverSpec& node) {
    std::string marks;
    for (const SolverParameter& parameter : node.type().parameters)
        if (!node.traits().automatic && !node.isUsual(parameter.name))
            for (const std::string& value : valueTexts(node, parameter, 4))
                marks += " " + fmt::format(fmt::runtime(parameter.mark), value);
    for (const SolverSlot& slot : node.type().childSlots)
        if (const SolverSpec* child = node.child(slot.name))
            marks += slot.name == preconditionerSlot ? marksOf(*child)
                                                     : fmt::format(" {} {}", slot.name, solverTitle(*child));
    return marks;
}

} // namespace

std::vector<RunStyle> runStyles(std::span<const std::string> methods) {
    std::vector<RunStyle> styles(methods.size());
    std::ranges::transform(methods, styles.begin(), ownStyle);
    for (auto style = styles.begin(); style != styles.end(); ++style) {
        if (std::find(styles.begin(), style, *style) == style)
            continue;
        for (const int colour : {5, 3, 4, RunStyle::ink, 2, 1, 0}) {
            if (std::ranges::count(styles, colour, &RunStyle::colour) == 0) {
                style->colour = colour;
                break;
            }
        }
    }
    return styles;
}

std::vector<RunStyle> runStyles(const Runs& runs) {
    std::vector<std::string> names;
    for (const auto& run : runs)
        names.push_back(run->solver.traits().foreign             ? run->solver.name()
                        : run->request.solver.traits().automatic ? run->request.solver.name()
                                                                 : run->method);
    return runStyles(names);
}

std::string solverTitle(const SolverSpec& solver) {
    return solver.title() + marksOf(solver);
}

std::string runTitle(const Run& run) {
    const SolverSpec& solver = run.solver;
    if (solver.traits().foreign)
        return validUtf8(!run.producer.title.empty() ? run.producer.title
                         : !run.method.empty()       ? run.method
                                                     : solver.title());
    const SolveSettings& settings = run.request.settings;
    std::string title = solverTitle(solver);
    if (settings.precision != SolveSettings().precision && !solver.traits().direct)
        title += fmt::format(" {}", precisionNames.at(static_cast<std::size_t>(settings.precision)));
    title += titleSuffix(settings.treatments);
    return run.request.solver.traits().automatic && !solver.traits().automatic ? "Auto: " + title : title;
}

} // namespace residua
