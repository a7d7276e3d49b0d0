#include "kernels/sparse/colouring.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/digraph.hpp"
#include "kernels/sparse/ordering.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <stdexcept>
#include <utility>

namespace residua {
namespace {

std::span<const Index> columnsOf(const Matrix& matrix, Index row) {
    return {matrix.columns.data() + matrix.rowStart[row], matrix.columns.data() + matrix.rowStart[row + 1]};
}

/// Calls visit(first row, end row) on all cores.
template <class Visit>
void inRunsOfRows(const Matrix& matrix, const Visit& visit) {
    const std::int64_t rows = matrix.storedEntries() > std::int64_t{64} * matrix.rows ? 32 : 1024;
    host::inRuns(matrix.rows, rows, matrix.storedEntries(), [&](std::int64_t begin, std::int64_t end) {
        visit(static_cast<Index>(begin), static_cast<Index>(end));
    });
}

/// The positions whose mirror holds an entry while they do not, as a graph from rows to columns. It has no vertices if
/// there are none.
Digraph missingMirrors(const Matrix& matrix) {
    std::vector<Digraph::Edge> missing;
    std::mutex adding;
    inRunsOfRows(matrix, [&](Index begin, Index end) {
        std::vector<Digraph::Edge> found;
        for (Index row = begin; row < end; ++row)
            for (const Index column : columnsOf(matrix, row))
                if (!std::ranges::binary_search(columnsOf(matrix, column), row))
                    found.push_back({column, row});
        if (found.empty())
            return;
        const std::scoped_lock lock(adding);
        missing.insert(missing.end(), found.begin(), found.end());
    });
    return missing.empty() ? Digraph{} : Digraph::fromEdges(matrix.rows, missing);
}

std::span<const Index> columnsOf(const Digraph& missing, Index row) {
    if (missing.edges() == 0)
        return {};
    return {missing.targets.data() + missing.start[row], missing.targets.data() + missing.start[row + 1]};
}

} // namespace

bool hasSymmetricPattern(const Matrix& matrix) {
    return missingMirrors(matrix).edges() == 0;
}

Matrix withSymmetricPattern(const Matrix& matrix) {
    const auto missing = missingMirrors(matrix);
    if (matrix.values.size() + missing.edges() > std::size_t{std::numeric_limits<Index>::max()})
        throw std::length_error("With its mirror entries the matrix would exceed 2,147,483,647 entries.");
    Matrix result{matrix.rows, matrix.cols, {0}, {}, {}};
    result.columns.reserve(matrix.values.size() + missing.edges());
    result.values.reserve(result.columns.capacity());
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        const std::span<const Index> added = columnsOf(missing, row);
        auto next = added.begin();
        const auto addMissingBefore = [&](Index column) {
            for (; next != added.end() && *next < column; ++next) {
                result.columns.push_back(*next);
                result.values.push_back(0);
            }
        };
        for (Index k = matrix.rowStart[row]; k < matrix.rowStart[row + 1]; ++k) {
            addMissingBefore(matrix.columns[k]);
            result.columns.push_back(matrix.columns[k]);
            result.values.push_back(matrix.values[k]);
        }
        addMissingBefore(matrix.cols);
        result.rowStart.push_back(static_cast<Index>(result.columns.size()));
    }
    return result;
}

Colouring colourGreedily(const Matrix& matrix) {
    const auto missing = missingMirrors(matrix);
    std::vector<Index> colourOf(matrix.rows);
    std::vector<Index> lastTakenFor; // for each colour, the last row that had a neighbour in it
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        const auto avoid = [&](Index neighbour) {
            if (neighbour < row)
                lastTakenFor[colourOf[neighbour]] = row;
        };
        std::ranges::for_each(columnsOf(matrix, row), avoid);
        std::ranges::for_each(columnsOf(missing, row), avoid);
        const auto free = std::ranges::find_if(lastTakenFor, [&](Index taker) { return taker != row; });
        colourOf[row] = static_cast<Index>(free - lastTakenFor.begin());
        if (free == lastTakenFor.end())
            lastTakenFor.push_back(-1);
    }

    Colouring colouring{std::vector<Index>(matrix.rows), std::vector<RowRange>(lastTakenFor.size()),
                        missing.edges() == 0};
    for (const Index colour : colourOf)
        ++colouring.colours[colour].count;
    for (Index first = 0; RowRange& colour : colouring.colours)
        colour = {std::exchange(first, first + colour.count), 0};
    for (Index row = 0; row < matrix.rows; ++row) {
        RowRange& colour = colouring.colours[colourOf[row]];
        colouring.order[colour.first + colour.count++] = row;
    }
    return colouring;
}

Matrix permute(const Matrix& matrix, std::span<const Index> order) {
    Matrix result{matrix.rows, matrix.cols, std::vector<Index>(matrix.rowStart.size()), {}, {}};
    growTo(result.columns, matrix.columns.size());
    growTo(result.values, matrix.values.size());
    const std::vector<Index> positionOf = positionsIn(order);
    for (Index row = 0; row < matrix.rows; ++row)
        result.rowStart[row + 1] = result.rowStart[row] + static_cast<Index>(columnsOf(matrix, order[row]).size());
    inRunsOfRows(matrix, [&](Index begin, Index end) {
        std::vector<std::pair<Index, double>> entries;
        for (Index row = begin; row < end; ++row) {
            entries.clear();
            for (Index k = matrix.rowStart[order[row]]; k < matrix.rowStart[order[row] + 1]; ++k)
                entries.emplace_back(positionOf[matrix.columns[k]], matrix.values[k]);
            std::ranges::sort(entries);
            for (Index k = result.rowStart[row]; const auto& [column, value] : entries) {
                result.columns[k] = column;
                result.values[k++] = value;
            }
        }
    });
    return result;
}

} // namespace residua
