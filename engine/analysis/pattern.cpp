#include "engine/analysis/pattern.hpp"

#include "engine/components/decomposition.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/scc/tarjan.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/ordering.hpp"

#include <cmath>
#include <limits>

namespace residua {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

void putInOrder(Arrangement& arranged, const Matrix& sparse, bool symmetric, TaskControl& control) {
    control.report("Reordering", -1);
    if (arranged.order == MatrixOrder::rcm) {
        arranged.rows = reverseCuthillMcKee(sparse, symmetric, control);
    } else if (arranged.order == MatrixOrder::colour) {
        Colouring colouring = colourGreedily(sparse);
        arranged.rows = std::move(colouring.order);
        for (const RowRange& colour : colouring.colours)
            arranged.blockStart.push_back(colour.first);
        arranged.blockStart.push_back(sparse.rows);
    } else {
        const Digraph graph = graphOf(sparse).adjacency;
        Components components = numberComponents(graph, scc::tarjan(graph, control), control);
        arranged.rows = std::move(components.order);
        arranged.blockStart = std::move(components.start);
    }
    arranged.positions = positionsIn(arranged.rows);
}

/// Calls visit(row) for the rows of a line of cells.
template <class Visit>
void forEachRowOf(const Arrangement& arranged, CellWindow window, std::int64_t line, Visit visit) {
    const std::int64_t first = (window.top + line) * window.step;
    for (auto position = first; position < std::min<std::int64_t>(first + window.step, arranged.matrix->rows);
         ++position)
        visit(arranged.rowAt(static_cast<Index>(position)));
}

} // namespace

Arrangement arrange(const Problem& problem, MatrixOrder order, TaskControl& control) {
    const Matrix& matrix = *problem.system->matrix;
    Arrangement arranged{problem.system->matrix, matrix.isSquare() && matrix.rows > 0 ? order : MatrixOrder::natural};
    if (arranged.order != MatrixOrder::natural && matrix.isDense())
        putInOrder(arranged, takeRows(matrix, naturalOrder(matrix.rows), control), problem.facts.symmetric, control);
    else if (arranged.order != MatrixOrder::natural)
        putInOrder(arranged, matrix, problem.facts.symmetric, control);

    double smallest = infinity, largest = 0;
    Index bandwidth = 0;
    for (Index row = 0; row < matrix.rows; ++row) {
        if (row % (matrix.isDense() ? 64 : 16384) == 0)
            control.report("Drawing the matrix", -1);
        const Index position = arranged.positionOf(row);
        matrix.forEachInRow(row, [&](Index column, double value) {
            smallest = std::min(smallest, std::abs(value));
            largest = std::max(largest, std::abs(value));
            bandwidth = std::max(bandwidth, std::abs(arranged.positionOf(column) - position));
        });
    }
    arranged.smallest = std::min(smallest, largest);
    arranged.largest = largest;
    arranged.bandwidth = bandwidth;
    return arranged;
}

Pattern patternOf(const Arrangement& arrangement, CellWindow window, TaskControl& control) {
    const std::size_t cells = static_cast<std::size_t>(window.height) * window.width;
    Pattern pattern{window, std::vector<double>(cells), std::vector<double>(cells)};
    const Matrix& matrix = *arrangement.matrix;
    constexpr Index portion = 16;
    const std::int64_t work = matrix.storedEntries() / std::max(1, matrix.rows) * window.step * portion;
    for (Index first = 0; first < window.height; first += portion) {
        control.report("Drawing the matrix", static_cast<double>(first) / window.height);
        host::forChunks(std::min(portion, window.height - first), work, [&](std::int64_t k) {
            const std::int64_t lineStart = (first + k) * window.width;
            forEachRowOf(arrangement, window, first + k, [&](Index row) {
                matrix.forEachInRow(row, [&](Index column, double value) {
                    const Index cell = arrangement.positionOf(column) / window.step - window.left;
                    if (cell < 0 || cell >= window.width)
                        return;
                    ++pattern.counts[lineStart + cell];
                    pattern.largest[lineStart + cell] = std::max(pattern.largest[lineStart + cell], std::abs(value));
                });
            });
        });
    }
    return pattern;
}

std::vector<double> largestByLine(const Arrangement& arrangement, CellWindow window, std::span<const double> values) {
    std::vector<double> largest(window.height);
    for (Index line = 0; line < window.height; ++line)
        forEachRowOf(arrangement, window, line, [&](Index row) {
            largest[line] = std::max(largest[line], std::isnan(values[row]) ? infinity : std::abs(values[row]));
        });
    return largest;
}

} // namespace residua
