#pragma once

#include "app/charts/chart.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// How a method is known wherever it appears: a colour for the method, and a dash for its preconditioner.
struct MethodLook {
    int colour = 0; ///< for Theme::series()
    Qt::PenStyle dash = Qt::SolidLine;
    bool operator==(const MethodLook&) const = default;
};

/// For methods that are shown together. One that would look like an earlier one takes a free colour.
std::vector<MethodLook> looksOf(std::span<const std::string> methods);
std::vector<MethodLook> looksOf(const Runs& runs);
/// A short stretch of a method's curve.
QIcon swatchOf(MethodLook look);

/// Such as "CG+AMG", "SOR ω 1.8" or "Auto: CG+AMG".
QString titleOf(const Run& run);

enum class IterationAxis { automatic, linear, logarithmic };

/// Each run's residual against its iterations. The automatic axis is logarithmic if one run dwarfs another.
Plot convergencePlot(const Runs& runs, IterationAxis axis = IterationAxis::automatic,
                     std::optional<std::size_t> emphasised = {});

} // namespace residua
