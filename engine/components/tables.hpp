#pragma once

// A decomposition as CSV, with the graph's own names. Text that a spreadsheet would run gets an apostrophe before it.

#include "engine/components/decomposition.hpp"

#include <iosfwd>

namespace residua {

/// `vertex,component`, and a column for each attribute.
void writeVerticesCsv(std::ostream& out, const Decomposition& split);
/// `source,target,on_cycle`, and a column for each attribute. With attributes, an edge comes as often as in the file.
void writeEdgesCsv(std::ostream& out, const Decomposition& split);
/// `source,target,status,cost,frees,frees_in_turn` and the attributes: the user's cuts, and then the cut, which must
/// have been found.
void writeCutCsv(std::ostream& out, const Decomposition& split);
/// `trap,kind,states,step,state,label`: a row for each state of the run into each trap. It must have traps.
void writeTrapsCsv(std::ostream& out, const Decomposition& split);

} // namespace residua
