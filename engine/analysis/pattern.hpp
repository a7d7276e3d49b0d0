#pragma once

// What a picture of a matrix is made from. All of it is for a background thread, and throws Cancelled.

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

enum class MatrixOrder { natural, rcm, colour, blockTriangular };

/// A matrix with its rows and columns renumbered alike.
struct Arrangement {
    std::shared_ptr<const Matrix> matrix;
    MatrixOrder order = MatrixOrder::natural;
    std::vector<Index> rows, positions; ///< the row at each position, and back; empty in the natural order
    std::vector<Index> blockStart;      ///< where each colour or component begins, and where the last ends
    Index bandwidth = 0;
    double smallest = 0, largest = 0; ///< magnitudes of the entries

    Index rowAt(Index position) const { return rows.empty() ? position : rows[position]; }
    Index positionOf(Index row) const { return positions.empty() ? row : positions[row]; }
};

/// A matrix that is not square stays in its natural order.
Arrangement arrange(const Problem& problem, MatrixOrder order, TaskControl& control = TaskControl::none());

/// A rectangle of cells, each of `step` × `step` positions. Cell 0 begins at position 0.
struct CellWindow {
    Index step = 1;
    Index top = 0, left = 0, height = 0, width = 0;

    bool operator==(const CellWindow&) const = default;
};

struct Pattern {
    CellWindow window;
    std::vector<double> counts, largest; ///< of the entries in each cell and of their magnitudes, line by line
};

Pattern patternOf(const Arrangement& arrangement, CellWindow window, TaskControl& control = TaskControl::none());

/// For each line of cells, the largest magnitude of its rows' values. One that is not a number counts as infinite.
std::vector<double> largestByLine(const Arrangement& arrangement, CellWindow window, std::span<const double> values);

} // namespace residua
