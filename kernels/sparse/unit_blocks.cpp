#include "kernels/sparse/unit_blocks.hpp"

#include "kernels/sparse/pairs.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

namespace residua {
namespace {

using namespace pairs;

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

/// What surrounds a Pair.
struct Surroundings {
    double ofOwnBlock;          ///< the sum of the first row's entries within its block
    double weight, otherWeight; ///< from RowSums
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

bool samePair(const Coupling& a, const Coupling& b) {
    return a.into == b.into && a.from == b.from;
}

/// Keeps the strongest for each pair of blocks.
void keepStrongest(std::vector<Coupling>& couplings) {
    std::ranges::sort(couplings, {},
                      [](const Coupling& c) { return std::tuple(c.into, c.from, -c.strength, c.sameUnit); });
    couplings.erase(std::ranges::unique(couplings, samePair).begin(), couplings.end());
}

std::vector<Coupling> couplingsInRows(const Matrix& matrix, const RowSums& rows, const std::vector<Index>& blockOf,
                                      Index first, Index end) {
    const auto& diagonal = rows.diagonal;
    const bool isEven = rows.spread <= evenSpread;
    std::vector<Coupling> couplings;

    for (Index row = first; row < end; ++row) {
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
                    found.sameUnit = looksLikeSameUnit(pair, {own, rows.weight(row), rows.weight(column), isEven});
            if (couplings.empty() || !samePair(couplings.back(), found))
                couplings.push_back(found);
            else if (found.strength > couplings.back().strength)
                couplings.back() = found;
        });
    }
    keepStrongest(couplings);
    return couplings;
}

std::vector<Coupling> findCouplings(const Matrix& matrix, const RowSums& rows, const std::vector<Index>& blockOf) {
    const std::int64_t each = matrix.isDense() ? 16 : 4096;
    std::vector<std::vector<Coupling>> runs(divideUp(matrix.rows, each));
    host::inRuns(matrix.rows, each, matrix.storedEntries(), [&](std::int64_t first, std::int64_t end) {
        runs[first / each] = couplingsInRows(matrix, rows, blockOf, static_cast<Index>(first), static_cast<Index>(end));
    });
    std::vector<Coupling> couplings;
    for (const std::vector<Coupling>& run : runs)
        couplings.insert(couplings.end(), run.begin(), run.end());
    keepStrongest(couplings);
    return couplings;
}

/// Gives the unknowns of each further field in a block one of their own. Returns each block's field.
std::vector<std::uint8_t> splitByField(std::vector<Index>& blockOf, Index blocks,
                                       std::span<const std::uint8_t> fieldOf) {
    std::vector<std::uint8_t> fieldOfBlock(blocks);
    for (std::size_t row = 0; row < fieldOf.size(); ++row)
        fieldOfBlock[blockOf[row]] = fieldOf[row];
    std::map<std::pair<Index, std::uint8_t>, Index> parts;
    for (std::size_t row = 0; row < fieldOf.size(); ++row) {
        if (fieldOf[row] == fieldOfBlock[blockOf[row]])
            continue;
        const auto [part, isNew] =
            parts.try_emplace({blockOf[row], fieldOf[row]}, static_cast<Index>(fieldOfBlock.size()));
        if (isNew)
            fieldOfBlock.push_back(fieldOf[row]);
        blockOf[row] = part->second;
    }
    return fieldOfBlock;
}

/// The blocks of a matrix, how they are coupled, and their groups.
struct BlockGraph {
    BlockGraph(const Matrix& matrix, std::span<const std::uint8_t> fieldOf, bool symmetric) : rows(matrix) {
        Index blocks = 0;
        std::tie(blockOf, blocks) = joinPairs(matrix, rows, symmetric, [](Pair pair) { return areAlike(pair); });
        const std::vector<std::uint8_t> fieldOfBlock = splitByField(blockOf, blocks, fieldOf);
        blocks = static_cast<Index>(fieldOfBlock.size());
        if (blocks > 1)
            couplings = findCouplings(matrix, rows, blockOf);
        for (Coupling& coupling : couplings)
            coupling.sameUnit = coupling.sameUnit && fieldOfBlock[coupling.into] == fieldOfBlock[coupling.from];
        std::vector<bool> isDoubted(blocks);
        joinGroups(blocks, isDoubted);
        // A change of unit can mirror a jump of a coefficient. The group then holds an entry that dwarfs its row's
        // diagonal, as none between unknowns of one unit does, and its blocks are taken apart again.
        constexpr double dwarfs = 1e6;
        std::vector<bool> isMixed(groups);
        for (const Coupling& coupling : couplings)
            if (coupling.strength > dwarfs && groupOf[coupling.into] == groupOf[coupling.from])
                isMixed[groupOf[coupling.into]] = true;
        for (Index block = 0; block < blocks; ++block)
            isDoubted[block] = isMixed[groupOf[block]];
        joinGroups(blocks, isDoubted);
    }

    void joinGroups(Index blocks, const std::vector<bool>& isDoubted) {
        DisjointSets sameUnit(blocks);
        for (const Coupling& coupling : couplings)
            if (coupling.sameUnit && !isDoubted[coupling.into])
                sameUnit.join(coupling.into, coupling.from);
        std::tie(groupOf, groups) = std::move(sameUnit).numbered();
    }

    RowSums rows;
    std::vector<Index> blockOf, groupOf;
    std::vector<Coupling> couplings;
    Index groups = 0;
};

} // namespace

UnitBlocks findUnitBlocks(const Matrix& matrix, std::span<const double> rhs, std::span<const std::uint8_t> fieldOf,
                          bool symmetric) {
    auto [rows, blockOf, groupOf, couplings, groups] = BlockGraph(matrix, fieldOf, symmetric);
    UnitBlocks found{std::move(blockOf), {}, std::vector<bool>(groups)};
    for (const Index group : groupOf)
        found.blocks.push_back({.group = group});
    for (const Coupling& coupling : couplings)
        if (groupOf[coupling.from] != groupOf[coupling.into])
            found.driven[groupOf[coupling.into]] = true;
    std::vector diagonals(found.blocks.size(), std::pair(HUGE_VAL, 0.0));
    for (Index row = 0; row < matrix.rows; ++row) {
        UnitBlocks::Block& block = found.blocks[found.blockOf[row]];
        ++block.size;
        block.isMultiplier = rows.diagonal[row] == 0;
        if (rhs[row] != 0 || block.isMultiplier)
            found.driven[block.group] = true;
        if (const double own = std::abs(rows.diagonal[row]); own > 0 && rows.mayFloat(row)) {
            auto& [least, largest] = diagonals[found.blockOf[row]];
            least = std::min(least, own);
            largest = std::max(largest, own);
            found.contrast = std::max(found.contrast, largest / least);
        }
    }
    return found;
}

/// Osborne's balancing (1960) in the maximum norm, of the graph of the groups.
std::vector<int> unitExponents(const Matrix& matrix) {
    constexpr int mostSweeps = 40, none = std::numeric_limits<int>::min();
    const BlockGraph graph(matrix, {}, false);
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
