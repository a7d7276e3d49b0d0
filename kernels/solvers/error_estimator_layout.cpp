// Lays out an ErrorEstimator's blocks and clusters on its executor.

#include "kernels/solvers/error_estimator.hpp"

#include "kernels/exec/atomics.cuh"
#include "kernels/sparse/pairs.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <utility>

namespace residua {
namespace {

template <class T>
std::vector<T> largeVector(std::size_t size) {
    std::vector<T> zeros;
    growTo(zeros, size);
    return zeros;
}

/// Unknowns laid out set by set, in pieces that one thread sums.
struct Pieces {
    std::vector<Index> start, setOf; ///< of each piece
    std::vector<Index> placeOf;      ///< for each unknown that is in a set

    /// An unknown whose set is negative is in none.
    explicit Pieces(const std::vector<Index>& setOfUnknown) : placeOf(largeVector<Index>(setOfUnknown.size())) {
        constexpr Index longest = 64;
        std::vector<Index> next(std::ranges::max(setOfUnknown) + 1);
        for (const Index set : setOfUnknown)
            if (set >= 0)
                ++next[set];
        Index placed = 0;
        for (Index set = 0; set < std::ssize(next); ++set) {
            for (Index offset = 0; offset < next[set]; offset += longest) {
                start.push_back(placed + offset);
                setOf.push_back(set);
            }
            placed += std::exchange(next[set], placed);
        }
        start.push_back(placed);
        for (std::size_t unknown = 0; unknown < placeOf.size(); ++unknown)
            if (setOfUnknown[unknown] >= 0)
                placeOf[unknown] = next[setOfUnknown[unknown]]++;
    }
};

/// For each unknown, the first row in which its entry is largest beside that row's others: that share in the upper
/// half, and the row's complement in the lower. Zero for an empty column.
std::vector<unsigned long long> weightiestRows(const Matrix& matrix) {
    std::vector<unsigned long long> best = largeVector<unsigned long long>(matrix.rows);
    pairs::forEachRow(matrix, [&](Index row) {
        double largest = 0;
        matrix.forEachInRow(row, [&](Index, double value) { largest = std::max(largest, std::abs(value)); });
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (value != 0)
                raiseTo(&best[column], (std::bit_cast<std::uint64_t>(std::abs(value) / largest) >> 30 << 32) |
                                           ~static_cast<std::uint32_t>(row));
        });
    });
    return best;
}

} // namespace

ErrorEstimator::ErrorEstimator(const Operator<double>& a, const Units* units, const Buffer<Index>& order,
                               bool startsFromZero)
    : a_(a), blocks_{{.size = a.rows()}}, driven_{true}, total_(a.executor(), 1), hasFallen_(startsFromZero) {
    if (units == nullptr)
        return;
    std::vector<Index> positionOf = largeVector<Index>(a.rows());
    std::iota(positionOf.begin(), positionOf.end(), 0);
    for (Index position = 0; const Index unknown : order.download())
        positionOf[unknown] = position++;
    placeBlocks(*units, positionOf);
    if (!units->clusterOf.empty())
        placeClusters(*units, positionOf);
}

void ErrorEstimator::placeBlocks(const Units& units, const std::vector<Index>& positionOf) {
    blocks_ = units.blocks.blocks;
    driven_ = units.blocks.driven;
    const Matrix& matrix = *units.matrix;
    const Index placed = matrix.rows;
    const Pieces pieces(units.blocks.blockOf);
    blockOfPiece_ = pieces.setOf;
    const std::vector<unsigned long long> weightiest = weightiestRows(matrix);
    UnsetVector<Member> members;
    growTo(members, placed);
    pairs::forEachRow(matrix, [&](Index unknown) {
        const bool isEmpty = weightiest[unknown] == 0;
        const Index row = isEmpty ? unknown : static_cast<Index>(~static_cast<std::uint32_t>(weightiest[unknown]));
        members[pieces.placeOf[unknown]] = {
            positionOf[unknown], positionOf[row], units.factors.empty() ? 1 : units.factors[unknown],
            isEmpty ? DBL_MAX : std::abs(matrix.at(row, unknown)), std::abs(matrix.at(unknown, unknown))};
    });

    Executor& exec = a_.executor();
    members_ = Buffer<Member>(exec, members);
    pieceStart_ = Buffer<Index>(exec, pieces.start);
    pieceSums_ = Buffer<Sketch>(exec, blockOfPiece_.size());
    pieceFloors_ = Buffer<double>::zeros(exec, blockOfPiece_.size());
    floors_ = Buffer<double>(exec, placed);
    ofFloors_ = Buffer<double>::zeros(exec, placed);
    magnitudes_ = Buffer<double>(exec, placed);
    totalShares_ = Buffer<Shares>(exec, 1);
}

void ErrorEstimator::placeClusters(const Units& units, const std::vector<Index>& positionOf) {
    const Matrix& matrix = *units.matrix;
    const Index n = matrix.rows;
    const std::vector<Index>& clusterOf = units.clusterOf;
    const auto forEachOutwards = [&](Index row, const auto& use) {
        if (clusterOf[row] != noCluster)
            matrix.forEachInRow(row, [&](Index column, double value) {
                if (clusterOf[column] != clusterOf[row])
                    use(column, value);
            });
    };
    std::vector<Index> start = largeVector<Index>(n + 1);
    pairs::forEachRow(matrix,
                      [&](Index row) { forEachOutwards(row, [&](Index, double) { ++start[positionOf[row] + 1]; }); });
    std::partial_sum(start.begin(), start.end(), start.begin());

    const Pieces pieces(clusterOf);
    auto columns = largeVector<Index>(start.back()), positions = largeVector<Index>(pieces.start.back());
    auto values = largeVector<double>(columns.size());
    std::vector<std::uint8_t> isNegative(positions.size());
    pairs::forEachRow(matrix, [&](Index row) {
        Index next = start[positionOf[row]];
        forEachOutwards(row, [&](Index column, double value) {
            columns[next] = positionOf[column];
            values[next++] = std::abs(value);
        });
        if (clusterOf[row] != noCluster) {
            positions[pieces.placeOf[row]] = positionOf[row];
            isNegative[pieces.placeOf[row]] = matrix.at(row, row) < 0 ? 1 : 0;
        }
    });

    Executor& exec = a_.executor();
    outwards_ = {n, n, {exec, start}, {exec, columns}, {exec, values}};
    rowShares_ = Buffer<RowShares>(exec, n);
    clusters_ = {
        pieces.setOf, {exec, pieces.start}, {exec, positions}, {exec, isNegative}, {exec, pieces.setOf.size()}};
}

} // namespace residua
