// A row of a diffusion sums to zero. Where one direction dominates and the cells follow it, two couplings carry the
// row; where they do not, or are bilinear, some couplings take the diagonal's sign.

#include "engine/diagnose/anisotropy.hpp"

#include "engine/diagnose/findings.hpp"
#include "kernels/sparse/pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

enum class Stencilled : std::uint8_t { even, alongLines, withWrongSigns };

/// The couplings of a row, as shares of its diagonal entry.
struct Couplings {
    Couplings(const Matrix& matrix, Index row) {
        const double scale = -1 / matrix.at(row, row);
        matrix.forEachInRow(row, [&](Index column, double value) {
            const double share = scale * value;
            if (column == row || std::abs(share) < 1e-13)
                return;
            ++count;
            sum += share;
            magnitude += std::abs(share);
            wrong = std::max(wrong, -share);
            second = std::max(second, std::min(share, first));
            first = std::max(first, share);
        });
    }

    Index count = 0;
    double sum = 0, magnitude = 0;
    double first = 0, second = 0; ///< the two largest
    double wrong = 0;             ///< the largest of the diagonal's own sign
};

Stencilled kindOfRow(const Matrix& matrix, Index row) {
    const Couplings of(matrix, row);
    if (of.count < 4 || std::abs(of.sum - 1) > 1e-4)
        return Stencilled::even;
    if (of.first + of.second > 0.97 * of.magnitude && of.first < 4 * of.second)
        return Stencilled::alongLines;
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
        std::int64_t shared = 0;
        matrix.forEachInRow(neighbour, [&](Index column, double) { shared += matrix.at(row, column) != 0 ? 1 : 0; });
        found = 4 * shared >= 3 * length;
    });
    return found;
}

/// Whether the weak neighbours are as stiff as the row, and so are weak by their direction and not by their material.
bool hasEqualNeighbours(const Matrix& matrix, Index row) {
    bool areEqual = true;
    matrix.forEachInRow(row, [&](Index neighbour, double) {
        const double ratio = matrix.at(neighbour, neighbour) / matrix.at(row, row);
        areEqual = areEqual && ratio > 0.1 && ratio < 10;
    });
    return areEqual;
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
        !subject.facts().zeroDiagonals.empty() || subject.facts().skew > 0.05 || !isAnisotropicInSample(matrix))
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
