#pragma once

// The charts that compare methods, for the window and for figures alike. They follow the study's view settings.

#include "app/render/charts/convergence.hpp"
#include "app/session/view_settings.hpp"
#include "engine/analysis/spectra.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/analysis/sweep.hpp"

namespace residua {

constexpr std::string_view convergencePrefix = "convergence.";
inline const ChoiceSetting<RaceMeasure> measureSetting{"convergence.measure",
                                                       {"iterations", "products", "bytes", "seconds"}};
inline const ChoiceSetting<IterationAxis> axisSetting{"convergence.axis", {"automatic", "linear", "logarithmic"}};
constexpr SwitchSetting theorySetting{"convergence.theory"}, everySpectrumSetting{"spectrum.every"};

/// Whether predicted rates are drawn: as theorySetting says or, if that is not set, while the Spectrum page shows.
bool showsTheory(const Study& study);

Plot racePlot(const Study& study, RaceMeasure measure, std::optional<std::size_t> emphasised = {});

struct TitledPlot {
    QString title;
    Plot plot;
};

/// The spectra of the matrix and of the study's runs, or all that there are if everySpectrumSetting is on.
std::vector<const Spectrum*> shownSpectra(const Study& study);
/// How far each spectrum's eigenvalues spread, a row for each; then, for the selected run, where they lie in the
/// complex plane or, if they have one sign, what they predict. Empty if there is nothing to show.
std::vector<TitledPlot> spectrumPlots(const Study& study);

/// Iterations against the swept parameter. The study must have a sweep.
TitledPlot sweepPlot(const Study& study);

/// Each GPU's speed-up, or with no GPU the time of an iteration; then each device's share of its bandwidth.
/// A method that is among the runs also gets its speed-up over a whole solve.
std::vector<TitledPlot> speedPlots(std::span<const DeviceSpeed> devices, const Runs& runs = {});
/// Such as "SOR natural".
QString titleOf(const KernelTiming& timing);

} // namespace residua
