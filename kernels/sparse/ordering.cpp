#include "kernels/sparse/ordering.hpp"

#include "kernels/sparse/colouring.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <queue>
#include <stdexcept>
#include <utility>

namespace residua {
namespace {

/// Counts the entries that a search looks at, and reports now and then.
class Pulse {
public:
    Pulse(TaskControl& control, std::string_view stage) : control_(control), stage_(stage) {}

    void visit(const Matrix& matrix, Index row) {
        entries_ += matrix.rowBegin(row + 1) - matrix.rowBegin(row) + 1;
        if (entries_ > 200'000) {
            entries_ = 0;
            control_.report(stage_, -1);
        }
    }

private:
    TaskControl& control_;
    std::string_view stage_;
    std::int64_t entries_ = 0;
};

class CuthillMcKee {
public:
    CuthillMcKee(const Matrix& pattern, TaskControl& control)
        : a_(pattern), pulse_(control, "Reordering"), seen_(pattern.rows) {}

    std::vector<Index> order() && {
        order_.reserve(a_.rows);
        for (Index row = 0; row < a_.rows; ++row)
            if (!seen_[row])
                numberPart(row);
        return std::move(order_);
    }

private:
    struct Levels {
        Index count = 0;
        Index farthest = 0; ///< the row of the last level with the fewest neighbours
    };

    auto byDegree() const {
        return [this](Index row) { return std::pair(a_.rowStart[row + 1] - a_.rowStart[row], row); };
    }

    /// Starts again from the far end for as long as that makes the search deeper.
    void numberPart(Index root) {
        const std::size_t first = order_.size();
        Levels levels = search(root);
        for (Index before = 1; levels.count > before;) {
            for (; order_.size() > first; order_.pop_back())
                seen_[order_.back()] = false;
            before = levels.count;
            levels = search(levels.farthest);
        }
        // Rounding can leave an entry of a symmetric matrix without its mirror, and so with no way back.
        if (!seen_[root])
            search(root);
    }

    /// Appends the root's part, breadth first.
    Levels search(Index root) {
        Levels levels;
        seen_[root] = true;
        order_.push_back(root);
        for (std::size_t next = order_.size() - 1; next < order_.size(); ++levels.count) {
            levels.farthest = std::ranges::min(std::span(order_).subspan(next), {}, byDegree());
            for (const std::size_t end = order_.size(); next < end; ++next)
                appendNeighbours(order_[next]);
        }
        return levels;
    }

    void appendNeighbours(Index row) {
        pulse_.visit(a_, row);
        const std::size_t first = order_.size();
        for (Index k = a_.rowStart[row]; k < a_.rowStart[row + 1]; ++k)
            if (const Index column = a_.columns[k]; !seen_[column]) {
                seen_[column] = true;
                order_.push_back(column);
            }
        std::ranges::sort(std::span(order_).subspan(first), {}, byDegree());
    }

    const Matrix& a_;
    Pulse pulse_;
    std::vector<bool> seen_;
    std::vector<Index> order_;
};

/// The assignment of rows to columns with the least sum of -log |a|, by shortest augmenting paths. The prices keep
/// every cost at zero or above, and those of the pairs at zero.
class Matching {
public:
    Matching(const Matrix& matrix, TaskControl& control)
        : a_(matrix), pulse_(control, "Looking for large entries"), rowPrice_(a_.rows, far), columnPrice_(a_.rows),
          distance_(a_.rows, far), rowOf_(a_.rows, none), columnOf_(a_.rows, none), reachedFrom_(a_.rows) {}

    std::vector<Index> order() && {
        for (Index row = 0; row < a_.rows; ++row)
            takeLargest(row);
        for (Index row = 0; row < a_.rows; ++row)
            if (columnOf_[row] == none && !augmentFrom(row))
                return {};
        return std::move(rowOf_);
    }

private:
    static constexpr Index none = -1;
    static constexpr double far = std::numeric_limits<double>::infinity();

    /// Pairs a row with its largest entry if that column is free; the diagonal wins a tie.
    void takeLargest(Index row) {
        pulse_.visit(a_, row);
        double largest = 0;
        a_.forEachInRow(row, [&](Index, double value) { largest = std::max(largest, std::abs(value)); });
        rowPrice_[row] = -std::log(largest);
        a_.forEachInRow(row, [&](Index column, double value) {
            if (std::abs(value) == largest && rowOf_[column] == none && (columnOf_[row] == none || column == row))
                columnOf_[row] = column;
        });
        if (columnOf_[row] != none)
            rowOf_[columnOf_[row]] = row;
    }

    /// Dijkstra's search for the nearest free column.
    bool augmentFrom(Index root) {
        using Candidate = std::pair<double, Index>;
        std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
        std::vector<Index> reached;
        Index goal = none;
        double length = far;
        const auto leave = [&](Index row, double soFar) {
            pulse_.visit(a_, row);
            a_.forEachInRow(row, [&](Index column, double value) {
                const double cost = -std::log(std::abs(value)) - rowPrice_[row] - columnPrice_[column];
                const double way = soFar + std::max(0.0, cost);
                if (way >= std::min(length, distance_[column]))
                    return;
                if (distance_[column] == far)
                    reached.push_back(column);
                distance_[column] = way;
                reachedFrom_[column] = row;
                if (rowOf_[column] == none)
                    std::tie(goal, length) = std::pair(column, way);
                else
                    queue.emplace(way, column);
            });
        };
        for (leave(root, 0); !queue.empty() && queue.top().first < length;) {
            const auto [way, column] = queue.top();
            queue.pop();
            if (way == distance_[column])
                leave(rowOf_[column], way);
        }
        if (goal == none)
            return false;

        rowPrice_[root] += length;
        for (const Index column : reached)
            if (const double gain = length - std::exchange(distance_[column], far); gain > 0) {
                columnPrice_[column] -= gain;
                rowPrice_[rowOf_[column]] += gain;
            }
        for (Index column = goal; column != none;) {
            rowOf_[column] = reachedFrom_[column];
            column = std::exchange(columnOf_[reachedFrom_[column]], column);
        }
        return true;
    }

    const Matrix& a_;
    Pulse pulse_;
    std::vector<double> rowPrice_, columnPrice_, distance_;
    std::vector<Index> rowOf_, columnOf_, reachedFrom_;
};

} // namespace

std::vector<Index> naturalOrder(Index rows) {
    std::vector<Index> order(rows);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

std::vector<Index> positionsIn(std::span<const Index> order) {
    std::vector<Index> positions(order.size());
    for (Index position = 0; const Index row : order)
        positions[row] = position++;
    return positions;
}

std::vector<Index> reverseCuthillMcKee(const Matrix& matrix, bool symmetric, TaskControl& control) {
    std::vector<Index> order = symmetric || hasSymmetricPattern(matrix)
                                   ? CuthillMcKee(matrix, control).order()
                                   : CuthillMcKee(withSymmetricPattern(matrix), control).order();
    std::ranges::reverse(order);
    return order;
}

std::vector<Index> largestDiagonalOrder(const Matrix& matrix, TaskControl& control) {
    return Matching(matrix, control).order();
}

Matrix takeRows(const Matrix& matrix, std::span<const Index> order, TaskControl& control) {
    if (matrix.storedEntries() > std::numeric_limits<Index>::max())
        throw std::length_error("A matrix of more than 2,147,483,647 entries cannot be rearranged.");
    Matrix result{matrix.rows, matrix.cols, {0}, {}, {}};
    result.columns.reserve(matrix.values.size());
    result.values.reserve(matrix.values.size());
    Pulse pulse(control, "Copying the matrix");
    for (const Index row : order) {
        pulse.visit(matrix, row);
        matrix.forEachInRow(row, [&](Index column, double value) {
            result.columns.push_back(column);
            result.values.push_back(value);
        });
        result.rowStart.push_back(static_cast<Index>(result.values.size()));
    }
    return result;
}

} // namespace residua
