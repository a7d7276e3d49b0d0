#include "app/views/analysis/figures.hpp"

#include "app/ui/wording.hpp"
#include "app/views/analysis/plots.hpp"
#include "app/views/analysis/spectrum_words.hpp"
#include "engine/study/model_summary.hpp"

namespace residua {
namespace {

Figure figureOf(const std::vector<TitledPlot>& plots, QStringList summary) {
    summary.replaceInStrings(" ", QString(QChar::Nbsp)); // a line breaks between the items
    Figure figure{{}, summary.join("  ·  "), {}};
    for (const TitledPlot& titled : plots)
        figure.panes.push_back({titled.plot, plots.size() > 1 ? titled.title : QString()});
    return figure;
}

Figure figureOf(std::span<const DeviceSpeed> devices, const Runs& runs) {
    QStringList names;
    for (const DeviceSpeed& device : devices)
        names << toQt(device.name);
    return figureOf(speedPlots(devices, runs), names);
}

} // namespace

Figure convergenceFigure(const Study& study, TaskControl& control) {
    const auto measure = viewSetting(study, measureSetting);
    Plot plot = racePlot(study, measure);
    if (!study.modelSummary && lacksModelSummary(study))
        addDiscretisationLevel(plot, *modelSummaryOf(study, control));
    if (const Selection& selection = study.view.selection; selection.iteration && selection.run < study.runs.size())
        plot.cursor = raceScales(study.runs, measure)[selection.run].at(static_cast<double>(*selection.iteration));
    return {.panes = {{.content = plot, .view = "convergence"}}};
}

Figure raceFigure(const Study& study, TaskControl& /*control*/) {
    const bool bytes = viewSetting(study, measureSetting) == RaceMeasure::bytes;
    return figureOf({{"By work", racePlot(study, bytes ? RaceMeasure::bytes : RaceMeasure::products)},
                     {"By time", racePlot(study, RaceMeasure::seconds)}},
                    {});
}

bool hasSpectrumFigure(const Study& study) {
    return std::ranges::any_of(shownSpectra(study), [](const Spectrum* each) { return !each->eigenvalues.empty(); });
}

Figure spectrumFigure(const Study& study, TaskControl& /*control*/) {
    QStringList summary;
    for (const Spectrum* spectrum : shownSpectra(study))
        if (const QString condition = conditionText(*spectrum); !condition.isEmpty())
            summary << titleOf(spectrum->of) + ": " + condition;
    return figureOf(spectrumPlots(study), summary);
}

bool hasSweepFigure(const Study& study) {
    return study.sweep && !study.sweep->series.empty() && !study.sweep->series.front().points.empty();
}

Figure sweepFigure(const Study& study, TaskControl& /*control*/) {
    const TitledPlot titled = sweepPlot(study);
    return figureOf({titled}, {titled.title});
}

bool hasSpeedFigure(const Study& study) {
    return study.speed && !study.speed->race.empty();
}

Figure speedFigure(const Study& study, TaskControl& /*control*/) {
    return figureOf(study.speed->race, study.runs);
}

bool hasBenchmarkFigure(const Study& study) {
    return study.speed && !study.speed->benchmark.empty();
}

Figure benchmarkFigure(const Study& study, TaskControl& /*control*/) {
    Figure figure = figureOf(study.speed->benchmark, {});
    figure.title = "Benchmark on " + toQt(study.speed->benchmark.front().problem);
    return figure;
}

} // namespace residua
