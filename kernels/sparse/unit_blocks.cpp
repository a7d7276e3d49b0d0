#include "kernels/sparse/unit_blocks.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/disjoint_sets.hpp"

#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace residua {
namespace {

/// Entries within this factor of each other are of one scale.
constexpr double alike = 32;
/// Below this share of the diagonal a coupling is weak.
constexpr double weak = 1e-4;

/// Numbers the sets from 0, and returns each item's number and their count.
std::pair<std::vector<Index>, Index> numbered(DisjointSets sets) {
    std::vector<Index> labels = std::move(sets).labels();
    Index count = 0;
    for (Index item = 0; item < std::ssize(labels); ++item)
        labels[item] = labels[item] == item ? count++ : labels[labels[item]];
    return {std::move(labels), count};
}

/// Shares the rows out among the threads, as body(first, end).
template <class Body>
auto chunksOfRows(const Matrix& matrix, Body body) {
    const std::int64_t each = matrix.isDense() ? 16 : host::chunkItems;
    return host::Chunks{divideUp(matrix.rows, each), matrix.storedEntries(),
                        [=, rows = matrix.rows](std::int64_t chunk) {
                            return body(static_cast<Index>(chunk * each),
                                        static_cast<Index>(std::min<std::int64_t>(rows, (chunk + 1) * each)));
                        }};
}

template <class Body>
void forEachRow(const Matrix& matrix, const Body& body) {
    const auto ofChunk = [&](Index first, Index end) {
        for (Index row = first; row < end; ++row)
            body(row);
    };
    host::reduceChunks(chunksOfRows(matrix, ofChunk), NoFinish{});
}

std::vector<double> diagonalMagnitudes(const Matrix& matrix) {
    std::vector<double> diagonal(matrix.rows);
    forEachRow(matrix, [&](Index row) { diagonal[row] = std::abs(matrix.at(row, row)); });
    return diagonal;
}

/// Joins the unknowns i and j for which binds(i, j, |a[i][j]|, |a[j][i]|), either way round, and numbers the sets.
/// A few pairs from each row join most of them, and only the rest need all theirs (Sutton, Ben-Nun and Barak, 2018).
template <class Binds>
std::pair<std::vector<Index>, Index> joinPairs(const Matrix& matrix, bool symmetric, const Binds& binds) {
    DisjointSets sets(matrix.rows);
    const auto joinRow = [&](Index row, Index most) {
        for (std::int64_t begin = matrix.rowBegin(row), k = begin; k < matrix.rowBegin(row + 1) && most > 0; ++k) {
            const Index column = matrix.isDense() ? static_cast<Index>(k - begin) : matrix.columns[k];
            const double entry = std::abs(matrix.values[k]);
            if (column != row && binds(row, column, entry, symmetric ? entry : std::abs(matrix.at(column, row)))) {
                sets.join(row, column);
                --most;
            }
        }
    };
    forEachRow(matrix, [&](Index row) { joinRow(row, 2); });
    forEachRow(matrix, [&](Index row) {
        if (!sets.areJoined(row, matrix.rows / 2))
            joinRow(row, matrix.cols);
    });
    return numbered(std::move(sets));
}

std::pair<std::vector<Index>, Index> joinAlike(const Matrix& matrix, const std::vector<double>& diagonal,
                                               bool symmetric) {
    // An entry far below the diagonal may be the rounding of a zero, and tells nothing.
    const auto suits = [&](Index row, double entry, double otherDiagonal) {
        return entry > diagonal[row] / (alike * alike) && std::max(entry, otherDiagonal) < alike * diagonal[row];
    };
    return joinPairs(matrix, symmetric, [&](Index i, Index j, double entry, double mirror) {
        return suits(i, entry, diagonal[j]) && suits(j, mirror, diagonal[i]);
    });
}

/// How strongly one block's unknowns enter the rows of another, over those rows' leading entries.
struct Coupling {
    Index into, from;
    double strength;
    bool sameUnit; ///< by the look of that entry
};

/// A row's diagonal entry, or else its largest.
Matrix::Entry leadOf(const Matrix& matrix, Index row, double diagonal) {
    Matrix::Entry lead{row, row, diagonal};
    if (diagonal == 0)
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (std::abs(value) > lead.value)
                lead = {row, column, std::abs(value)};
        });
    return lead;
}

/// Whether an entry weighs in its row as one for an unknown of the row's own unit would. `room` is what the row's own
/// block leaves of its leading entry: an unknown of the same unit makes up for that, and no more.
bool looksLikeSameUnit(const Matrix& matrix, const std::vector<double>& diagonal, Matrix::Entry entry, double lead,
                       double room) {
    const double size = std::abs(entry.value);
    if (size < lead / alike || size > std::min(4 * lead, alike * room))
        return false;
    // A change of unit can make a jump of a coefficient look so too, but then the entry is unlike its mirror, or
    // the row has no neighbour of its own kind.
    const double mirror = std::abs(matrix.at(entry.column, entry.row));
    const bool jumps = mirror > 0 && diagonal[entry.row] > 0 && mirror < weak * diagonal[entry.column];
    return !jumps || (mirror < alike * size && size < alike * mirror && room != lead);
}

/// The strongest for each pair of blocks.
std::vector<Coupling> findCouplings(const Matrix& matrix, const std::vector<double>& diagonal,
                                    const std::vector<Index>& blockOf) {
    std::vector<Coupling> couplings;
    const auto samePair = [](const Coupling& a, const Coupling& b) { return a.into == b.into && a.from == b.from; };
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        const Matrix::Entry lead = leadOf(matrix, row, diagonal[row]);
        double own = 0;
        matrix.forEachInRow(row,
                            [&](Index column, double value) { own += blockOf[column] == blockOf[row] ? value : 0; });
        const double room = diagonal[row] > 0 ? std::abs(own) : lead.value;
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (blockOf[lead.column] == blockOf[column])
                return;
            const Coupling found{blockOf[lead.column], blockOf[column], std::abs(value) / lead.value,
                                 looksLikeSameUnit(matrix, diagonal, {row, column, value}, lead.value, room)};
            if (couplings.empty() || !samePair(couplings.back(), found))
                couplings.push_back(found);
            else if (found.strength > couplings.back().strength)
                couplings.back() = found;
        });
    }
    std::ranges::sort(couplings, {}, [](const Coupling& c) { return std::tuple(c.into, c.from, -c.strength); });
    couplings.erase(std::ranges::unique(couplings, samePair).begin(), couplings.end());
    return couplings;
}

/// Of magnitudes.
struct Range {
    double least = std::numeric_limits<double>::infinity(), largest = 0;
    Range& operator+=(const Range& other) {
        least = std::min(least, other.least);
        largest = std::max(largest, other.largest);
        return *this;
    }
};

Range rangeOfEntries(const Matrix& matrix, Index first, Index end) {
    double least = std::numeric_limits<double>::infinity(), largest = 0;
    const std::int64_t last = matrix.rowBegin(end);
#pragma omp simd reduction(min : least) reduction(max : largest)
    for (std::int64_t k = matrix.rowBegin(first); k < last; ++k) {
        least = std::min(least, std::abs(matrix.values[k]));
        largest = std::max(largest, std::abs(matrix.values[k]));
    }
    return {least, largest};
}

template <class Body>
Range rangeOverRows(const Matrix& matrix, const Body& ofRows) {
    Range all;
    host::reduceChunks(chunksOfRows(matrix, ofRows), [&](const Range& total) { all = total; });
    return all;
}

/// The blocks of a matrix, how they are coupled, and their groups.
struct BlockGraph {
    BlockGraph(const Matrix& matrix, bool symmetric) : diagonal(diagonalMagnitudes(matrix)) {
        Index blocks = 0;
        std::tie(blockOf, blocks) = joinAlike(matrix, diagonal, symmetric);
        couplings = findCouplings(matrix, diagonal, blockOf);
        DisjointSets sameUnit(blocks);
        for (const Coupling& coupling : couplings)
            if (coupling.sameUnit)
                sameUnit.join(coupling.into, coupling.from);
        std::tie(groupOf, groups) = numbered(std::move(sameUnit));
    }

    std::vector<double> diagonal; ///< its magnitudes
    std::vector<Index> blockOf, groupOf;
    std::vector<Coupling> couplings;
    Index groups = 0;
};

} // namespace

double scaleSpread(const Matrix& matrix) {
    const auto [leastDiagonal, largest] = rangeOverRows(matrix, [&](Index first, Index end) {
        Range found{.largest = rangeOfEntries(matrix, first, end).largest};
        for (Index row = first; row < end; ++row)
            found.least = std::min(found.least, std::abs(matrix.at(row, row)));
        return found;
    });
    return leastDiagonal > 0 ? largest / leastDiagonal : std::numeric_limits<double>::infinity();
}

UnitBlocks findUnitBlocks(const Matrix& matrix, std::span<const double> rhs, bool symmetric) {
    auto [diagonal, blockOf, groupOf, couplings, groups] = BlockGraph(matrix, symmetric);
    UnitBlocks found{std::move(blockOf), {}, std::vector<bool>(groups)};
    for (const Index group : groupOf)
        found.blocks.push_back({.group = group});
    for (const Coupling& coupling : couplings)
        if (groupOf[coupling.from] != groupOf[coupling.into])
            found.driven[groupOf[coupling.into]] = true;
    for (Index row = 0; row < matrix.rows; ++row) {
        UnitBlocks::Block& block = found.blocks[found.blockOf[row]];
        ++block.size;
        if (rhs[row] != 0 || diagonal[row] == 0)
            found.driven[block.group] = true;
    }
    return found;
}

std::vector<Index> findClusters(const Matrix& matrix, bool symmetric) {
    const Range entries =
        rangeOverRows(matrix, [&](Index first, Index end) { return rangeOfEntries(matrix, first, end); });
    if (entries.least > std::sqrt(weak) * entries.largest)
        return {};
    const std::vector<double> diagonal = diagonalMagnitudes(matrix);
    auto [clusterOf, sets] = joinPairs(matrix, symmetric, [&](Index i, Index j, double entry, double mirror) {
        return diagonal[i] > 0 && diagonal[j] > 0 && entry / diagonal[i] * (mirror / diagonal[j]) > weak;
    });
    std::vector<Index> numberOf(sets);
    for (const Index set : clusterOf)
        ++numberOf[set];
    Index clusters = 0;
    for (Index& size : numberOf)
        size = size > 1 ? clusters++ : noCluster;
    if (clusters < 2)
        return {};
    for (Index& set : clusterOf)
        set = numberOf[set];
    return std::move(clusterOf);
}

/// Osborne's balancing (1960) in the maximum norm, of the graph of the groups.
std::vector<int> unitExponents(const Matrix& matrix) {
    constexpr int mostSweeps = 40, none = std::numeric_limits<int>::min();
    const BlockGraph graph(matrix, false);
    struct Link {
        Index other;
        int exponent;
        bool incoming;
    };
    std::vector<std::vector<Link>> links(graph.groups);
    for (const Coupling& coupling : graph.couplings)
        if (const Index into = graph.groupOf[coupling.into], from = graph.groupOf[coupling.from];
            into != from && std::isnormal(coupling.strength)) {
            links[into].push_back({from, std::ilogb(coupling.strength), true});
            links[from].push_back({into, std::ilogb(coupling.strength), false});
        }

    std::vector<int> ofGroup(graph.groups);
    bool changed = true;
    for (int sweep = 0; sweep < mostSweeps && std::exchange(changed, false); ++sweep)
        for (Index group = 0; group < graph.groups; ++group) {
            int in = none, out = none;
            for (const Link& link : links[group]) {
                const int gap = ofGroup[link.other] - ofGroup[group];
                int& strongest = link.incoming ? in : out;
                strongest = std::max(strongest, link.exponent + (link.incoming ? gap : -gap));
            }
            // A group that is coupled one way only is brought to weigh as much as the diagonal.
            const int step = in != none && out != none ? (in - out) / 2 : in != none ? in : out != none ? -out : 0;
            ofGroup[group] += step;
            changed = changed || step != 0;
        }
    std::vector<int> exponents(matrix.rows);
    std::ranges::transform(graph.blockOf, exponents.begin(),
                           [&](Index block) { return ofGroup[graph.groupOf[block]]; });
    return exponents;
}

} // namespace residua
