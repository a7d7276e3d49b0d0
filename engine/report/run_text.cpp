#include "engine/report/run_text.hpp"

#include "engine/analysis/predictions.hpp"
#include "engine/base/text.hpp"
#include "engine/report/command_text.hpp"
#include "engine/run/parallel_figures.hpp"
#include "engine/run/treatments.hpp"
#include "engine/study/imported_runs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>

namespace residua {

std::string formatSeconds(double seconds) {
    const auto withUnit = [](double amount, std::string_view unit) {
        return fmt::format("{:.{}f} {}", amount, amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0, unit);
    };
    if (seconds < 0.9995e-3)
        return withUnit(seconds * 1e6, "µs");
    if (seconds < 0.9995)
        return withUnit(seconds * 1e3, "ms");
    return seconds < 600 ? withUnit(seconds, "s") : withUnit(seconds / 60, "min");
}

std::string formatCount(std::int64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

std::string formatCount(std::int64_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", formatCount(count), count == 1 ? one : many);
}

std::string formatForecast(double iterations) {
    const double rounded = std::stod(fmt::format("{:.2g}", std::max(iterations, 1.0)));
    return rounded < 1e9 ? formatCount(std::llround(rounded), "iteration", "iterations")
                         : fmt::format("{:.0e} iterations", rounded);
}

std::string formatPowerOfTen(int exponent) {
    constexpr std::string_view raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = "10";
    for (const char digit : std::to_string(exponent))
        text += digit == '-' ? "⁻" : raised[digit - '0'];
    return text;
}

std::string formatNumber(double value, int digits) {
    if (value < 0)
        return "−" + formatNumber(-value, digits);
    if (!std::isfinite(value) || value == 0)
        return value == 0 ? "0" : std::isnan(value) ? "–" : "∞";
    const std::string rounded = fmt::format("{:.{}e}", value, digits - 1);
    const std::size_t e = rounded.find('e');
    const int exponent = std::stoi(rounded.substr(e + 1));
    if (exponent >= -3 && exponent < 5)
        return fmt::format("{:.15g}", *toReal(rounded));
    const double mantissa = *toReal(rounded.substr(0, e));
    return (mantissa == 1 ? "" : fmt::format("{:.15g}·", mantissa)) + formatPowerOfTen(exponent);
}

std::string typesetNumbers(const std::string& words) {
    // Only a whole word as printf writes it, so that a name, or a value that is to be typed, stays.
    static const std::regex number(R"((^|[\s(])(-?\d(?:\.\d{1,17})?e[-+]\d{2,3}|-?0\.000\d{1,17})(?!\.?\w))");
    constexpr int allDigits = 15;
    std::string text;
    auto copied = words.begin();
    for (std::sregex_iterator match(words.begin(), words.end(), number); match != std::sregex_iterator(); ++match) {
        const auto& written = (*match)[2];
        text.append(copied, written.first).append(formatNumber(toReal(written.str()).value_or(NAN), allDigits));
        copied = written.second;
    }
    return text.append(copied, words.end());
}

std::string deviceTitle(Device device) {
    return device.gpu > 0 ? fmt::format("GPU {}", device.gpu) : device.isGpu() ? "GPU" : "CPU";
}

std::string settingsOf(const Run& run) {
    return fmt::to_string(fmt::join(settingList(run), "; "));
}

std::vector<std::string> settingList(const Run& run) {
    if (const Producer& producer = run.producer; run.solver.traits().foreign) {
        const std::string maker = producer.name == Producer().name ? "another version" : producer.name;
        return {fmt::format("{}{}{}", isImported(run) ? "read from " + run.request.spelling : "run by " + maker,
                            producer.ranks > 1 ? fmt::format(" on {} ranks", producer.ranks) : "",
                            producer.norm.empty() ? "" : fmt::format("; {} norm", producer.norm))};
    }
    const SolveSettings& settings = run.request.settings;
    const SolverSpec solver = solverAsRun(run);
    std::vector<std::string> parts{
        fmt::format("tolerance {}", settings.tolerance),
        "at most " + formatCount(settings.maxIterations, "iteration", "iterations"),
        fmt::format("{} precision", precisionNames.at(static_cast<std::size_t>(settings.precision)))};
    for (const SolverSpec* node : solver.traits().automatic ? std::vector<const SolverSpec*>() : solver.nodes()) {
        for (const SolverParameter& parameter : node->type().parameters)
            for (const std::string& value : valueTexts(*node, parameter, 6))
                parts.push_back(fmt::format("{} {}", parameter.name, value));
        for (const SolverSlot& slot : node->type().childSlots)
            if (const SolverSpec* child = node->child(slot.name); child != nullptr && slot.name != preconditionerSlot)
                parts.push_back(fmt::format("{} {}", slot.name, child->name()));
    }
    if (settings.gpuMemory && run.device.isGpu())
        parts.push_back(formatBytes(*settings.gpuMemory) + " of GPU memory");
    if (settings.force)
        parts.emplace_back("forced");
    for (const TreatmentInfo& treatment : treatmentTable)
        if (settings.treatments.*treatment.chosen)
            parts.emplace_back(treatment.mark);
    return parts;
}

std::vector<std::pair<const char*, std::string>> parallelFacts(const Run& run) {
    if (!run.parallel)
        return {};
    const ParallelFigures& figures = *run.parallel;
    std::vector<std::pair<const char*, std::string>> facts{{"Options", validUtf8(figures.options)}};
    const std::vector<double>& residuals = figures.rankResiduals;
    if (residuals.empty())
        return facts;
    constexpr std::size_t mostListed = 4;
    std::vector<std::size_t> ranks(residuals.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    std::ranges::stable_sort(ranks, std::greater(),
                             [&](std::size_t rank) { return std::fmin(residuals[rank], HUGE_VAL); });
    std::vector<std::string> ofRanks, ofRows;
    for (std::size_t k = 0; k < std::min(mostListed, ranks.size()); ++k)
        ofRanks.push_back(fmt::format("{} ({:.1e})", ranks[k], residuals[ranks[k]]));
    for (std::size_t k = 0; k < std::min(mostListed, figures.worstRows.size()); ++k)
        ofRows.push_back(fmt::format("{} ({:.1e})", figures.worstRows[k], figures.worstResiduals[k]));
    if (ranks.size() > 1)
        facts.emplace_back("Ranks by residual", fmt::to_string(fmt::join(ofRanks, ", ")));
    if (!ofRows.empty())
        facts.emplace_back("Worst rows", fmt::to_string(fmt::join(ofRows, ", ")));
    const double peak = std::fmin(std::fmax(std::ranges::max(figures.rankPeakBytes), 0), 1e18);
    facts.emplace_back("Most memory of a rank", formatBytes(static_cast<std::size_t>(peak)));
    return facts;
}

std::string streamingOf(const StreamingReport& report) {
    return fmt::format(
        "Streamed in {}: {:.3g}% of the matrix stayed on the GPU{}. {}{} crossed the bus, and at most {} was in use.",
        formatCount(report.blocks, "block", "blocks"), 100 * report.residentShare,
        report.hostShare > 0 ? fmt::format(" and the CPU swept {:.3g}%", 100 * report.hostShare) : "",
        report.sweepsPerUpload > 1 ? fmt::format("Each upload served {} sweeps; ", report.sweepsPerUpload) : "",
        formatBytes(report.bytesMoved), formatBytes(report.peakBytes));
}

std::string heldBackText(const Run& run) {
    const EstimatedError& first = run.heldBackBy.front();
    return fmt::format(
        "The residual was small enough at iteration {}, but the error was estimated at {:.1g}, so the run "
        "went on.",
        formatCount(first.iteration), first.error);
}

std::string theoryOf(const Spectra& spectra, const Run& run) {
    const auto prediction = predict(spectra, run);
    if (!prediction || run.iterations == 0)
        return {};
    if (prediction->rate >= 1)
        return fmt::format("Theory predicts divergence, by a factor of {:.4g} an iteration.", prediction->rate);
    const double iterations = prediction->iterationsToFall(run.request.settings.tolerance / run.history.front());
    if (!std::isfinite(iterations)) // as for a tolerance of zero
        return {};
    return prediction->isBound ? "Without rounding, theory allows at most " +
                                     formatCount(std::llround(iterations), "iteration", "iterations") + "."
                               : "Theory predicts about " + formatForecast(iterations) + ".";
}

} // namespace residua
