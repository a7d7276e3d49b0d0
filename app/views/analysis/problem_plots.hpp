#pragma once

// The charts that compare methods over several problems.

#include "app/render/figure.hpp"
#include "app/views/analysis/plots.hpp"
#include "engine/report/comparison.hpp"

namespace residua {

/// Each method's cost against the number of unknowns, where it succeeded.
TitledPlot sizePlot(const Comparison& comparison, Cost cost);
/// For each method, the share of the problems that it solves within a factor of the least cost.
TitledPlot profilePlot(const Comparison& comparison, Cost cost);

/// Whether the study has problems of several sizes, or else a sweep over sizes.
bool hasSizeFigure(const Study& study);
Figure iterationsBySizeFigure(const Study& study, TaskControl& control);
Figure timeBySizeFigure(const Study& study, TaskControl& control);

/// Whether it has several problems and several methods.
bool hasProfileFigure(const Study& study);
Figure timeProfileFigure(const Study& study, TaskControl& control);
Figure iterationProfileFigure(const Study& study, TaskControl& control);

} // namespace residua
