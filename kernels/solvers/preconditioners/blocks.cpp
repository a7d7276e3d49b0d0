#include "kernels/solvers/preconditioners/blocks.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/sparse/couplings.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

BlockSplit splitInTwo(const LinearSystem& system) {
    const Matrix& matrix = *system.matrix;
    std::vector<double> diagonal(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row)
        diagonal[row] = matrix.at(row, row);
    const auto count = [&](auto test) { return std::ranges::count_if(diagonal, test); };
    const double sign = count([](double d) { return d < 0; }) > count([](double d) { return d > 0; }) ? -1 : 1;

    std::vector<Index> votes(system.fieldOf.empty() ? 0 : std::ranges::max(system.fieldOf) + 1);
    for (std::size_t row = 0; row < system.fieldOf.size(); ++row)
        votes[system.fieldOf[row]] += sign * diagonal[row] > 0 ? -1 : 1;
    if (!votes.empty() && std::ranges::max(votes) <= 0)
        votes.back() = 1;
    BlockSplit split;
    for (Index row = 0; row < matrix.rows; ++row)
        split[diagonal[row] == 0 || (!votes.empty() && votes[system.fieldOf[row]] > 0) ? 1 : 0].push_back(row);
    return split;
}

std::array<std::array<Matrix, 2>, 2> takeBlocks(const Matrix& matrix, const BlockSplit& split) {
    std::vector<Index> placeOf(matrix.rows); // the complement of the place, in the second part
    for (const int part : {0, 1})
        for (Index place = 0; const Index unknown : split[part])
            placeOf[unknown] = part == 0 ? place++ : ~place++;
    std::array<std::array<Matrix, 2>, 2> blocks;
    blocks[0][0].columns.reserve(matrix.storedEntries());
    blocks[0][0].values.reserve(matrix.storedEntries());
    for (const int part : {0, 1}) {
        for (const Index row : split[part]) {
            checkCancelAt(row);
            matrix.forEachInRow(row, [&](Index column, double value) {
                const Index place = placeOf[column];
                Matrix& block = blocks[part][place < 0 ? 1 : 0];
                block.columns.push_back(place < 0 ? ~place : place);
                block.values.push_back(value);
            });
            for (Matrix& block : blocks[part])
                block.rowStart.push_back(static_cast<Index>(block.columns.size()));
        }
        for (const int other : {0, 1}) {
            blocks[part][other].rows = static_cast<Index>(split[part].size());
            blocks[part][other].cols = static_cast<Index>(split[other].size());
        }
    }
    return blocks;
}

bool canAugment(const std::array<std::array<Matrix, 2>, 2>& blocks) {
    const Matrix& lower = blocks[1][0];
    double entries = 0;
    for (const Index constraint : blocks[0][1].columns)
        entries += lower.rowStart[constraint + 1] - lower.rowStart[constraint];
    return entries <= 2.0 * static_cast<double>(blocks[0][0].storedEntries()) &&
           std::ranges::all_of(blocks[1][1].values, [](double value) { return value == 0; });
}

std::vector<Matrix::Entry> augmentation(const std::array<std::array<Matrix, 2>, 2>& blocks,
                                        std::span<const double> stiffness) {
    const Matrix &upper = blocks[0][1], &lower = blocks[1][0];
    std::vector<double> weights(lower.rows);
    for (Index row = 0; row < upper.rows; ++row)
        upper.forEachInRow(row, [&](Index constraint, double value) {
            weights[constraint] += value * lower.at(constraint, row) / stiffness[row];
        });
    std::vector<Matrix::Entry> entries;
    for (Index row = 0; row < upper.rows; ++row)
        upper.forEachInRow(row, [&](Index constraint, double value) {
            if (std::isnormal(weights[constraint]))
                lower.forEachInRow(constraint, [&](Index column, double other) {
                    entries.push_back({row, column, value / weights[constraint] * other});
                });
        });
    return entries;
}

NearNullSpace restrictModes(const NearNullSpace& space, const std::vector<Index>& unknowns) {
    const auto at = [&](Index unknown, int mode) { return space.values[std::int64_t{unknown} * space.modes + mode]; };
    std::vector<int> kept;
    for (int mode = 0; mode < space.modes; ++mode)
        if (std::ranges::any_of(unknowns, [&](Index unknown) { return at(unknown, mode) != 0; }))
            kept.push_back(mode);
    if (kept.empty())
        return {};
    NearNullSpace part{static_cast<int>(kept.size()), {}, {}};
    auto nextNode = space.nodeStart.begin();
    for (Index place = 0; const Index unknown : unknowns) {
        if (*nextNode <= unknown)
            part.nodeStart.push_back(place);
        while (*nextNode <= unknown)
            ++nextNode;
        ++place;
        for (const int mode : kept)
            part.values.push_back(at(unknown, mode));
    }
    part.nodeStart.push_back(static_cast<Index>(unknowns.size()));
    return part;
}

bool looksSymmetric(const Matrix& matrix) {
    return shareOfRows(matrix, [&](Index row) {
               double skew = 0, magnitude = 0;
               matrix.forEachInRow(row, [&](Index column, double value) {
                   skew += std::abs(value - matrix.at(column, row));
                   magnitude += std::abs(value);
               });
               return skew > 1e-10 * magnitude;
           }) == 0;
}

bool looksLikeDiffusion(const Matrix& matrix, const NearNullSpace& space, double share) {
    return shareOfRows(matrix, [&](Index row) {
               double sum = 0, magnitude = 0;
               matrix.forEachInRow(row, [&](Index column, double value) {
                   const double term = value * (space.modes == 1 ? space.values[column] : 1);
                   sum += term;
                   magnitude += std::abs(term);
               });
               return std::abs(sum) < share * magnitude;
           }) > 0.25;
}

bool hasEvenCouplings(const Matrix& matrix) {
    double softest = HUGE_VAL, stiffest = 0; // but for rows that fix a value
    const auto isUneven = [&](Index row) {
        const Couplings of(matrix, row);
        if (of.magnitude > 0.5) {
            softest = std::min(softest, std::abs(matrix.at(row, row)));
            stiffest = std::max(stiffest, std::abs(matrix.at(row, row)));
        }
        return (of.count > 2 && of.first + of.second > 0.85 * of.magnitude) || of.wrong > 0.2 ||
               !hasEqualNeighbours(matrix, row);
    };
    // In the plane, anisotropy across the grid shows only so. Here and there an obtuse triangle does too.
    const auto isSkewed = [&](Index row) {
        const Couplings of(matrix, row);
        return of.count <= 8 && of.wrong > 0.04;
    };
    return !matrix.isDense() && shareOfRows(matrix, isUneven) < 0.05 && stiffest < 300 * softest &&
           shareOfRows(matrix, isSkewed) < 0.3;
}

} // namespace residua
