#include "engine/report/run_style.hpp"

#include "engine/base/text.hpp"
#include "engine/report/command_text.hpp"
#include "engine/run/treatments.hpp"
#include "engine/study/imported_runs.hpp"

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

RunStyle freeStyle(const std::vector<RunStyle>& taken, RunStyle own) {
    constexpr int colours[] = {5, 3, 4, RunStyle::ink, 2, 1, 0};
    for (const int colour : colours)
        if (std::ranges::count(taken, colour, &RunStyle::colour) == 0)
            return {colour, own.dash};
    for (const Dash dash : {own.dash, Dash::dashed, Dash::dotted, Dash::dashDot, Dash::solid, Dash::dashDotDot})
        for (const int colour : colours)
            if (std::ranges::count(taken, RunStyle{colour, dash}) == 0)
                return {colour, dash};
    return own;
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
        *style = freeStyle(styles, *style);
    }
    return styles;
}

std::vector<RunStyle> runStyles(const Runs& runs) {
    std::vector<std::string> names;
    for (const auto& run : runs)
        names.push_back(styleNameOf(*run));
    return runStyles(names);
}

std::string styleNameOf(const Run& run) {
    return run.solver.traits().foreign             ? run.solver.name()
           : run.request.solver.traits().automatic ? run.request.solver.name()
                                                   : run.method;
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

std::string requestTitle(const RunRequest& request) {
    Run run;
    run.request = request;
    run.solver = request.solver;
    run.method = request.solver.name();
    return runTitle(run);
}

std::string numberedTitle(const std::string& title, int copy) {
    return fmt::format("{} ({})", title, copy);
}

std::vector<std::string> distinctTitles(const Runs& runs) {
    std::vector<std::string> titles;
    for (const auto& run : runs) {
        std::string title = runTitle(*run);
        for (int copy = 2; std::ranges::count(titles, title) > 0; ++copy)
            title = numberedTitle(runTitle(*run), copy);
        titles.push_back(std::move(title));
    }
    return titles;
}

std::string failureRemark(const Run& run) {
    const Verdict verdict = run.outcome.verdict;
    if (verdict == Verdict::running || isSuccess(verdict))
        return {};
    if (verdict == Verdict::limit)
        return isImported(run) && run.producer.reason.empty() ? "above tolerance" : "not converged";
    return std::string(verdictName(verdict));
}

} // namespace residua
