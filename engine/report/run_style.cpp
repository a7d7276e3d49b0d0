#include "engine/report/run_style.hpp"

#include "engine/report/command_text.hpp"
#include "engine/run/treatments.hpp"
#include "kernels/solvers/methods.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {
namespace {

constexpr int ink = paperColours.size() - 1;

RunStyle ownStyle(std::string_view name) {
    static constexpr std::pair<std::string_view, RunStyle> methodStyles[] = {{"cg", {0}},
                                                                             {"qmrcgstab", {1}},
                                                                             {"jacobi", {2}},
                                                                             {"rb-sor", {3}},
                                                                             {"gabp", {4}},
                                                                             {"bicgstab", {5}},
                                                                             {"gmres", {ink}},
                                                                             {"gauss-seidel", {3, Dash::dashed}},
                                                                             {"gabp-sync", {4, Dash::dashed}}};
    static constexpr std::pair<std::string_view, Dash> dashes[] = {
        {"+amg", Dash::dashed}, {"+ilu", Dash::dashDot}, {"+ssor", Dash::dotted}, {"+gabp", Dash::dashDotDot}};
    RunStyle style{ink, Dash::dotted};
    for (const auto& [method, known] : methodStyles)
        if (name.substr(0, name.find('+')) == method)
            style = known;
    for (const auto& [ending, dash] : dashes)
        if (name.ends_with(ending))
            style.dash = dash;
    return style;
}

} // namespace

std::vector<RunStyle> runStyles(std::span<const std::string> methods) {
    std::vector<RunStyle> styles(methods.size());
    std::ranges::transform(methods, styles.begin(), ownStyle);
    for (auto style = styles.begin(); style != styles.end(); ++style) {
        if (std::find(styles.begin(), style, *style) == style)
            continue;
        for (const int colour : {5, 3, 4, ink, 2, 1, 0}) {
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
        names.push_back(run->request.method == "auto" ? "auto" : run->method);
    return runStyles(names);
}

std::string runTitle(const Run& run) {
    const Method method = Method::parse(run.method);
    const SolveSettings& settings = run.request.settings;
    const SolveSettings usual;
    const MethodTraits traits = method.traits();
    std::string title = method.title();
    if (settings.omega && (traits.omega || run.omega))
        title += fmt::format(" ω {:.4g}", *settings.omega);
    if (settings.damping != usual.damping && traits.damping)
        title += fmt::format(" damped {:.3g}", settings.damping);
    if (settings.restart != usual.restart && traits.restart)
        title += fmt::format(" restart {}", settings.restart);
    if (settings.order != usual.order && traits.order)
        title += " natural";
    if (settings.precision != usual.precision && method.info->name != "sparse-lu")
        title += fmt::format(" {}", precisionNames.at(static_cast<std::size_t>(settings.precision)));
    for (const KernelInfo& kernel : method.info->kernels)
        if (std::ranges::count(settings.kernels, kernel.name) > 0)
            title += fmt::format(" {}", kernel.name);
    title += titleSuffix(settings.treatments);
    return run.request.method == "auto" && run.method != "auto" ? "Auto: " + title : title;
}

} // namespace residua
