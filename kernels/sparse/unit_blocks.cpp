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

std::vector<double> diagonalOf(const Matrix& matrix) {
    std::vector<double> diagonal(matrix.rows);
    forEachRow(matrix, [&](Index row) { diagonal[row] = matrix.at(row, row); });
    return diagonal;
}

/// The four entries in the rows and columns of two unknowns, the first one's row first.
struct Pair {
    double own, entry, mirror, other;

    double strength() const { return std::abs(entry / own); }
    Pair reversed() const { return {other, mirror, entry, own}; }
    /// How tightly they are coupled, in any units.
    double product() const { return entry / own * (mirror / other); }
    bool isLikeMirror() const {
        return std::abs(mirror) < alike * std::abs(entry) && std::abs(entry) < alike * std::abs(mirror);
    }
    /// As between a velocity and a pressure, which are of two kinds however alike their entries are. A flow makes the
    /// product negative too, but not the entries exact opposites.
    bool isConstraint() const {
        return own == 0 || other == 0 ||
               (product() < 0 && ((own < 0) != (other < 0) || std::abs(entry + mirror) < 1e-6 * std::abs(entry)));
    }
};

/// Joins the unknowns whose Pair binds, which it must either way round, and numbers the sets.
/// A few pairs from each row join most of them, and only the rest need all theirs (Sutton, Ben-Nun and Barak, 2018).
template <class Binds>
std::pair<std::vector<Index>, Index> joinPairs(const Matrix& matrix, const std::vector<double>& diagonal,
                                               bool symmetric, const Binds& binds) {
    DisjointSets sets(matrix.rows);
    const auto joinRow = [&](Index row, Index most) {
        for (std::int64_t begin = matrix.rowBegin(row), k = begin; k < matrix.rowBegin(row + 1) && most > 0; ++k) {
            const Index column = matrix.isDense() ? static_cast<Index>(k - begin) : matrix.columns[k];
            if (column == row || diagonal[row] == 0)
                continue;
            const double entry = matrix.values[k];
            const Pair pair{diagonal[row], entry, symmetric ? entry : matrix.at(column, row), diagonal[column]};
            if (!pair.isConstraint() && binds(pair)) {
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

bool areAlike(Pair pair) {
    // An entry far below the diagonal may be the rounding of a zero, and tells nothing.
    const auto suits = [](Pair side) {
        return side.strength() > 1 / (alike * alike) && side.strength() < alike &&
               std::abs(side.other) < alike * std::abs(side.own);
    };
    return suits(pair) && suits(pair.reversed());
}

/// How strongly one block's unknowns enter the rows of another, over those rows' leading entries.
struct Coupling {
    Index into, from;
    double strength;
    bool sameUnit; ///< by the look of that entry
};

/// A row's diagonal entry, or else its largest.
Matrix::Entry leadOf(const Matrix& matrix, Index row, double diagonal) {
    Matrix::Entry lead{row, row, std::abs(diagonal)};
    if (diagonal == 0)
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (std::abs(value) > lead.value)
                lead = {row, column, std::abs(value)};
        });
    return lead;
}

/// For each row, the sum of its entries' magnitudes over its diagonal's; 2 where the diagonal just balances the rest.
std::vector<double> rowWeights(const Matrix& matrix, const std::vector<double>& diagonal) {
    std::vector<double> weights(matrix.rows);
    forEachRow(matrix, [&](Index row) {
        matrix.forEachInRow(row, [&](Index, double value) { weights[row] += std::abs(value); });
        weights[row] /= std::abs(diagonal[row]);
    });
    return weights;
}

/// What surrounds a Pair.
struct Surroundings {
    double ofOwnBlock;          ///< the sum of the first row's entries within its block
    double weight, otherWeight; ///< from rowWeights()
    bool isEven;                ///< the whole matrix is well scaled
};

/// Whether an entry weighs in its row as one for an unknown of the row's own unit would.
bool looksLikeSameUnit(Pair pair, Surroundings around) {
    constexpr double faint = weak / 100, dominant = 1.5;
    const double strength = pair.strength(), back = pair.reversed().strength();
    // Through rows with a dominant diagonal a solution dies away, and their couplings may be far weaker; so may
    // those of a matrix that is well scaled as it stands.
    const bool diesAway = around.weight < dominant && (around.otherWeight < dominant || pair.product() > faint);
    if (pair.isLikeMirror() && (around.isEven || diesAway) && std::min(strength, back) > faint && back < 4)
        return true;
    // Elsewhere an unknown of the same unit makes up for what the row's own block leaves of the diagonal, and no more.
    if (strength < 1 / alike || strength > std::min(4.0, alike * std::abs(around.ofOwnBlock / pair.own)))
        return false;
    // A change of unit can make a jump of a coefficient look so too, but then the entry is unlike its mirror, or the
    // row has no neighbour of its own kind.
    const bool jumps = pair.mirror != 0 && back < weak;
    return !jumps || (pair.isLikeMirror() && around.ofOwnBlock != pair.own);
}

/// The strongest for each pair of blocks.
std::vector<Coupling> findCouplings(const Matrix& matrix, const std::vector<double>& diagonal,
                                    const std::vector<Index>& blockOf) {
    const bool isEven = scaleSpread(matrix) <= evenSpread;
    const std::vector<double> weights = rowWeights(matrix, diagonal);
    std::vector<Coupling> couplings;
    const auto samePair = [](const Coupling& a, const Coupling& b) { return a.into == b.into && a.from == b.from; };
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        const Matrix::Entry lead = leadOf(matrix, row, diagonal[row]);
        double own = 0;
        matrix.forEachInRow(row,
                            [&](Index column, double value) { own += blockOf[column] == blockOf[row] ? value : 0; });
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (blockOf[lead.column] == blockOf[column])
                return;
            Coupling found{blockOf[lead.column], blockOf[column], std::abs(value) / lead.value, false};
            if (diagonal[row] == 0) // what one constraint adds up has one unit
                found.sameUnit = diagonal[lead.column] != 0 && diagonal[column] != 0 && found.strength > 1 / alike;
            else if (diagonal[column] != 0)
                if (const Pair pair{diagonal[row], value, matrix.at(column, row), diagonal[column]};
                    !pair.isConstraint())
                    found.sameUnit = looksLikeSameUnit(pair, {own, weights[row], weights[column], isEven});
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

/// The blocks of a matrix, how they are coupled, and their groups.
struct BlockGraph {
    BlockGraph(const Matrix& matrix, bool symmetric) : diagonal(diagonalOf(matrix)) {
        Index blocks = 0;
        std::tie(blockOf, blocks) = joinPairs(matrix, diagonal, symmetric, areAlike);
        couplings = findCouplings(matrix, diagonal, blockOf);
        DisjointSets sameUnit(blocks);
        for (const Coupling& coupling : couplings)
            if (coupling.sameUnit)
                sameUnit.join(coupling.into, coupling.from);
        std::tie(groupOf, groups) = numbered(std::move(sameUnit));
    }

    std::vector<double> diagonal;
    std::vector<Index> blockOf, groupOf;
    std::vector<Coupling> couplings;
    Index groups = 0;
};

} // namespace

double scaleSpread(const Matrix& matrix) {
    struct Extremes {
        double largest = 0, leastDiagonal = std::numeric_limits<double>::infinity();
        Extremes& operator+=(const Extremes& other) {
            largest = std::max(largest, other.largest);
            leastDiagonal = std::min(leastDiagonal, other.leastDiagonal);
            return *this;
        }
    };
    const auto ofRows = [&](Index first, Index end) {
        double largest = 0;
        const std::int64_t last = matrix.rowBegin(end);
#pragma omp simd reduction(max : largest)
        for (std::int64_t k = matrix.rowBegin(first); k < last; ++k)
            largest = std::max(largest, std::abs(matrix.values[k]));
        Extremes found{largest};
        for (Index row = first; row < end; ++row)
            found.leastDiagonal = std::min(found.leastDiagonal, std::abs(matrix.at(row, row)));
        return found;
    };
    Extremes all;
    host::reduceChunks(chunksOfRows(matrix, ofRows), [&](const Extremes& total) { all = total; });
    return all.leastDiagonal > 0 ? all.largest / all.leastDiagonal : std::numeric_limits<double>::infinity();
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
        block.isMultiplier = diagonal[row] == 0;
        if (rhs[row] != 0 || diagonal[row] == 0)
            found.driven[block.group] = true;
    }
    return found;
}

std::vector<Index> findClusters(const Matrix& matrix, bool symmetric) {
    const std::vector<double> diagonal = diagonalOf(matrix);
    auto [clusterOf, sets] =
        joinPairs(matrix, diagonal, symmetric, [](Pair pair) { return std::abs(pair.product()) > weak; });
    std::vector<Index> numberOf(sets);
    for (const Index set : clusterOf)
        ++numberOf[set];
    if (std::ranges::count_if(numberOf, [](Index size) { return size > 1; }) < 2)
        return {};
    // One whose diagonal dominates in every row holds itself.
    std::vector<bool> mayFloat(sets);
    for (Index row = 0; const double weight : rowWeights(matrix, diagonal))
        if (const Index set = clusterOf[row++]; numberOf[set] > 1 && weight > 1.99)
            mayFloat[set] = true;
    Index clusters = 0;
    for (Index set = 0; set < sets; ++set)
        numberOf[set] = mayFloat[set] ? clusters++ : noCluster;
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
