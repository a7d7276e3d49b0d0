#pragma once

#include "engine/fem/physics.hpp"
#include "engine/model/problem.hpp"

namespace residua::fem {

/// Sums the equations for the unknowns of `map`, which must ascend with the nodal values, and moves the fixed values to
/// the right-hand side.
class Assembly {
public:
    Assembly(const Places& places, const NodeMap& map, TaskControl& control);

    /// Returns what was met in each cell. Sums follow the order of the cells, however many threads there are.
    std::vector<CellMedium> addCells(const Coefficients& given, TaskControl& control);
    /// Of nodes that share a cell. Returns whether they have any unknown.
    bool add(std::span<const Index> nodes, const CellSystem& local);
    LinearSystem finish();

private:
    /// Adds the rows of those `nodes` that belong to one of several threads.
    void addRows(std::span<const Index> nodes, const CellSystem& local, int thread, int threads);

    const Mesh& mesh_;
    const NodeMap& map_;
    Matrix matrix_;
    std::vector<double> rhs_;
};

} // namespace residua::fem
