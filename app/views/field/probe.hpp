#pragma once

// One node's own history.

#include "app/render/charts/chart.hpp"
#include "app/views/field/field_look.hpp"

namespace residua {

/// A run's values at one node, whose unknowns are few.
struct NodeHistory {
    std::size_t run = 0;
    std::vector<Frame> frames;  ///< each holds the node's values alone, fixed ones too
    std::vector<double> errors; ///< the size of the node's error in each; empty unless that is the plotted field
};

/// Of the look's node in each of its runs. With `again`, iterations that were not stored are run again where that can
/// be done. Throws Cancelled.
std::vector<NodeHistory> historiesOf(const Study& study, const FieldLook& look, bool again, TaskControl& control);

/// The look's field; or the solution, if that field does not change with the iterations.
Field plottedField(const Study& study, const FieldLook& look);
/// That field against the iterations.
Plot probePlot(const Study& study, const FieldLook& look, std::span<const NodeHistory> histories);

/// Where it is and what it holds, a fact to a line.
QString nodeFacts(const Study& study, Index node);

} // namespace residua
