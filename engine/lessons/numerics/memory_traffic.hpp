#pragma once

// What the kernels of SOR and QMRCGSTAB must move, counted.

#include "kernels/base/portable.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace residua {

/// Memory moves in lines of so many doubles.
constexpr Index lineDoubles = 8;

/// The bytes for each cell that a sweep of SOR moves on a large grid: the lines that its addresses fall in, counted
/// once for each half sweep and array.
double countedBytesPerCell(bool interleaved);

/// One pass of QMRCGSTAB over its vectors.
struct VectorPass {
    std::string formula;
    std::string reads, writes; ///< a letter of passVectors for each vector
    int parts = 1;             ///< the kernels that were merged into it
};
/// q is the shadow vector, g the gap to BiCGSTAB's iterate, and s takes r's place.
constexpr std::string_view passVectors = "pvrtqxg";

constexpr int qmrMerges = 3;
/// The kernels of one iteration, in order, after so many of the merges. A merged kernel reads a vector once, and not
/// at all if it has just made it.
std::vector<VectorPass> qmrPasses(int merges);
/// The vectors read and written in an iteration, as the solver's own account of its cost has it.
double qmrVectorsByCost();

} // namespace residua
