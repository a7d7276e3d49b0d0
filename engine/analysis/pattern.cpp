#include "engine/analysis/pattern.hpp"

#include "engine/components/decomposition.hpp"
#include "engine/components/raster.hpp"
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
        Digraph graph; // of the rows as they are stored, also if they stand for complex ones
        graph.start = sparse.rowStart;
        graph.targets = sparse.columns;
        Components components = numberComponents(graph, scc::tarjan(graph, control), control);
        arranged.rows = std::move(components.order);
        arranged.blockStart = std::move(components.start);
    }
    arranged.positions = positionsIn(arranged.rows);
}

RasterAxis axisOf(Index firstCell, Index cells, std::int64_t step) {
    return {firstCell * step, cells * step, cells};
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
    const RasterAxis down = axisOf(window.top, window.height, window.step),
                     across = axisOf(window.left, window.width, window.step);
    rasteriseRows(down, matrix.rows, matrix.storedEntries(), control, [&](Index position, std::int64_t line) {
        matrix.forEachInRow(arrangement.rowAt(position), [&](Index column, double value) {
            if (const std::int64_t cell = across.cellOf(arrangement.positionOf(column)); cell >= 0) {
                const std::int64_t at = line * window.width + cell;
                ++pattern.counts[at];
                pattern.largest[at] = std::max(pattern.largest[at], std::abs(value));
            }
        });
    });
    return pattern;
}

std::vector<double> largestByLine(const Arrangement& arrangement, CellWindow window, std::span<const double> values) {
    std::vector<double> largest(window.height);
    const RasterAxis down = axisOf(window.top, window.height, window.step);
    const auto end = std::min<std::int64_t>(down.first + down.span, arrangement.matrix->rows);
    for (auto position = static_cast<Index>(down.first); position < end; ++position) {
        const double value = values[arrangement.rowAt(position)];
        double& ofLine = largest[down.cellOf(position)];
        ofLine = std::max(ofLine, std::isnan(value) ? infinity : std::abs(value));
    }
    return largest;
}

} // namespace residua
