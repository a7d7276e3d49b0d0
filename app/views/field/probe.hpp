#pragma once

// The probe: the values at the selected node over the iterations.

#include "app/render/charts/chart.hpp"
#include "app/views/field/field_options.hpp"

namespace residua {

class Workspace;

/// One run's values at one node.
struct NodeHistory {
    std::size_t run = 0;
    std::vector<Frame> frames;  ///< each holds the node's values alone, fixed ones too
    std::vector<double> errors; ///< the size of the node's error in each; empty unless that is the plotted field
};

/// The history of the shown field at the selected node, or at its nearest if it has none there, in each shown run.
/// With `again`, iterations that were not stored are recomputed where
/// possible. Throws Cancelled.
std::vector<NodeHistory> historiesOf(const Study& study, const FieldOptions& look, bool again, TaskControl& control);

/// The field that the probe plots: the shown one, or the solution if that one does not change with the iterations.
Field plottedField(const Study& study, const FieldOptions& look);
/// That field against the iterations.
Plot probePlot(const Study& study, const FieldOptions& look, std::span<const NodeHistory> histories);

/// A node's position and values, one to a line. Each of several fields has its solution there, or at its nearest node.
QString nodeFacts(const Study& study, Index node);

/// The panel that shows the selected node's position, value and history. It is hidden while none is selected.
QWidget* makeProbePanel(Workspace& workspace);

} // namespace residua
