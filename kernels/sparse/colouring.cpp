#include "kernels/sparse/colouring.hpp"

#include "kernels/exec/loops_host.hpp"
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
    host::forChunks(divideUp(matrix.rows, host::chunkItems), matrix.storedEntries(), [&](std::int64_t chunk) {
        const std::int64_t begin = chunk * host::chunkItems;
        visit(static_cast<Index>(begin),
              static_cast<Index>(std::min<std::int64_t>(matrix.rows, begin + host::chunkItems)));
    });
}

/// The positions, by row and then column, whose mirror holds an entry while they do not.
std::vector<std::pair<Index, Index>> missingMirrors(const Matrix& matrix) {
    std::vector<std::pair<Index, Index>> missing;
    std::mutex adding;
    inRunsOfRows(matrix, [&](Index begin, Index end) {
        for (Index row = begin; row < end; ++row)
            for (const Index column : columnsOf(matrix, row))
                if (!std::ranges::binary_search(columnsOf(matrix, column), row)) {
                    const std::scoped_lock lock(adding);
                    missing.emplace_back(column, row);
                }
    });
    std::ranges::sort(missing);
    return missing;
}

} // namespace

bool hasSymmetricPattern(const Matrix& matrix) {
    return missingMirrors(matrix).empty();
}

Matrix withSymmetricPattern(const Matrix& matrix) {
    const auto missing = missingMirrors(matrix);
    if (missing.empty())
        return matrix;
    if (matrix.values.size() + missing.size() > std::size_t{std::numeric_limits<Index>::max()})
        throw std::length_error("With its mirror entries the matrix would exceed 2,147,483,647 entries.");
    Matrix result{matrix.rows, matrix.cols, {0}, {}, {}};
    auto next = missing.begin();
    for (Index row = 0; row < matrix.rows; ++row) {
        const auto addMissingBefore = [&](Index column) {
            for (; next != missing.end() && *next < std::pair(row, column); ++next) {
                result.columns.push_back(next->second);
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
    auto next = missing.begin();
    std::vector<Index> colourOf(matrix.rows);
    std::vector<Index> lastTakenFor; // for each colour, the last row that had a neighbour in it
    for (Index row = 0; row < matrix.rows; ++row) {
        const auto avoid = [&](Index neighbour) {
            if (neighbour < row)
                lastTakenFor[colourOf[neighbour]] = row;
        };
        std::ranges::for_each(columnsOf(matrix, row), avoid);
        for (; next != missing.end() && next->first == row; ++next)
            avoid(next->second);
        const auto free = std::ranges::find_if(lastTakenFor, [&](Index taker) { return taker != row; });
        colourOf[row] = static_cast<Index>(free - lastTakenFor.begin());
        if (free == lastTakenFor.end())
            lastTakenFor.push_back(-1);
    }

    Colouring colouring{std::vector<Index>(matrix.rows), std::vector<RowRange>(lastTakenFor.size())};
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

Matrix permute(const Matrix& matrix, std::span<const Index> rowAt, std::span<const Index> columnAt) {
    Matrix result{matrix.rows, matrix.cols, std::vector<Index>(matrix.rowStart.size()),
                  std::vector<Index>(matrix.columns.size()), std::vector<double>(matrix.values.size())};
    const std::vector<Index> positionOf = positionsIn(columnAt);
    for (Index row = 0; row < matrix.rows; ++row)
        result.rowStart[row + 1] = result.rowStart[row] + static_cast<Index>(columnsOf(matrix, rowAt[row]).size());
    inRunsOfRows(matrix, [&](Index begin, Index end) {
        std::vector<std::pair<Index, double>> entries;
        for (Index row = begin; row < end; ++row) {
            entries.clear();
            for (Index k = matrix.rowStart[rowAt[row]]; k < matrix.rowStart[rowAt[row] + 1]; ++k)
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
