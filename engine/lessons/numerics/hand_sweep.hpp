#pragma once

// Sweeps over a tiny plate, taken apart into the updates of single cells.

#include "engine/run/run.hpp"
#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

#include <array>

namespace residua {

enum class SweepKind { jacobi, gaussSeidel, redBlack };
/// In which order the cells are visited; for red/black, those of each colour.
enum class CellOrder { forward, backward, shuffled };

/// Laplace's equation on a square of cells, numbered row by row from the top, whose upper edge is held at `hotEdge` and
/// whose other edges are held at 0. The values come from the real solvers; this adds the order of the updates and what
/// each one read.
class HandSweeps {
public:
    static constexpr double hotEdge = 100;

    /// A value that an update reads.
    struct Reading {
        int column, row; ///< -1 or the side, on an edge
        double value;
        bool fresh; ///< it was written earlier in the same sweep
    };

    /// From zero. Throws Cancelled.
    HandSweeps(int side, SweepKind kind, CellOrder order, int sweeps, TaskControl& control);

    int side() const { return side_; }
    const std::vector<double>& after(int sweeps) const { return values_[sweeps]; }
    /// A cell's or an edge's.
    double valueAt(int column, int row, int sweeps) const;
    bool isRed(Index cell) const { return (cell % side_ + cell / side_) % 2 == 0; }

    /// The cells in the order of their updates: one to a round, or in each round all that wait for no other.
    std::vector<std::vector<Index>> rounds(bool atOnce) const;
    /// Left, right, above and below. The first sweep is 1.
    std::array<Reading, 4> readings(Index cell, int sweep) const;
    /// The most by which any value differs from the mean of its readings.
    double worstMismatch() const;

private:
    bool readsFresh(Index cell, Index neighbour) const;

    int side_;
    SweepKind kind_;
    std::vector<Index> order_, positions_;
    std::vector<std::vector<double>> values_;
};

/// The same plate solved to the end by each kind of sweep, in the order of SweepKind. Throws Cancelled.
Runs solvePlate(int side, TaskControl& control);

} // namespace residua
