#pragma once

#include "app/render/charts/chart.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// How a method is known wherever it appears: a colour for the method, and a dash for its preconditioner.
struct MethodStyle {
    int colour = 0; ///< for Theme::series()
    Qt::PenStyle dash = Qt::SolidLine;
    bool operator==(const MethodStyle&) const = default;
};

/// For methods that are shown together. One that would look like an earlier one takes a free colour.
std::vector<MethodStyle> stylesOf(std::span<const std::string> methods);
std::vector<MethodStyle> stylesOf(const Runs& runs);
/// A short stretch of a method's curve.
QIcon swatchOf(MethodStyle style);

/// Such as "CG+AMG", "SOR ω 1.8" or "Auto: CG+AMG".
QString titleOf(const Run& run);
QString titleOf(const RunRequest& request);

enum class IterationAxis { automatic, linear, logarithmic };
/// What a race is run by.
enum class RaceMeasure { iterations, products, bytes, seconds };

/// Where a run's iterations lie along a chart.
struct RaceScale {
    double start = 0; ///< its set-up, in a race by seconds
    double each = 1;  ///< zero if the run has no count of the measure

    double at(double iteration) const { return start + each * iteration; }
};
/// One for each run, in a unit that suits them all.
std::vector<RaceScale> raceScales(const Runs& runs, RaceMeasure measure);

struct Spectra;

/// Each run's residual against its iterations or another measure, under what the spectra predict if they are given.
/// The automatic axis is logarithmic if one run dwarfs another.
Plot convergencePlot(const Runs& runs, IterationAxis axis = IterationAxis::automatic,
                     std::optional<std::size_t> emphasised = {}, RaceMeasure measure = RaceMeasure::iterations,
                     const Spectra* spectra = nullptr);

} // namespace residua
