// A row of a diffusion sums to zero. Where one direction dominates and the cells follow it, two couplings carry the
// row; where they do not, or are bilinear, some couplings take the diagonal's sign.

#include "engine/diagnose/anisotropy.hpp"

#include "engine/diagnose/findings.hpp"
#include "kernels/solvers/preconditioners/blocks.hpp"
#include "kernels/sparse/couplings.hpp"
#include "kernels/sparse/pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

enum class Stencilled : std::uint8_t { even, alongLines, withWrongSigns };

Index sharedColumns(const Matrix& matrix, Index row, Index other) {
    Index shared = 0;
    matrix.forEachInRow(other, [&](Index column, double) { shared += matrix.at(row, column) != 0 ? 1 : 0; });
    return shared;
}

/// For a row among bilinear cells: the difference of the conductivities along the two principal axes, over their sum.
/// The couplings along the cells' edges give the tensor's diagonal, and those across the cells the rest.
double bilinearAnisotropy(const Matrix& matrix, Index row) {
    struct Range {
        double least = HUGE_VAL, most = -HUGE_VAL;
        int count = 0;
    } edges, corners;
    matrix.forEachInRow(row, [&](Index neighbour, double value) {
        if (neighbour == row)
            return;
        Range& of = sharedColumns(matrix, row, neighbour) > 4 ? edges : corners;
        const double share = value / matrix.at(row, row);
        of = {std::min(of.least, share), std::max(of.most, share), of.count + 1};
    });
    return edges.count == 4 ? std::hypot(edges.most - edges.least, 2 * (corners.most - corners.least)) * 4 / 3 : 0;
}

Stencilled kindOfRow(const Matrix& matrix, Index row) {
    const Couplings of(matrix, row);
    if (of.count < 4 || std::abs(of.sum - 1) > 1e-4)
        return Stencilled::even;
    if (of.first + of.second > 0.97 * of.magnitude && of.first < 4 * of.second)
        return Stencilled::alongLines;
    if (of.count == 8 && of.wrong > 0.02 && bilinearAnisotropy(matrix, row) > 0.95)
        return Stencilled::withWrongSigns;
    // Bilinear cells tend to a quarter, and pass 0.23 at 6 to 1. Good triangles have next to none.
    const bool isAmongTriangles = of.count == 6 || of.count == 7;
    return of.wrong > (isAmongTriangles ? 0.12 : 0.23) ? Stencilled::withWrongSigns : Stencilled::even;
}

/// Whether a neighbour is coupled to little else than the row is, as are the unknowns of one node, and those within an
/// element of higher order. Their rows have couplings of both signs in any medium.
bool hasTwin(const Matrix& matrix, Index row) {
    bool found = false;
    matrix.forEachInRow(row, [&](Index neighbour, double) {
        const std::int64_t length = matrix.rowBegin(neighbour + 1) - matrix.rowBegin(neighbour);
        if (neighbour == row || found || std::abs(Couplings(matrix, neighbour).sum - 1) > 1e-4)
            return;
        found = 4 * std::int64_t{sharedColumns(matrix, row, neighbour)} >= 3 * length;
    });
    return found;
}

bool isAnisotropicInSample(const Matrix& matrix) {
    constexpr Index samples = 500, leastRows = 16, longestRow = 40;
    const Index drawn = std::min(samples, matrix.rows);
    Index found = 0;
    for (Index k = 0; k < drawn; ++k) {
        const auto row = static_cast<Index>(drawn == matrix.rows ? k : hash64(k) % matrix.rows);
        if (matrix.rowBegin(row + 1) - matrix.rowBegin(row) > longestRow)
            continue;
        const Stencilled kind = kindOfRow(matrix, row);
        if (kind != Stencilled::even && hasEqualNeighbours(matrix, row) &&
            (kind == Stencilled::alongLines || !hasTwin(matrix, row)))
            ++found;
    }
    return found >= std::max(leastRows, drawn / 10);
}

} // namespace

std::optional<Finding> findAnisotropy(const Subject& subject) {
    const Matrix& matrix = subject.matrix();
    const LinearSystem& system = *subject.problem.system;
    // Rows that fix a value leave a diffusion slightly unsymmetric.
    if (subject.isComplex || matrix.isDense() || system.stencil || system.nearNullSpace.modes > 1 ||
        !subject.facts().zeroDiagonals.empty() || subject.facts().skew > 0.05 || !looksLikeDiffusion(matrix, {}) ||
        !isAnisotropicInSample(matrix))
        return std::nullopt;
    std::vector<Stencilled> kinds(matrix.rows);
    pairs::forEachRow(matrix, [&](Index row) { kinds[row] = kindOfRow(matrix, row); });
    std::vector<Index> rows;
    for (Index row = 0; row < matrix.rows; ++row)
        if (kinds[row] != Stencilled::even)
            rows.push_back(row);
    const Index shown = rows[rows.size() / 2];
    const Couplings of(matrix, shown);
    const std::string evidence =
        kinds[shown] == Stencilled::alongLines
            ? fmt::format("two couplings are {:.1e} times all the others",
                          (of.first + of.second) / (of.magnitude - of.first - of.second))
            : fmt::format("a coupling has the diagonal's sign, and {:.0f}% of its size", 100 * of.wrong);
    return subject.at(rows, "anisotropic", Severity::warning,
                      fmt::format("One direction dominates in {}, as in flat cells or a layered material: at {} {}.",
                                  counted(rows.size(), "row", "rows"), placeOf(subject.problem, shown), evidence),
                      "Simple methods are slow across that direction. Use multigrid, which coarsens along it.");
}

} // namespace residua
