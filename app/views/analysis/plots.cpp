#include "app/views/analysis/plots.hpp"

#include "app/render/figure.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/spectrum_words.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <cmath>

namespace residua {
namespace {

constexpr int ink = Theme::seriesCount - 1;

/// That of the first run that it governs.
int colourOf(const Spectrum& spectrum, const Runs& runs) {
    const std::vector<MethodStyle> styles = stylesOf(runs);
    for (std::size_t k = 0; k < runs.size(); ++k)
        if (preconditioningOf(*runs[k]) == spectrum.of)
            return styles[k].colour;
    return ink;
}

Plot spreadPlot(std::span<const Spectrum* const> spectra, const Runs& runs) {
    Plot plot;
    plot.x = {.title = "Size of the eigenvalues", .logarithmic = true};
    double least = HUGE_VAL, most = 0;
    for (const Spectrum* spectrum : spectra) {
        const double row = static_cast<double>(plot.y.names.size());
        plot.y.names << titleOf(spectrum->of);
        Plot::Curve lines{.colour = colourOf(*spectrum, runs), .style = Plot::Style::bands, .width = 20};
        for (const std::complex<double> value : spectrum->eigenvalues)
            if (std::abs(value) > 0)
                lines.points.insert(lines.points.end(), 2, {std::abs(value), row});
        if (lines.points.empty())
            continue;
        least = std::min(least, lines.points.front().x());
        most = std::max(most, lines.points.back().x());
        Plot::Curve& span = plot.curves.emplace_back(lines);
        span.points = {lines.points.front(), lines.points.back()};
        span.faint = true;
        lines.label = conditionText(*spectrum).section(',', 0, 0);
        plot.curves.push_back(std::move(lines));
    }
    if (most > 0) {
        const double decades = std::max(1.0, std::log10(most / least));
        plot.x.from = least / std::pow(10, 0.06 * decades);
        plot.x.to = most * std::pow(10, 0.4 * decades); // room for the labels
    }
    return plot;
}

Plot planePlot(const Spectrum& spectrum, int colour) {
    Plot plot;
    plot.x.title = "Real part";
    plot.y.title = "Imaginary part";
    Plot::Curve& marks = plot.curves.emplace_back(Plot::Curve{.colour = colour, .style = Plot::Style::marks});
    double left = 0, right = 0, top = 0;
    for (const std::complex<double> value : spectrum.eigenvalues) {
        marks.points.emplace_back(value.real(), value.imag());
        left = std::min(left, value.real());
        right = std::max(right, value.real());
        top = std::max(top, std::abs(value.imag()));
    }
    // The origin is in the picture, since what counts is how near to it the eigenvalues come.
    const double margin = 0.05 * std::max(right - left, top);
    plot.x.from = left - margin;
    plot.x.to = right + margin;
    plot.y.to = std::max(1.15 * top, margin);
    plot.y.from = -*plot.y.to;
    return plot;
}

void addSweepSeries(Plot& plot, const SweepSeries& series, SweepParameter parameter, MethodStyle style, double failedAt,
                    bool isAlone) {
    Plot::Curve line{{}, titleOf(series.request), style.colour, style.dash};
    Plot::Curve failures{.colour = style.colour, .style = Plot::Style::crosses};
    for (const SweepPoint& point : series.points) {
        if (isSuccess(point.verdict))
            line.points.emplace_back(point.value, std::max<std::int64_t>(1, point.iterations));
        else
            failures.points.emplace_back(point.value, failedAt);
    }
    line.marksEveryPoint = parameter == SweepParameter::size;
    Plot::Curve marks{.colour = style.colour, .style = Plot::Style::marks};
    if (const SweepPoint* best = bestOf(series); best != nullptr && parameter != SweepParameter::size) {
        marks.points = {{best->value, static_cast<double>(std::max<std::int64_t>(1, best->iterations))}};
        marks.label = QString("%1: %2 at %3")
                          .arg(std::exchange(line.label, {}), countText(best->iterations), numberText(best->value, 4));
    }
    std::ranges::reverse(failures.points); // failures gather at the right, so their label has room at the left
    if (line.points.empty() || !isAlone)   // colour alone would not say whose they are
        failures.label = titleOf(series.request);
    line.key = marks.key = failures.key = titleOf(series.request);
    plot.curves.insert(plot.curves.end(), {line, marks, failures});
}

/// A chart with a row for each timing.
class Bars {
public:
    Bars(const DeviceSpeed& device, const QString& title) : timings_(device.timings) {
        plot_.x = {.title = title, .from = 0};
        for (const KernelTiming& timing : timings_)
            plot_.y.names << titleOf(timing);
    }

    /// A row's upper bar and its lower one have `shift` -1 and 1.
    void add(std::size_t row, double value, const QString& label, int shift = 0) {
        const double y = static_cast<double>(row) + 0.2 * shift, length = std::isfinite(value) ? value : 0;
        longest_ = std::max(longest_, length);
        plot_.curves.push_back({.points = {{0, y}, {length, y}},
                                .label = std::isfinite(value) ? label : "not measured",
                                .colour = stylesOf(std::span(&timings_[row].method, 1)).front().colour,
                                .style = Plot::Style::bands,
                                .width = shift == 0 ? 12.0 : 9.0,
                                .faint = shift > 0});
    }

    /// With an upright line for the bars to be measured against.
    Plot finish(std::optional<double> mark = {}) && {
        plot_.reference = mark;
        plot_.x.to = 1.45 * std::max(longest_, mark.value_or(longest_ > 0 ? 0 : 1)); // room for the labels
        return std::move(plot_);
    }

private:
    std::span<const KernelTiming> timings_;
    Plot plot_;
    double longest_ = 0;
};

TitledPlot timePlot(const DeviceSpeed& device) {
    double slowest = 0;
    for (const KernelTiming& timing : device.timings)
        slowest = std::fmax(slowest, timing.secondsEach());
    const double unit = slowest < 2e-3 ? 1e-6 : 1e-3;
    Bars bars(device, slowest < 2e-3 ? "Microseconds" : "Milliseconds");
    for (std::size_t row = 0; const KernelTiming& timing : device.timings)
        bars.add(row++, timing.secondsEach() / unit, secondsText(timing.secondsEach()));
    return {"Time of an iteration", std::move(bars).finish()};
}

TitledPlot speedUpPlot(const DeviceSpeed& cpu, const DeviceSpeed& gpu, const Runs& runs) {
    Bars bars(gpu, runs.empty() ? "Times the CPU's speed" : "Times the CPU's speed (faint: with set-up)");
    for (std::size_t row = 0; row < std::min(cpu.timings.size(), gpu.timings.size()); ++row) {
        const KernelTiming &slow = cpu.timings[row], &fast = gpu.timings[row];
        const auto run = std::ranges::find_if(runs, [&](const auto& each) { return each->method == fast.method; });
        const double ratio = slow.secondsEach() / fast.secondsEach();
        const bool whole = run != runs.end() && std::isfinite(ratio);
        bars.add(row, ratio, numberText(ratio, 2) + "×", whole ? -1 : 0);
        if (whole) {
            const auto iterations = static_cast<double>((*run)->iterations);
            const double overall = (slow.setupSeconds + iterations * slow.secondsEach()) /
                                   (fast.setupSeconds + iterations * fast.secondsEach());
            bars.add(row, overall, numberText(overall, 2) + "×", 1);
        }
    }
    return {"Speed-up on " + toQt(gpu.name), std::move(bars).finish(1)};
}

TitledPlot bandwidthPlot(const DeviceSpeed& device) {
    Bars bars(device, "% of a copy's bandwidth");
    for (std::size_t row = 0; const KernelTiming& timing : device.timings) {
        const double percent = timing.bytes > 0 ? 100 * timing.bytesPerSecond() / device.copyBytesPerSecond : NAN;
        bars.add(row++, percent, QString::number(percent, 'f', percent < 9.5 ? 1 : 0) + "%");
    }
    const QString name = device.device.isGpu() ? toQt(device.name) : "The CPU";
    return {name + " copies " + numberText(device.copyBytesPerSecond / 1e9) + " GB/s", std::move(bars).finish(100)};
}

} // namespace

bool showsTheory(const Study& study) {
    const std::string chosen = viewSetting(study, theorySetting.key);
    return chosen.empty() ? viewSetting(study, pageSetting) == page_key::spectrum : theorySetting.parse(chosen);
}

Plot racePlot(const Study& study, RaceMeasure measure, std::optional<std::size_t> emphasised) {
    Plot plot = convergencePlot(study.runs, viewSetting(study, axisSetting), emphasised, measure,
                                showsTheory(study) ? study.spectra.get() : nullptr);
    if (study.modelSummary && !study.runs.empty())
        addDiscretisationLevel(plot, *study.modelSummary);
    return plot;
}

std::vector<const Spectrum*> shownSpectra(const Study& study) {
    std::vector<const Spectrum*> shown;
    const std::vector<Preconditioning> raced = preconditioningsOf(study.runs);
    if (study.spectra)
        for (const Spectrum& spectrum : study.spectra->all)
            if (std::ranges::count(raced, spectrum.of) > 0 || viewSetting(study, everySpectrumSetting))
                shown.push_back(&spectrum);
    return shown;
}

std::vector<TitledPlot> spectrumPlots(const Study& study) {
    std::vector<const Spectrum*> spectra = shownSpectra(study);
    std::erase_if(spectra, [](const Spectrum* spectrum) { return spectrum->eigenvalues.empty(); });
    if (spectra.empty())
        return {};
    std::vector<TitledPlot> plots{{"Spread of the eigenvalues", spreadPlot(spectra, study.runs)}};
    const std::size_t run = study.view.selection.run;
    const std::shared_ptr<const Run> selected = run < study.runs.size() ? study.runs[run] : nullptr;
    const Spectrum* chosen = spectra.front();
    for (const Spectrum* spectrum : spectra)
        if (selected && spectrum->of == preconditioningOf(*selected))
            chosen = spectrum;
    const bool oneSigned =
        chosen->definite || std::ranges::all_of(chosen->eigenvalues, [&](std::complex<double> value) {
            return value.imag() == 0 && value.real() * chosen->eigenvalues.back().real() >= 0;
        });
    if (selected && predict(*study.spectra, *selected) && oneSigned)
        plots.push_back(
            {titleOf(*selected) + " against theory",
             convergencePlot({selected}, IterationAxis::linear, {}, RaceMeasure::iterations, study.spectra.get())});
    if (!oneSigned)
        plots.push_back(
            {titleOf(chosen->of) + ", in the complex plane", planePlot(*chosen, colourOf(*chosen, study.runs))});
    return plots;
}

TitledPlot sweepPlot(const Study& study) {
    const Sweep& sweep = *study.sweep;
    const bool sizes = sweep.parameter == SweepParameter::size;
    Plot plot;
    plot.x = {.title = sizes                                      ? "Unknowns"
                       : sweep.parameter == SweepParameter::omega ? "ω"
                                                                  : "Damping",
              .logarithmic = sizes,
              .counts = sizes};
    plot.y = {.title = "Iterations", .logarithmic = true, .counts = true};
    plot.rings = "fewest iterations";
    std::vector<std::string> methods;
    double fewest = HUGE_VAL, most = 1;
    bool someFailed = false;
    for (const SweepSeries& series : sweep.series) {
        methods.push_back(series.request.solver.name());
        for (const SweepPoint& point : series.points) {
            someFailed = someFailed || !isSuccess(point.verdict);
            if (isSuccess(point.verdict)) {
                fewest = std::min(fewest, std::max(1.0, static_cast<double>(point.iterations)));
                most = std::max(most, static_cast<double>(point.iterations));
            }
        }
    }
    fewest = std::min(fewest, most);
    // Failures stand in rows of their own above the curves: one that diverged at once must not look quick.
    const double gap = std::pow(std::max(most / fewest, 4.0), 0.06), firstRow = most * gap * gap;
    const std::vector<MethodStyle> styles = stylesOf(methods);
    for (std::size_t k = 0; k < sweep.series.size(); ++k)
        addSweepSeries(plot, sweep.series[k], sweep.parameter, styles[k], firstRow * std::pow(gap, 1.2 * k),
                       methods.size() == 1);
    plot.y.from = fewest / (gap * gap);
    plot.y.to = someFailed ? firstRow * std::pow(gap, 1.2 * methods.size()) : firstRow;
    if (someFailed)
        plot.levels.push_back({most * gap, "did not converge"});
    return {"Iterations against " + (sizes ? "the size" : plot.x.title.toLower()), std::move(plot)};
}

QString titleOf(const KernelTiming& timing) {
    return (toQt(SolverSpec(timing.method).title()) + " " + toQt(timing.kernel)).trimmed();
}

std::vector<TitledPlot> speedPlots(std::span<const DeviceSpeed> devices, const Runs& runs) {
    std::vector<TitledPlot> plots;
    if (devices.size() == 1)
        plots.push_back(timePlot(devices.front()));
    for (std::size_t k = 1; k < devices.size(); ++k)
        plots.push_back(speedUpPlot(devices.front(), devices[k], runs));
    for (const DeviceSpeed& device : devices)
        plots.push_back(bandwidthPlot(device));
    return plots;
}

} // namespace residua
