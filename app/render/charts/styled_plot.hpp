#pragma once

// A figure's style, applied to its plots.

#include "app/render/charts/chart.hpp"
#include "engine/report/figure_style.hpp"

namespace residua {

/// The keys of a plot's series, in order. A labelled line that has none gets its label for one.
QStringList settleKeys(Plot& plot);

/// The other names that a style may know a series by, given its key.
using SeriesAliases = std::function<std::vector<std::string>(const QString& key)>;

/// Applies the settings of axes, curves and the legend. The style has no scopes. Throws InputError.
void restyle(Plot& plot, const FigureStyle& style, const SeriesAliases& aliases);

/// Gives a series one look in all the plots of a figure. They share one legend if they have many series, if they want
/// it below, or with `prefersSharing`.
void harmonise(std::span<Plot* const> plots, bool prefersSharing);

} // namespace residua
