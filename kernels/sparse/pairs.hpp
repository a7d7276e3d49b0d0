#pragma once

// Pairs of coupled unknowns, and the sets that they form. The searches for clusters and for units share them.

#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/disjoint_sets.hpp"
#include "kernels/sparse/structure.hpp"

#include <cmath>

namespace residua::pairs {

/// Entries within this factor of each other are of one scale.
constexpr double alike = 32;
/// Below this share of the diagonal a coupling is weak.
constexpr double weak = 1e-4;

/// Calls body(row) for every row, on all cores.
template <class Body>
void forEachRow(const Matrix& matrix, const Body& body) {
    host::inRuns(matrix.rows, matrix.isDense() ? 16 : 1024, matrix.storedEntries(),
                 [&](std::int64_t first, std::int64_t end) {
                     for (auto row = static_cast<Index>(first); row < end; ++row)
                         body(row);
                 });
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
std::pair<std::vector<Index>, Index> joinPairs(const Matrix& matrix, const RowSums& rows, bool symmetric,
                                               const Binds& binds) {
    const auto& diagonal = rows.diagonal;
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
    return std::move(sets).numbered();
}

} // namespace residua::pairs
