// The output of PETSc's monitors, among whatever else a program prints.

#include "engine/base/text.hpp"
#include "engine/io/histories/parts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace residua::histories {
namespace {

constexpr auto absent = std::string_view::npos;
constexpr std::string_view ratioMark = "||r(i)||/||b||";

/// Where a solve has several monitors, the last of these is taken.
enum class PrintedNorm { maximum, monitored, trueRelative };

/// What tells one monitor's lines from another's.
struct MonitorForm {
    PrintedNorm norm;
    std::ptrdiff_t words;
    bool isRounded; ///< as by -ksp_monitor_short

    auto operator<=>(const MonitorForm&) const = default;
    bool isFullNorm() const { return norm == PrintedNorm::monitored && !isRounded; }
};

/// A line of -ksp_monitor or of one of its variants, such as -ksp_monitor_true_residual.
struct MonitorLine {
    std::int64_t iteration;
    std::size_t depth; ///< an inner solver's lines are indented further
    double value;
    MonitorForm form;
    bool isBound; ///< -ksp_monitor_short prints a bound in place of a tiny norm
};

/// What follows `start` in a line, up to the next blank; empty if the line lacks it.
std::string_view wordAfter(std::string_view line, std::string_view start) {
    const std::size_t at = line.find(start);
    const std::string_view rest = at == absent ? "" : trim(line.substr(at + start.size()));
    return rest.substr(0, rest.find(' '));
}

std::optional<MonitorLine> monitorLine(std::string_view line) {
    const std::size_t mark = line.find(" KSP ");
    if (mark == absent || !mentions(line, "esidual resid"))
        return std::nullopt;
    std::string_view number = line.substr(0, mark); // a launcher may put a rank or a time before it
    number.remove_prefix(number.find_last_not_of("0123456789") + 1);
    const auto iteration = toInteger(number);
    if (!iteration || *iteration < 0)
        return std::nullopt;
    // Where b is zero the ratio says nothing, and the norm before it has to serve.
    const bool isMaximum = line.find(" max norm ") != absent;
    const auto absolute = toReal(wordAfter(line, isMaximum ? " max norm " : "true resid norm "));
    const auto relative = toReal(wordAfter(line, ratioMark));
    const bool isRelative = relative && (std::isfinite(*relative) || !absolute || !std::isfinite(*absolute));
    const bool isBound = wordAfter(line, " norm ") == "<";
    const std::string_view digits = wordAfter(line, isBound ? " norm < " : " norm ");
    const auto value = isRelative ? relative : absolute ? absolute : toReal(digits);
    if (!value)
        return std::nullopt;
    const std::size_t width = std::max<std::size_t>(3, number.size()); // PETSc prints %3d
    const PrintedNorm printed = isMaximum    ? PrintedNorm::maximum
                                : isRelative ? PrintedNorm::trueRelative
                                             : PrintedNorm::monitored;
    const auto words = std::ranges::count_if(split(trim(line.substr(mark)), ' '),
                                             [](std::string_view word) { return !word.empty() && word != "<"; });
    const bool isRounded = !isRelative && std::isfinite(*value) && digits.size() < 14;
    return MonitorLine{*iteration, mark - std::min(mark, width), *value, {printed, words, isRounded}, isBound};
}

template <class Visit>
void forEachLine(std::string_view text, const Visit& visit) {
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size() - 1);
        visit(text.substr(0, end + 1));
        text.remove_prefix(end + 1);
    }
}

} // namespace

std::optional<std::size_t> monitorDepth(std::string_view text) {
    std::optional<std::size_t> depth;
    forEachLine(text, [&](std::string_view line) {
        if (const auto monitored = monitorLine(line))
            depth = std::min(depth.value_or(absent), monitored->depth);
    });
    return depth;
}

std::vector<History> readMonitor(const Source& source, std::size_t depth) {
    constexpr std::string_view boundNote = "Its monitor prints no norm below 1e-11, so smaller ones are drawn at that.";
    Histories read(source);
    std::string_view announced, prefix;     // of the solver that is about to begin, and of the outermost
    std::optional<std::size_t> underNewton; // the depth of the solves of a Newton method that is at work
    std::set<MonitorForm> monitors;         // that the last solve has had
    std::vector<PrintedNorm> norms;         // of each solve
    forEachLine(source.bytes, [&](std::string_view line) {
        source.reportProgress(std::to_address(line.begin()));
        const auto monitored = monitorLine(line);
        if (const std::size_t mark = line.find(" SNES Function norm"); mark != absent && mark >= 3 && !underNewton)
            underNewton = mark - 1;
        if (monitored && monitored->depth == depth && underNewton != depth)
            underNewton.reset();
        if (monitored && (monitored->depth == depth || monitored->depth == underNewton)) {
            if (read.all.empty() || !read.all.back().reason.empty() ||
                (monitored->iteration == 0 && monitors.contains(monitored->form)) ||
                monitored->iteration + 1 < std::ssize(read.all.back().residuals)) {
                read.add(std::to_address(line.begin()), "");
                norms.push_back(monitored->form.norm);
                monitors.clear();
                prefix = announced;
            }
            monitors.insert(monitored->form);
            norms.back() = std::max(norms.back(), monitored->form.norm);
            History& history = read.all.back();
            const bool isKnownBetter = monitored->form.isRounded &&
                                       std::ranges::any_of(monitors, &MonitorForm::isFullNorm) &&
                                       monitored->iteration < std::ssize(history.residuals);
            if (monitored->isBound && monitors.size() == 1 && history.notes.empty())
                history.notes.emplace_back(boundNote);
            if (monitored->form.norm == norms.back() && !isKnownBetter)
                read.put(history.residuals, monitored->iteration, monitored->value, std::to_address(line.begin()));
        } else if (!read.all.empty() && read.all.back().reason.empty() &&
                   wordAfter(line, "Linear ") == (prefix.empty() ? "solve" : prefix)) {
            read.all.back().reason = validUtf8(wordAfter(line, " due to "));
        }
        announced = wordAfter(line, "Residual norms for ");
    });
    for (std::size_t k = 0; k < norms.size(); ++k) {
        History& history = read.all[k];
        if (norms[k] == PrintedNorm::monitored) {
            history.norm = "monitored";
            divideByFirst(history);
        } else if (norms[k] == PrintedNorm::maximum) {
            history.norm = "maximum";
            history.notes.emplace_back("Its residuals are measured by their largest entry, and not by the 2-norm.");
        }
    }
    return std::move(read.all);
}

} // namespace residua::histories
