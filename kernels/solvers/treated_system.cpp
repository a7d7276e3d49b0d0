#include "kernels/solvers/treated_system.hpp"

#include "kernels/solvers/verdict.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/equilibration.hpp"
#include "kernels/sparse/ordering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace residua {
namespace {

Index bandwidthOf(const Matrix& matrix) {
    Index width = 0;
    for (Index row = 0; row < matrix.rows; ++row)
        matrix.forEachInRow(row, [&](Index column, double) { width = std::max(width, std::abs(column - row)); });
    return width;
}

/// Multigrid needs the unknowns of a node side by side, so each node goes where its first unknown went.
std::vector<Index> withNodesTogether(const std::vector<Index>& order, const std::vector<Index>& nodeStart) {
    std::vector<Index> together;
    std::vector<bool> placed(nodeStart.size());
    for (const Index unknown : order)
        if (const auto node = std::ranges::upper_bound(nodeStart, unknown) - nodeStart.begin() - 1; !placed[node]) {
            placed[node] = true;
            for (Index member = nodeStart[node]; member < nodeStart[node + 1]; ++member)
                together.push_back(member);
        }
    return together;
}

/// How far the matrix is from annihilating a vector: the share of each row's products that does not cancel, summed.
double forceOn(const Matrix& matrix, const std::vector<double>& vector) {
    double total = 0;
    for (Index row = 0; row < matrix.rows; ++row) {
        double sum = 0, magnitude = 0;
        matrix.forEachInRow(row, [&](Index column, double value) {
            sum += value * vector[column];
            magnitude += std::abs(value * vector[column]);
        });
        total += magnitude > 0 ? std::abs(sum) / magnitude : 0;
    }
    return total;
}

/// The binary exponent of the largest element of a vector that is scaled element by element; 0 if it is zero.
int largestExponent(std::span<const double> values, std::span<const int> exponents) {
    std::optional<int> largest;
    for (std::size_t k = 0; k < values.size(); ++k)
        if (values[k] != 0) {
            const int size = std::ilogb(values[k]) + (exponents.empty() ? 0 : exponents[k]);
            largest = std::max(largest.value_or(size), size);
        }
    return largest.value_or(0);
}

template <class Convert>
void scatter(std::vector<double>& values, const std::vector<Index>& to, Convert convert) {
    std::vector<double> moved(values.size());
    for (std::size_t k = 0; k < values.size(); ++k)
        moved[to[k]] = convert(k, values[k]);
    values = std::move(moved);
}

} // namespace

TreatedSystem::TreatedSystem(const LinearSystem& original, bool symmetric, Treatments treatments, TaskControl& control)
    : original_(original), symmetric_(symmetric) {
    const Index n = original.matrix->rows;
    if (treatments == Treatments{} || n == 0)
        return;
    rowAt_ = columnAt_ = naturalOrder(n);
    rowExponents_ = columnExponents_ = std::vector<int>(n);
    if (treatments.permute)
        exchangeRows(control);
    Matrix matrix = takeRows(*original.matrix, rowAt_, control);
    if (treatments.scale)
        scale(matrix, control);
    if (treatments.reorder)
        reorder(matrix, control);

    LinearSystem& treated = treated_.emplace();
    treated.meshBytes = original.meshBytes;
    control.report("Setting up", -1);
    treated.nearNullSpace = carryModes(matrix);
    control.report("Setting up", -1);
    treated.matrix = std::make_shared<const Matrix>(std::move(matrix));
    carryRightSide(treated);
}

void TreatedSystem::exchangeRows(TaskControl& control) {
    rowAt_ = largestDiagonalOrder(*original_.matrix, control);
    if (rowAt_.empty())
        throw Unsuitable("The matrix is singular: no exchange of rows fills its diagonal.",
                         "Look for unknowns that too few equations involve.");
    const auto moved = std::ranges::count_if(columnAt_, [&](Index row) { return rowAt_[row] != row; });
    symmetric_ = symmetric_ && moved == 0;
    notes_.push_back(moved > 0 ? fmt::format("{} rows were moved, to put large entries on the diagonal.", moved)
                               : "No exchange of rows makes the diagonal larger.");
}

void TreatedSystem::scale(Matrix& matrix, TaskControl& control) {
    const Equilibration by = equilibrate(matrix, symmetric_, control);
    for (Index row = 0; row < matrix.rows; ++row)
        rowExponents_[rowAt_[row]] = by.rows[row];
    columnExponents_ = by.columns;
    applyExponents(matrix, control);
    const auto span = [](const std::vector<int>& exponents) {
        return std::ldexp(1.0, std::ranges::max(exponents) - std::ranges::min(exponents));
    };
    notes_.push_back(
        fmt::format("The factors of the rows differ up to {:.2g}-fold, and those of the columns {:.2g}-fold.",
                    span(by.rows), span(by.columns)));
}

void TreatedSystem::applyExponents(Matrix& matrix, TaskControl& control) const {
    for (Index row = 0; row < matrix.rows; ++row) {
        if (row % 16384 == 0)
            control.report("Scaling", -1);
        for (Index k = matrix.rowStart[row]; k < matrix.rowStart[row + 1]; ++k)
            if (const int exponent = rowExponents_[rowAt_[row]] + columnExponents_[columnAt_[matrix.columns[k]]])
                matrix.values[k] = std::ldexp(matrix.values[k], exponent);
    }
}

void TreatedSystem::reorder(Matrix& matrix, TaskControl& control) {
    columnAt_ = reverseCuthillMcKee(matrix, symmetric_, control);
    if (original_.nearNullSpace.modes > 0)
        columnAt_ = withNodesTogether(columnAt_, original_.nearNullSpace.nodeStart);
    const std::vector<Index> rowsBefore = rowAt_;
    std::ranges::transform(columnAt_, rowAt_.begin(), [&](Index position) { return rowsBefore[position]; });
    const Index before = bandwidthOf(matrix);
    control.report("Reordering", -1);
    if (original_.matrix->isDense()) {
        matrix = permute(matrix, columnAt_);
    } else {
        // Made anew from the original, so that there are never three matrices.
        matrix = {};
        matrix = permute(*original_.matrix, rowAt_, columnAt_);
        applyExponents(matrix, control);
    }
    notes_.push_back(fmt::format("Reordering took the bandwidth from {} to {}.", before, bandwidthOf(matrix)));
}

void TreatedSystem::carryRightSide(LinearSystem& treated) {
    const std::vector<double>& b = original_.rhs;
    rhsExponent_ = -largestExponent(b, rowExponents_);
    for (const Index row : rowAt_)
        treated.rhs.push_back(std::ldexp(b[row], rowExponents_[row] + rhsExponent_));
    if (!original_.start.empty())
        for (const Index column : columnAt_)
            treated.start.push_back(std::ldexp(original_.start[column], rhsExponent_ - columnExponents_[column]));
    if (std::ranges::min(rowExponents_) == std::ranges::max(rowExponents_))
        return;

    // The weights undo the scaling of the rows, and leave the norm of the treated b as it is.
    const int unit = largestExponent(b, {});
    double originalSquares = 0, treatedSquares = 0;
    for (std::size_t k = 0; k < b.size(); ++k) {
        originalSquares += std::ldexp(b[k], -unit) * std::ldexp(b[k], -unit);
        treatedSquares += treated.rhs[k] * treated.rhs[k];
    }
    const double ratio = originalSquares > 0 ? std::sqrt(treatedSquares / originalSquares) : 1;
    for (const Index row : rowAt_)
        weights_.push_back(std::ldexp(ratio, -rowExponents_[row] - rhsExponent_ - unit));
}

NearNullSpace TreatedSystem::carryModes(const Matrix& treated) const {
    const NearNullSpace& given = original_.nearNullSpace;
    const auto [least, greatest] = std::ranges::minmax(columnExponents_);
    if (given.modes == 0 && least == greatest)
        return {};
    NearNullSpace space{std::max(1, given.modes), {}, {}};
    for (Index position = 0; const Index column : columnAt_) {
        if (given.modes == 0 || std::ranges::binary_search(given.nodeStart, column))
            space.nodeStart.push_back(position);
        ++position;
        for (int mode = 0; mode < space.modes; ++mode) {
            const double value = given.modes > 0 ? given.values[std::int64_t{column} * given.modes + mode] : 1;
            space.values.push_back(std::ldexp(value, least - columnExponents_[column]));
        }
    }
    space.nodeStart.push_back(treated.rows);
    // The constant is only a guess, and if the units of the unknowns differed it is a better one after scaling.
    if (given.modes == 0 && forceOn(treated, std::vector<double>(treated.rows, 1)) <= forceOn(treated, space.values))
        return {};
    return space;
}

std::vector<Index> TreatedSystem::carryLabels(std::vector<Index> labels) const {
    if (!treated_)
        return labels;
    std::vector<Index> carried(labels.size());
    std::ranges::transform(columnAt_, carried.begin(), [&](Index column) { return labels[column]; });
    return carried;
}

std::vector<std::vector<Index>> TreatedSystem::carrySets(std::span<const std::vector<Index>> sets) const {
    std::vector<std::vector<Index>> carried(sets.begin(), sets.end());
    if (!treated_)
        return carried;
    std::vector<Index> positionOf(columnAt_.size());
    for (Index position = 0; const Index column : columnAt_)
        positionOf[column] = position++;
    for (std::vector<Index>& set : carried)
        for (Index& unknown : set)
            unknown = positionOf[unknown];
    return carried;
}

std::vector<double> TreatedSystem::unknownFactors() const {
    if (!treated_)
        return {};
    const int greatest = std::ranges::max(columnExponents_);
    std::vector<double> factors(columnAt_.size());
    std::ranges::transform(columnAt_, factors.begin(),
                           [&](Index column) { return std::ldexp(1.0, columnExponents_[column] - greatest); });
    return factors;
}

bool TreatedSystem::restoreSolution(std::vector<double>& x) const {
    if (!treated_)
        return true;
    bool zero = true;
    double largest = 0;
    scatter(x, columnAt_, [&](std::size_t k, double value) {
        const double restored = std::ldexp(value, columnExponents_[columnAt_[k]] - rhsExponent_);
        zero = zero && value == 0;
        largest = std::max(largest, std::abs(restored));
        return restored;
    });
    return zero || std::isnormal(largest * std::numeric_limits<double>::epsilon());
}

void TreatedSystem::restoreResidual(std::vector<double>& r) const {
    if (treated_)
        scatter(r, rowAt_, [&](std::size_t k, double value) { return weights_.empty() ? value : weights_[k] * value; });
}

void TreatedSystem::restoreInverse(std::vector<double>& diagonal) const {
    if (rowAt_ != columnAt_)
        diagonal.clear();
    if (treated_)
        scatter(diagonal, columnAt_, [&](std::size_t k, double value) {
            return std::ldexp(value, rowExponents_[rowAt_[k]] + columnExponents_[columnAt_[k]]);
        });
}

} // namespace residua
