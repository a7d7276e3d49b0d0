#include "kernels/solvers/treated_system.hpp"

#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/equilibration.hpp"
#include "kernels/sparse/ordering.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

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

/// The power of two to divide by: none for ordinary sizes, else one that brings the largest value near 1 as far as
/// it can without rounding the smallest.
int exponentOf(std::span<const double> values) {
    constexpr int ordinary = 40;
    constexpr std::int64_t run = 8192;
    constexpr double huge = std::numeric_limits<double>::max();
    std::vector<std::pair<double, double>> ranges(divideUp(std::ssize(values), run));
    host::inRuns(std::ssize(values), run, std::ssize(values), [&](std::int64_t begin, std::int64_t end) {
        double least = huge, most = 0;
#pragma omp simd reduction(max : most) reduction(min : least)
        for (std::int64_t k = begin; k < end; ++k) {
            const double size = std::abs(values[k]);
            most = std::max(most, size);
            least = std::min(least, size != 0 ? size : std::numeric_limits<double>::max());
        }
        ranges[begin / run] = {least, most};
    });
    double largest = 0, smallest = huge;
    for (const auto& [least, most] : ranges) {
        smallest = std::min(smallest, least);
        largest = std::max(largest, most);
    }
    if (largest == 0 || std::abs(std::ilogb(largest)) <= ordinary)
        return 0;
    const int roomBelow = std::max(0, std::ilogb(smallest) - std::numeric_limits<double>::min_exponent);
    return std::min(std::ilogb(largest), roomBelow);
}

/// In runs of a fixed length, so that it does not depend on the number of threads.
double normOnAllCores(std::span<const double> values) {
    constexpr std::int64_t run = 8192;
    std::vector<double> squares(divideUp(std::ssize(values), run));
    host::inRuns(std::ssize(values), run, std::ssize(values), [&](std::int64_t begin, std::int64_t end) {
        squares[begin / run] =
            std::inner_product(values.begin() + begin, values.begin() + end, values.begin() + begin, 0.0);
    });
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
}

void shift(std::span<double> values, int exponent) {
    if (exponent != 0)
        for (double& value : values)
            value = std::ldexp(value, exponent);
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
    if (treatments != Treatments{} && original.matrix->rows > 0)
        treat(treatments, control);
    bringIntoRange();
    rhsNorm_ = normOnAllCores(system().rhs);
}

void TreatedSystem::beginUnchanged() {
    rowAt_ = columnAt_ = naturalOrder(original_.matrix->rows);
    rowExponents_ = columnExponents_ = std::vector<int>(rowAt_.size());
}

void TreatedSystem::bringIntoRange() {
    const int ofMatrix = exponentOf(system().matrix->values), ofRhs = exponentOf(system().rhs);
    if (ofMatrix == 0 && ofRhs == 0)
        return;
    if (!treated_) {
        beginUnchanged();
        treated_ = original_;
    }
    if (ofMatrix != 0) {
        Matrix matrix = *treated_->matrix;
        shift(matrix.values, -ofMatrix);
        treated_->matrix = std::make_shared<const Matrix>(std::move(matrix));
    }
    shift(treated_->rhs, -ofRhs);
    shift(treated_->start, ofMatrix - ofRhs);
    matrixExponent_ = -ofMatrix;
    rhsExponent_ -= ofRhs;
}

void TreatedSystem::treat(Treatments treatments, TaskControl& control) {
    beginUnchanged();
    if (treatments.permute)
        exchangeRows(control);
    Matrix matrix = takeRows(*original_.matrix, rowAt_, control);
    if (treatments.scale)
        scale(matrix, control);
    if (treatments.reorder)
        reorder(matrix, control);

    LinearSystem& treated = treated_.emplace();
    control.report("Setting up", -1);
    treated.nearNullSpace = carryModes(matrix);
    if (!original_.fieldOf.empty())
        for (const Index column : columnAt_)
            treated.fieldOf.push_back(original_.fieldOf[column]);
    control.report("Setting up", -1);
    treated.matrix = std::make_shared<const Matrix>(std::move(matrix));
    carryRightSide(treated);
}

void TreatedSystem::exchangeRows(TaskControl& control) {
    rowAt_ = largestDiagonalOrder(*original_.matrix, control);
    if (rowAt_.empty())
        throw Unsuitable(Reason::structurallySingular);
    const auto moved = std::ranges::count_if(columnAt_, [&](Index row) { return rowAt_[row] != row; });
    symmetric_ = symmetric_ && moved == 0;
    notes_.emplace_back(moved > 0 ? Reason::rowsMoved : Reason::noRowsMoved, moved);
}

void TreatedSystem::scale(Matrix& matrix, TaskControl& control) {
    const Equilibration by = equilibrate(matrix, symmetric_, control);
    for (Index row = 0; row < matrix.rows; ++row)
        rowExponents_[rowAt_[row]] = by.rows[row];
    columnExponents_ = by.columns;
    for (Index row = 0; row < matrix.rows; ++row) {
        if (row % 16384 == 0)
            control.report("Scaling", -1);
        for (Index k = matrix.rowStart[row]; k < matrix.rowStart[row + 1]; ++k)
            if (const int exponent = by.rows[row] + by.columns[matrix.columns[k]])
                matrix.values[k] = std::ldexp(matrix.values[k], exponent);
    }
    const auto span = [](const std::vector<int>& exponents) {
        return std::ldexp(1.0, std::ranges::max(exponents) - std::ranges::min(exponents));
    };
    notes_.emplace_back(Reason::scaled, span(by.rows), span(by.columns));
}

void TreatedSystem::reorder(Matrix& matrix, TaskControl& control) {
    columnAt_ = reverseCuthillMcKee(matrix, symmetric_, control);
    if (original_.nearNullSpace.modes > 0)
        columnAt_ = withNodesTogether(columnAt_, original_.nearNullSpace.nodeStart);
    const std::vector<Index> rowsBefore = rowAt_;
    std::ranges::transform(columnAt_, rowAt_.begin(), [&](Index position) { return rowsBefore[position]; });
    const Index before = bandwidthOf(matrix);
    control.report("Reordering", -1);
    matrix = permute(matrix, columnAt_);
    notes_.emplace_back(Reason::reordered, before, bandwidthOf(matrix));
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

std::optional<Units> TreatedSystem::units(const Structure& given) const {
    if (original_.stencil || (given.isEven() && original_.fieldOf.empty()))
        return std::nullopt;
    Units units{findUnitBlocks(*original_.matrix, original_.rhs, original_.fieldOf, given.symmetric),
                system().matrix.get(), unknownFactors(),
                isOriginal() ? given.clusterOf : findStructure(*system().matrix, symmetric_).clusterOf};
    if (isOriginal())
        return units;
    const std::vector<Index> blockOf = units.blocks.blockOf;
    std::ranges::transform(columnAt_, units.blocks.blockOf.begin(), [&](Index column) { return blockOf[column]; });
    return units;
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
        const double restored = std::ldexp(value, columnExponents_[columnAt_[k]] + matrixExponent_ - rhsExponent_);
        zero = zero && value == 0;
        largest = std::max(largest, std::abs(restored));
        return restored;
    });
    return zero || std::isnormal(largest * std::numeric_limits<double>::epsilon());
}

void TreatedSystem::restoreResidual(std::vector<double>& r) const {
    for (const double factor = 1 / rhsNorm_; double& value : r)
        value *= factor;
    if (treated_)
        scatter(r, rowAt_, [&](std::size_t k, double value) { return weights_.empty() ? value : weights_[k] * value; });
}

void TreatedSystem::restoreInverse(std::vector<double>& diagonal) const {
    if (rowAt_ != columnAt_)
        diagonal.clear();
    if (treated_)
        scatter(diagonal, columnAt_, [&](std::size_t k, double value) {
            return std::ldexp(value, rowExponents_[rowAt_[k]] + columnExponents_[columnAt_[k]] + matrixExponent_);
        });
}

} // namespace residua
