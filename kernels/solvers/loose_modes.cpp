#include "kernels/solvers/loose_modes.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/sparse/pairs.hpp"

#include <algorithm>
#include <cfloat>

namespace residua {
namespace {

/// What a row or a column makes of a vector: the sum of its terms, and that of their magnitudes.
struct Force {
    double net, gross;
};

/// Sets of unknowns, numbered from 1; an unknown in none has 0.
struct Partition {
    std::span<const Index> setOf; ///< from 0, or noCluster; empty if all are one set
    Index operator()(Index unknown) const { return setOf.empty() ? 1 : setOf[unknown] + 1; }
    Index last() const { return setOf.empty() ? 1 : std::ranges::max(setOf) + 1; }
};

/// Of the mode's share on each one's own set.
UnsetVector<Force> forcesOf(const Matrix& matrix, Partition partOf, std::span<const double> mode, bool byColumns) {
    UnsetVector<Force> forces(matrix.rows);
    if (!byColumns) {
        pairs::forEachRow(matrix, [&](Index row) {
            Force force{};
            matrix.forEachInRow(row, [&](Index column, double value) {
                const double term = partOf(column) == partOf(row) ? value * mode[column] : 0;
                force.net += term;
                force.gross += std::abs(term);
            });
            forces[row] = force;
        });
        return forces;
    }
    std::ranges::fill(forces, Force{});
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        matrix.forEachInRow(row, [&](Index column, double value) {
            const double term = partOf(column) == partOf(row) ? value * mode[row] : 0;
            forces[column].net += term;
            forces[column].gross += std::abs(term);
        });
    }
    return forces;
}

/// Adds the mode once for each part on which it is loose, but not free.
void addWhereLoose(const Matrix& matrix, Partition partOf, std::span<const double> mode, bool byColumns,
                   std::vector<LooseMode>& found) {
    constexpr double looseBelow = 1e-6, freeBelow = 1e-14;
    struct Part {
        double net = 0, gross = 0, hold = 0;
        std::size_t place = 0; ///< in `found`, from 1
    };
    std::vector<Part> parts(partOf.last() + 1);
    const UnsetVector<Force> forces = forcesOf(matrix, partOf, mode, byColumns);
    for (Index row = 0; row < matrix.rows; ++row) {
        Part& part = parts[partOf(row)];
        part.net += std::abs(forces[row].net);
        part.gross += forces[row].gross;
        part.hold += std::abs(forces[row].net * mode[row]);
    }
    for (Part& part : std::span(parts).subspan(1))
        if (part.net < looseBelow * part.gross && part.net > freeBelow * part.gross && part.hold > 0) {
            found.push_back({.hold = part.hold, .gross = part.gross});
            part.place = found.size();
        }
    for (Index row = 0; row < matrix.rows; ++row)
        if (const std::size_t place = parts[partOf(row)].place; place > 0 && mode[row] != 0) {
            found[place - 1].unknowns.push_back(row);
            found[place - 1].values.push_back(mode[row]);
        }
}

} // namespace

std::vector<LooseMode> findLooseModes(const LinearSystem& system, const Structure& structure) {
    const Matrix& matrix = *system.matrix;
    std::vector<LooseMode> found;
    if (system.stencil || !matrix.isSquare())
        return found;
    const NearNullSpace& space = system.nearNullSpace;
    const int fields = system.fieldOf.empty() ? 1 : std::ranges::max(system.fieldOf) + 1;
    std::vector<double> mode(matrix.rows);
    std::vector<Partition> partitions{{structure.partOf}};
    if (!structure.clusterOf.empty())
        partitions.push_back({structure.clusterOf});
    constexpr int constant = -1;
    for (int field = 0; field < fields; ++field)
        for (int k = space.modes > 1 && fields == 1 ? 0 : constant; k < space.modes; ++k) {
            for (Index row = 0; row < matrix.rows; ++row)
                mode[row] = fields > 1 && system.fieldOf[row] != field ? 0
                            : k == constant ? 1
                                            : space.values[std::int64_t{row} * space.modes + k];
            for (const Partition partition : partitions) {
                addWhereLoose(matrix, partition, mode, false, found);
                // A conservation law's columns sum to zero.
                if (!structure.symmetric && k == constant)
                    addWhereLoose(matrix, partition, mode, true, found);
            }
        }
    return found;
}

double conditionFrom(const LooseMode& mode) {
    const auto [least, greatest] = std::ranges::minmax(mode.values);
    return mode.gross / mode.hold * std::max(-least, greatest);
}

double errorAlong(std::span<const LooseMode> modes, std::span<const double> x, std::span<const double> residual,
                  std::span<const double> b) {
    // In the user's units the squares may lie beyond a double's range.
    long double loadSquares = 0, largest = 0;
    for (const long double value : b)
        loadSquares += value * value;
    for (const LooseMode& mode : modes) {
        long double net = 0, modeSquares = 0, squares = 0;
        for (std::size_t k = 0; k < mode.unknowns.size(); ++k) {
            const long double weight = mode.values[k], value = x[mode.unknowns[k]];
            net += weight * residual[mode.unknowns[k]];
            modeSquares += weight * weight;
            squares += value * value;
        }
        const long double norm = std::sqrt(squares);
        const long double rounding = 2 * DBL_EPSILON * mode.gross / static_cast<double>(mode.unknowns.size()) * norm;
        if (const long double unbalanced = std::abs(net) * std::sqrt(loadSquares) - rounding; unbalanced > 0)
            largest = std::max(largest, std::min(1.0L, unbalanced / mode.hold * std::sqrt(modeSquares) / norm));
    }
    return static_cast<double>(largest);
}

} // namespace residua
