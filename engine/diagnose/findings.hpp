#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// Adds the findings about the matrix to those of the assembly. Then gives each its location (as rows, as nodes and in
/// the file's numbering) and the runs that may remedy it, and sorts them by severity. Needs the problem's facts.
void completeFindings(Problem& problem, TaskControl& control);

/// Mends the findings that depend on the right-hand side, after a change of that alone.
void judgeLoadAgain(Problem& problem);

/// The problem after a longer search for a null vector and for an eigenvalue of the wrong sign, of up to half a second.
/// It is the same object unless that has found something.
std::shared_ptr<const Problem> examinedThoroughly(std::shared_ptr<const Problem> problem, TaskControl& control);

/// Names an unknown as the user knows it: "row 7", or "node 12" of a mesh.
std::string placeOf(const Problem& problem, Index unknown);

/// Such as "1 row is" or "3 rows are".
std::string counted(std::size_t count, std::string_view one, std::string_view many);

// The same remedy serves whether the fault is seen in the cells or in the matrix.
constexpr const char* contrastRemedy =
    "Simple methods stall, and rounding may keep the residual above the tolerance. Use multigrid, or lessen the jump.";
constexpr const char* convectionRemedy =
    "Krylov methods are erratic here without a strong preconditioner. Use one, or refine where the flow is fast.";

} // namespace residua
