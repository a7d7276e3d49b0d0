#include "kernels/sparse/structure.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/pairs.hpp"

#include <ranges>

namespace residua {
namespace {

using namespace pairs;

/// Sets of unknowns: each unknown's set, and their count.
using Sets = std::pair<std::vector<Index>, Index>;

std::vector<Index> clustersAmong(const Sets& tight, const RowSums& rows) {
    const auto& [setOf, sets] = tight;
    if (sets < 2)
        return {};
    std::vector<Index> numberOf(sets);
    for (const Index set : setOf)
        ++numberOf[set];
    if (std::ranges::count_if(numberOf, [](Index size) { return size > 1; }) < 2)
        return {};
    // One whose diagonal dominates in every row holds itself.
    std::vector<bool> mayFloat(sets);
    for (Index row = 0; row < std::ssize(setOf); ++row)
        if (numberOf[setOf[row]] > 1 && rows.mayFloat(row))
            mayFloat[setOf[row]] = true;
    Index clusters = 0;
    for (Index set = 0; set < sets; ++set)
        numberOf[set] = mayFloat[set] ? clusters++ : noCluster;
    std::vector<Index> clusterOf(setOf.size());
    std::ranges::transform(setOf, clusterOf.begin(), [&](Index set) { return numberOf[set]; });
    return clusterOf;
}

/// The connected parts of the matrix's graph. Each is a union of the `tight` sets.
Sets findParts(const Matrix& matrix, const Sets& tight) {
    const auto& [setOf, sets] = tight;
    DisjointSets coupled(sets);
    if (sets > 1)
        forEachRow(matrix, [&](Index row) {
            matrix.forEachInRow(row, [&](Index column, double) {
                if (setOf[column] != setOf[row])
                    coupled.join(setOf[row], setOf[column]);
            });
        });
    const auto [partOfSet, count] = std::move(coupled).numbered();
    std::vector<Index> partOf(count > 1 ? matrix.rows : 0);
    for (Index row = 0; row < std::ssize(partOf); ++row)
        partOf[row] = partOfSet[setOf[row]];
    return {std::move(partOf), count};
}

/// Those whose rows all sum to zero.
std::vector<std::vector<Index>> findFloatingParts(const Matrix& matrix, const RowSums& rows, const Sets& connected) {
    const Index count = connected.second;
    const auto partOf = [&](Index row) { return count > 1 ? connected.first[row] : 0; };
    std::vector<bool> held(count);
    for (Index row = 0; row < matrix.rows; ++row)
        if (!rows.sumsToZero(row))
            held[partOf(row)] = true;
    std::vector<Index> placeOf(count);
    Index floating = 0;
    for (Index part = 0; part < count; ++part)
        placeOf[part] = held[part] ? floating : floating++;
    std::vector<std::vector<Index>> parts(floating);
    for (Index row = 0; row < matrix.rows && floating > 0; ++row)
        if (const Index part = partOf(row); !held[part])
            parts[placeOf[part]].push_back(row);
    return parts;
}

/// The condition is bounded if the diagonal dominates all rows, or all columns, or the symmetric part.
bool mayTrap(const Matrix& matrix, const RowSums& rows, bool symmetric) {
    const auto isDiffusive = [&](Index row) {
        const double own = rows.diagonal[row], rest = rows.magnitude[row] - std::abs(own);
        return own != 0 && std::abs(rows.sum[row] - own + std::copysign(rest, own)) <= 1e-6 * rows.magnitude[row];
    };
    const auto others = matrix.rows - std::ranges::count_if(std::views::iota(0, matrix.rows), isDiffusive);
    if (others > matrix.rows / 10)
        return false;
    std::vector<double> columns(symmetric ? 0 : matrix.rows);
    for (Index row = 0; row < std::ssize(columns); ++row) {
        checkCancelAt(row);
        matrix.forEachInRow(row, [&](Index column, double value) { columns[column] += std::abs(value); });
    }
    constexpr double roundingOfText = 1e-5;
    double ofRows = 0, ofColumns = 0;
    Index gaining = 0;
    for (Index row = 0; row < matrix.rows; ++row)
        if (const double weight = rows.weight(row);
            weight > 1 + weak && isDiffusive(row)) { // else it only fixes a value
            const double ofColumn = symmetric ? weight : columns[row] / std::abs(rows.diagonal[row]);
            ofRows = std::max(ofRows, weight);
            ofColumns = std::max(ofColumns, ofColumn);
            gaining += (weight + ofColumn) / 2 > 2 + roundingOfText ? 1 : 0;
        }
    // Obtuse elements give some rows couplings of both signs, and a few beside the boundary a gain that means nothing.
    return std::min(ofRows, ofColumns) > 2 - weak && gaining > others;
}

struct Extremes {
    double largest = 0, leastDiagonal = HUGE_VAL;

    Extremes& operator+=(const Extremes& other) {
        largest = std::max(largest, other.largest);
        leastDiagonal = std::min(leastDiagonal, other.leastDiagonal);
        return *this;
    }
};

} // namespace

RowSums::RowSums(const Matrix& matrix) {
    for (UnsetVector<double>* each : {&diagonal, &sum, &magnitude})
        growTo(*each, matrix.rows);
    const auto sumRow = [&](Index row) {
        double total = 0, size = 0, largest = 0, own = 0;
        matrix.forEachInRow(row, [&](Index column, double value) {
            total += value;
            size += std::abs(value);
            largest = std::max(largest, std::abs(value));
            own = column == row ? value : own;
        });
        diagonal[row] = own;
        magnitude[row] = size;
        sum[row] = total;
        return Extremes{largest, std::abs(own)};
    };
    const std::int64_t each = matrix.isDense() ? 16 : host::chunkItems;
    const auto sumChunk = [&](std::int64_t chunk) {
        Extremes found;
        for (auto row = chunk * each; row < std::min<std::int64_t>(matrix.rows, (chunk + 1) * each); ++row)
            found += sumRow(static_cast<Index>(row));
        return found;
    };
    host::reduceChunks(
        host::Chunks{divideUp(matrix.rows, each), matrix.storedEntries(), sumChunk},
        [&](const Extremes& all) { spread = all.leastDiagonal > 0 ? all.largest / all.leastDiagonal : HUGE_VAL; });
}

Structure findStructure(const Matrix& matrix, bool symmetric) {
    const RowSums rows(matrix);
    // In a dense matrix every coupling is weak, and says nothing unless some entries dwarf others.
    const bool searched = !matrix.isDense() || rows.spread > evenSpread;
    const Sets tight =
        searched ? joinPairs(matrix, rows, symmetric, [](Pair pair) { return std::abs(pair.product()) > weak; })
                 : DisjointSets(matrix.rows).numbered();
    Sets parts = findParts(matrix, tight);
    return {symmetric,
            rows.spread,
            clustersAmong(tight, rows),
            findFloatingParts(matrix, rows, parts),
            mayTrap(matrix, rows, symmetric),
            std::move(parts.first)};
}

} // namespace residua
