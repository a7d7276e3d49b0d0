#pragma once

// The files that have a row for each unknown of a matrix. A complex unknown's row serves both of its real ones.
// All throw InputError.

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

constexpr int mostFields = 16, mostModes = 32;

/// Makes the problem's fields, in the order of their numbers in the file, and LinearSystem::fieldOf.
void takeFieldNumbers(Problem& problem, TaskControl& control);

struct Coordinates {
    int dim = 0;               ///< the file's columns
    std::vector<Point> points; ///< one for each row of the matrix
};
Coordinates loadCoordinates(const Problem& problem, TaskControl& control);

/// With no nodes. A mode of a complex matrix becomes two: itself, and i times itself.
NearNullSpace loadModes(const Problem& problem, TaskControl& control);

} // namespace residua
