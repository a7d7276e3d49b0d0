#pragma once

#include "app/render/charts/chart.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// A method's line style in every view: a colour for the method, and a dash pattern for its preconditioner.
struct MethodStyle {
    int colour = 0; ///< for Theme::series()
    Qt::PenStyle dash = Qt::SolidLine;
    bool operator==(const MethodStyle&) const = default;
};

/// The styles of methods that are shown together. One that would look like an earlier one takes a free colour.
std::vector<MethodStyle> stylesOf(std::span<const std::string> methods);
std::vector<MethodStyle> stylesOf(const Runs& runs);
/// A legend icon in that style.
QIcon swatchOf(MethodStyle style);

/// Such as "CG+AMG", "SOR ω 1.8" or "Auto: CG+AMG".
QString titleOf(const Run& run);
QString titleOf(const RunRequest& request);

enum class IterationAxis { automatic, linear, logarithmic };
/// The x axis of the convergence chart.
enum class RaceMeasure { iterations, products, bytes, seconds };

/// Maps a run's iteration numbers to that axis.
struct RaceScale {
    double start = 0; ///< the set-up time, if the axis is in seconds
    double each = 1;  ///< zero if the run has no count of the measure

    double at(double iteration) const { return start + each * iteration; }
};
/// One for each run, in a unit that suits them all.
std::vector<RaceScale> raceScales(const Runs& runs, RaceMeasure measure);

constexpr const char* estimatedErrorKind = "estimated error";
/// Once a convergence plot has lost its estimated errors, it needs neither their level nor their part of its title.
void dropUnusedErrorAim(Plot& plot);

struct ModelSummary;
struct Spectra;

/// Adds to a convergencePlot() the level below which more iterations buy nothing, if that lies in its range.
void addDiscretisationLevel(Plot& plot, const ModelSummary& summary);

/// Each run's residual against its iterations or another measure, under what the spectra predict if they are given.
/// The emphasised run, or the only one, has a curve for each of its fields too. Emphasis is for the screen, where
/// its colour says whose a prediction is.
/// The automatic axis is logarithmic if one run dwarfs another.
Plot convergencePlot(const Runs& runs, IterationAxis axis = IterationAxis::automatic,
                     std::optional<std::size_t> emphasised = {}, RaceMeasure measure = RaceMeasure::iterations,
                     const Spectra* spectra = nullptr);

} // namespace residua
