#pragma once

#include "engine/model/problem.hpp"
#include "kernels/solvers/system.hpp"

#include <string>

namespace residua {

/// Holds boxes of a grid's cells at values. A box reads "X0:X1,Y0:Y1[,Z0:Z1]=VALUE": cells count from 1, both ends
/// belong to it, and a single number is a range of one. Throws InputError, also if the system has no stencil.
void fixCells(Problem& problem, std::span<const std::string> boxes);

} // namespace residua
