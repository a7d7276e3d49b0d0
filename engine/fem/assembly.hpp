#pragma once

#include "engine/mesh/element.hpp"
#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

#include <functional>

namespace residua::fem {

/// One cell's element matrix and load vector, numbered by corner and within a corner by component. They start as zero.
struct CellSystem {
    int size;
    double* entries;

    double& matrix(int row, int column) const { return entries[row * (size + 1) + column]; }
    double& load(int row) const { return matrix(row, size); }
};

/// Adds up one cell's equations. Each thread calls a copy of its own.
using Integrator = std::function<void(Index cell, const Element& element, const CellSystem& system)>;

/// Sums the cells' equations for the unknowns of `map`, which must ascend with the nodal values, and moves the fixed
/// values to the right-hand side. Sums follow the order of the cells, however many threads there are.
LinearSystem assemble(const Mesh& mesh, const NodeMap& map, const Integrator& integrate, TaskControl& control);

} // namespace residua::fem
