#include "kernels/sparse/dulmage_mendelsohn.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/sparse/transposed.hpp"

#include <algorithm>
#include <utility>

namespace residua {
namespace {

constexpr Index unmatched = -1;

/// A maximum matching of rows to columns, from the diagonal on, by Pothen and Fan's searches with look-ahead (1990).
/// Every other phase runs through the rows backwards, as Duff, Kaya and Uçar advise (2011).
class MaximumMatching {
public:
    explicit MaximumMatching(const Matrix& matrix)
        : columnOf(matrix.rows, unmatched), rowOf(matrix.cols, unmatched), matrix_(matrix), lookAhead_(matrix.rowStart),
          visitedIn_(matrix.cols) {
        std::vector<Index> free;
        for (Index row = 0; row < matrix.rows; ++row) {
            checkCancelAt(row);
            if (row < matrix.cols && matrix.at(row, row) != 0)
                match(row, row);
            else
                free.push_back(row);
        }
        do
            ++phase_;
        while (std::erase_if(free, [&](Index row) { return augmentFrom(row); }) > 0);
        size = matrix.rows - static_cast<Index>(free.size());
    }

    std::vector<Index> columnOf, rowOf;
    Index size = 0;

private:
    struct Step {
        Index row;
        Index tried = 0; ///< of its entries
    };

    void match(Index row, Index column) {
        columnOf[row] = column;
        rowOf[column] = row;
    }

    Index freeColumnIn(Index row) {
        for (Index& k = lookAhead_[row]; k < matrix_.rowStart[row + 1]; ++k)
            if (rowOf[matrix_.columns[k]] == unmatched)
                return matrix_.columns[k];
        return unmatched;
    }

    Index unvisitedColumnIn(Step& step) {
        const Index begin = matrix_.rowStart[step.row], length = matrix_.rowStart[step.row + 1] - begin;
        while (step.tried < length) {
            const Index k = step.tried++, column = matrix_.columns[begin + (phase_ % 2 == 1 ? k : length - 1 - k)];
            if (std::exchange(visitedIn_[column], phase_) != phase_)
                return column;
        }
        return unmatched;
    }

    bool augmentFrom(Index root) {
        for (path_.assign(1, {root}); !path_.empty();) {
            checkCancelAt(++steps_);
            if (Index column = freeColumnIn(path_.back().row); column != unmatched) {
                for (; !path_.empty(); path_.pop_back()) {
                    const Index givenUp = columnOf[path_.back().row];
                    match(path_.back().row, std::exchange(column, givenUp));
                }
                return true;
            }
            if (const Index column = unvisitedColumnIn(path_.back()); column != unmatched)
                path_.push_back({rowOf[column]});
            else
                path_.pop_back();
        }
        return false;
    }

    const Matrix& matrix_;
    std::vector<Index> lookAhead_, visitedIn_;
    std::vector<Step> path_;
    Index phase_ = 0;
    std::int64_t steps_ = 0;
};

/// All that alternating paths reach from the rows that have no column.
DulmageMendelsohn::Part reachedFromFreeRows(const Matrix& matrix, const std::vector<Index>& columnOf,
                                            const std::vector<Index>& rowOf) {
    DulmageMendelsohn::Part part;
    for (Index row = 0; row < matrix.rows; ++row)
        if (columnOf[row] == unmatched)
            part.rows.push_back(row);
    std::vector<bool> isReached(matrix.cols);
    for (std::int64_t next = 0; next < std::ssize(part.rows); ++next) {
        checkCancelAt(next);
        matrix.forEachInRow(part.rows[next], [&](Index column, double) {
            if (!isReached[column]) {
                isReached[column] = true;
                part.columns.push_back(column);
                part.rows.push_back(rowOf[column]);
            }
        });
    }
    std::ranges::sort(part.rows);
    std::ranges::sort(part.columns);
    return part;
}

} // namespace

DulmageMendelsohn dulmageMendelsohn(const Matrix& matrix) {
    const MaximumMatching matching(matrix);
    DulmageMendelsohn parts{matching.size, reachedFromFreeRows(matrix, matching.columnOf, matching.rowOf), {}};
    if (matching.size < matrix.cols) {
        parts.underdetermined = reachedFromFreeRows(transposeOf(matrix), matching.rowOf, matching.columnOf);
        std::swap(parts.underdetermined.rows, parts.underdetermined.columns);
    }
    return parts;
}

} // namespace residua
