#include "kernels/solvers/presumed_condition.hpp"

#include "kernels/solvers/direct/factors.hpp"
#include "kernels/sparse/couplings.hpp"
#include "kernels/sparse/equilibration.hpp"
#include "kernels/sparse/extent.hpp"
#include "kernels/sparse/ordering.hpp"

#include <numeric>

namespace residua {
namespace {

/// Whether a neighbour has the very columns of the row, as another field's unknown at the same node does.
bool hasTwinRow(const Matrix& matrix, Index row) {
    const auto columnsOf = [&](Index of) {
        return std::span(matrix.columns).subspan(matrix.rowStart[of], matrix.rowStart[of + 1] - matrix.rowStart[of]);
    };
    return matrix.isDense() || std::ranges::any_of(columnsOf(row), [&](Index other) {
               return other != row && std::ranges::equal(columnsOf(other), columnsOf(row));
           });
}

/// Whether a row is neither held by its diagonal nor like one of a single diffusion. Flat or quadratic cells give such
/// a row couplings of the diagonal's sign too, but of at most a quarter of its size.
bool isForeignRow(const Matrix& matrix, Index row) {
    if (matrix.at(row, row) == 0)
        return true;
    const Couplings of(matrix, row);
    return of.magnitude > 0.99 && of.wrong > 0 && (of.wrong > 0.26 || of.sum < 0.5 || hasTwinRow(matrix, row));
}

bool isSmall(const Matrix& matrix) {
    if (matrix.storedEntries() > 200'000)
        return false;
    const double width = matrix.isDense() ? matrix.rows : estimateExtent(matrix).width;
    return matrix.rows * width * width < 1e9;
}

/// The norm of the equilibrated matrix's inverse, from below, by inverse iteration. Infinite at a zero pivot.
double normOfInverse(const Matrix& given, bool symmetric) {
    TaskControl& control = TaskControl::none();
    Matrix matrix = takeRows(given, naturalOrder(given.rows));
    const Equilibration by = equilibrate(matrix, symmetric, control);
    for (Index row = 0; row < matrix.rows; ++row)
        for (Index k = matrix.rowStart[row]; k < matrix.rowStart[row + 1]; ++k)
            matrix.values[k] = std::ldexp(matrix.values[k], by.rows[row] + by.columns[matrix.columns[k]]);
    const auto factors = factorise(matrix, {.mayBeDefinite = symmetric}, control);
    if (!factors)
        return HUGE_VAL;
    std::vector<double> x(matrix.rows), next(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row)
        x[row] = hashToUnit(row) - 0.5;
    double growth = 0;
    for (const bool transposed : {false, true, false}) {
        factors->solve(x.data(), next.data(), transposed);
        growth = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
        std::ranges::transform(next, x.begin(), [&](double value) { return value / growth; });
    }
    return growth;
}

} // namespace

double presumedCondition(const LinearSystem& system, bool symmetric) {
    const Matrix& matrix = *system.matrix;
    if (system.stencil || !matrix.isSquare() || matrix.rows == 0 ||
        shareOfRows(matrix, [&](Index row) { return isForeignRow(matrix, row); }) < 0.1)
        return 1;
    if (isSmall(matrix)) {
        // A run aims 100 times below the promised error, which leaves room unless rounding stops it short of that aim.
        constexpr double room = 10, singular = 1e14;
        const double condition = normOfInverse(matrix, symmetric);
        if (!(condition < singular)) // along a null vector there is no error
            return 1;
        return condition > room * mostPresumedCondition ? condition : std::max(1.0, condition / room);
    }
    const bool isDescribed = !system.fieldOf.empty() || (system.nearNullSpace.modes > 1 && !matrix.isComplex);
    return isDescribed ? 1 : mostPresumedCondition;
}

} // namespace residua
