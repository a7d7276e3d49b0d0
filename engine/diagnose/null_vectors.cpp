#include "engine/diagnose/null_vectors.hpp"

#include "engine/diagnose/solvability.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/direct/factors.hpp"
#include "kernels/sparse/equilibration.hpp"
#include "kernels/sparse/pairs.hpp"
#include "kernels/sparse/transposed.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace residua {
namespace {

using Vector = std::vector<double>;

void addMultiple(Vector& to, double factor, const Vector& other) {
    for (std::size_t i = 0; i < to.size(); ++i)
        to[i] += factor * other[i];
}

double largestIn(const Vector& vector) {
    return std::abs(std::ranges::max(vector, {}, [](double value) { return std::abs(value); }));
}

/// A v, and what it would be if nothing cancelled.
struct Image {
    Image(const Matrix& matrix, const Vector& v) : sum(matrix.rows), magnitude(matrix.rows) {
        pairs::forEachRow(matrix, [&](Index row) {
            double total = 0, size = 0;
            matrix.forEachInRow(row, [&](Index column, double value) {
                total += value * v[column];
                size += std::abs(value * v[column]);
            });
            sum[row] = total;
            magnitude[row] = size;
        });
    }

    bool cancelsIn(Index row, double tolerance) const { return std::abs(sum[row]) <= tolerance * magnitude[row]; }
    /// A change of each entry by this share then makes the matrix singular (Oettli and Prager, 1964).
    bool cancels(double tolerance) const {
        return std::ranges::all_of(std::views::iota(Index{0}, static_cast<Index>(sum.size())),
                                   [&](Index row) { return cancelsIn(row, tolerance); });
    }

    Vector sum, magnitude;
};

/// Whether wᵀA v is no more than a few roundings of the entries make it. The errors of the two vectors enter squared.
bool isLostInRounding(const Matrix& matrix, const Vector& w, const Vector& v) {
    long double sum = 0, magnitude = 0;
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        long double ofRow = 0;
        matrix.forEachInRow(row, [&](Index column, double value) {
            const long double term = static_cast<long double>(value) * v[column];
            ofRow += term;
            magnitude += std::abs(term * w[row]);
        });
        sum += ofRow * w[row];
    }
    return std::abs(sum) <= 5e-16 * magnitude;
}

/// How strongly a row outside a field ties that field's unknowns together, in any units of its own.
double tieOf(const Matrix& matrix, Index row, const Vector& field) {
    double tie = 0;
    matrix.forEachInRow(row, [&](Index column, double value) {
        if (field[column] != 0)
            tie += std::abs(value / matrix.at(row, row) * matrix.at(column, row));
    });
    return tie;
}

/// For a vector of ones and zeros. Where a row's couplings to the field should vanish, assembly leaves only rounding,
/// which need not cancel.
bool annihilatesConstant(const Matrix& matrix, const Vector& field) {
    const Image image(matrix, field);
    const auto strongest = static_cast<Index>(std::ranges::max_element(image.magnitude) - image.magnitude.begin());
    const double strongestTie = field[strongest] == 0 ? tieOf(matrix, strongest, field) : 0;
    for (Index row = 0; row < matrix.rows; ++row)
        if (!image.cancelsIn(row, 1e-12) &&
            (field[row] != 0 || std::abs(image.sum[row]) > 1e-12 * image.magnitude[strongest] ||
             tieOf(matrix, row, field) >= 1e-24 * strongestTie))
            return false;
    return image.magnitude[strongest] > 0 && isLostInRounding(matrix, field, field);
}

/// The combinations of the modes that take no force, orthonormal.
std::vector<Vector> freeMotions(const Matrix& matrix, const NearNullSpace& space) {
    struct Motion {
        Vector shape, force;
    };
    const RowSums rows(matrix);
    std::vector<Motion> resisted;
    std::vector<Vector> free;
    for (int mode = 0; mode < space.modes; ++mode) {
        Vector shape(matrix.rows);
        for (Index row = 0; row < matrix.rows; ++row)
            shape[row] = space.values[std::int64_t{row} * space.modes + mode];
        const double size = normOf(shape);
        Vector force = Image(matrix, shape).sum;
        for (Index row = 0; row < matrix.rows; ++row)
            force[row] /= rows.magnitude[row] > 0 ? rows.magnitude[row] : 1;
        // Mix in the earlier motions so as to need the least force.
        for (const Motion& earlier : resisted) {
            const double share = dotOf(earlier.force, force) / dotOf(earlier.force, earlier.force);
            addMultiple(force, -share, earlier.force);
            addMultiple(shape, -share, earlier.shape);
        }
        if (largestIn(force) > 1e-12 * largestIn(shape)) {
            resisted.push_back({std::move(shape), std::move(force)});
            continue;
        }
        for (const Vector& earlier : free)
            addMultiple(shape, -dotOf(earlier, shape), earlier);
        const double left = normOf(shape);
        if (left > 1e-6 * size && isLostInRounding(matrix, shape, shape)) {
            for (double& value : shape)
                value /= left;
            free.push_back(std::move(shape));
        }
    }
    return free;
}

/// The load's share in those, if it has one.
Vector drivenMotion(const std::vector<Vector>& motions, const Vector& load) {
    Vector driven(load.size());
    for (const Vector& motion : motions)
        addMultiple(driven, dotOf(motion, load), motion);
    return isUnbalanced(driven, load, defaultBalance) ? driven : motions.back();
}

Vector indicatorOf(const std::vector<Index>& rows, Index size) {
    Vector ones(size);
    for (const Index row : rows)
        ones[row] = 1;
    return ones;
}

std::optional<Vector> freeConstant(const Problem& problem) {
    const LinearSystem& system = *problem.system;
    const Matrix& matrix = *system.matrix;
    const int fields = system.fieldOf.empty() ? 0 : 1 + std::ranges::max(system.fieldOf);
    for (int field = fields - 1; field >= 0; --field) {
        Vector ones(matrix.rows);
        std::ranges::transform(system.fieldOf, ones.begin(), [&](int of) { return of == field ? 1.0 : 0.0; });
        if (annihilatesConstant(matrix, ones))
            return ones;
    }
    if (fields == 0 && !problem.facts.zeroDiagonals.empty())
        if (Vector ones = indicatorOf(problem.facts.zeroDiagonals, matrix.rows); annihilatesConstant(matrix, ones))
            return ones;
    return std::nullopt;
}

/// Whether the diagonal dominates every row, and a chain of couplings leads from each to one in which it does so
/// strictly (Shivakumar and Chew, 1974). `turned` is the transpose.
bool isChainedDominant(const Matrix& matrix, const Matrix& turned) {
    const RowSums rows(matrix);
    std::vector<Index> held;
    std::vector<bool> isHeld(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row) {
        if (!(rows.weight(row) <= 2 + 1e-14))
            return false;
        if (rows.weight(row) < 2 - 1e-13) {
            held.push_back(row);
            isHeld[row] = true;
        }
    }
    for (std::size_t next = 0; next < held.size(); ++next)
        turned.forEachInRow(held[next], [&](Index leaning, double) {
            if (!isHeld[leaning])
                held.push_back(leaning);
            isHeld[leaning] = true;
        });
    return std::ssize(held) == matrix.rows;
}

/// The iteration runs on the equilibrated matrix plus this times a diagonal D. It far exceeds rounding, so each step
/// leaves all null vectors as they are, while any eigenvalue that is merely small keeps the iterate moving.
constexpr double inverseIterationShift = 0x1p-33;

/// An entry of D. They differ, which splits a Jordan block at zero.
double shiftWeight(Index row) {
    return 1 + hashToUnit(~std::uint64_t(row));
}

Matrix scaledAndShifted(const Matrix& matrix, const Equilibration& by, double shift) {
    std::vector<Matrix::Entry> entries;
    entries.reserve(matrix.storedEntries() + matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        matrix.forEachInRow(row, [&](Index column, double value) {
            entries.push_back({row, column, std::ldexp(value, by.rows[row] + by.columns[column])});
        });
        entries.push_back({row, row, shift * shiftWeight(row)});
    }
    return Matrix::fromEntries(matrix.rows, matrix.cols, entries);
}

/// The vector, with a largest element of 1, at which inverse iteration comes to rest, if it grows as a null vector
/// does.
std::optional<Vector> restingPoint(Factors& factors, Vector v, bool transposed) {
    constexpr int steps = 8;
    Vector next(v.size()), weighted(v.size());
    for (int step = 0; step < steps; ++step) {
        checkCancel();
        for (Index row = 0; row < std::ssize(v); ++row)
            weighted[row] = shiftWeight(row) * v[row];
        factors.solve(weighted.data(), next.data(), transposed);
        const double growth = largestIn(next), sign = dotOf(next, v) < 0 ? -1 : 1;
        if (!std::isfinite(growth) || growth == 0 || (step > 1 && growth * inverseIterationShift < 0.5))
            return std::nullopt;
        for (double& value : next)
            value *= sign / growth;
        std::swap(v, next);
    }
    addMultiple(next, -1, v);
    return largestIn(next) < 1e-4 ? std::optional(std::move(v)) : std::nullopt;
}

Vector withoutNoise(Vector v) {
    std::ranges::replace_if(v, [](double value) { return std::abs(value) < 1e-9; }, 0.0);
    return v;
}

Vector timesPowersOfTwo(Vector v, const std::vector<int>& exponents) {
    for (std::size_t k = 0; k < v.size(); ++k)
        v[k] = std::ldexp(v[k], exponents[k]);
    return v;
}

} // namespace

std::optional<NullVectors> nullVectorsAmongCandidates(const Problem& problem) {
    const LinearSystem& system = *problem.system;
    const Matrix& matrix = *system.matrix;
    const MatrixFacts& facts = problem.facts;
    const auto withLeft = [&](const Vector& v, bool isLeftToo) { return NullVectors{v, isLeftToo ? v : Vector()}; };
    if (const std::vector<Index>* part = unbalancedPart(problem, defaultBalance))
        return withLeft(indicatorOf(*part, matrix.rows), true);
    if (system.nearNullSpace.modes > 0)
        if (const std::vector<Vector> motions = freeMotions(matrix, system.nearNullSpace); !motions.empty())
            return withLeft(drivenMotion(motions, system.rhs), facts.symmetric);
    if (!facts.floatingParts.empty()) {
        NullVectors constants = withLeft(indicatorOf(facts.floatingParts.front(), matrix.rows), facts.symmetric);
        // A diffusion has no others, and the load has been summed on every part.
        constants.isGeneric = facts.symmetric && facts.weaklyDominant;
        return constants;
    }
    if (const std::optional<Vector> ones = freeConstant(problem))
        return withLeft(*ones, facts.symmetric || annihilatesConstant(transposeOf(matrix), *ones));
    return std::nullopt;
}

bool isProvedRegular(const Problem& problem) {
    const Matrix& matrix = *problem.system->matrix;
    if (problem.facts.diagonallyDominant || problem.system->stencil)
        return true;
    if (problem.facts.symmetric)
        return problem.facts.weaklyDominant && isChainedDominant(matrix, matrix);
    const Matrix turned = transposeOf(matrix);
    return isChainedDominant(matrix, turned) || isChainedDominant(turned, matrix);
}

std::optional<NullVectors> nullVectorsByFactorising(const Problem& problem, bool isKnownSingular,
                                                    TaskControl& control) {
    const Matrix& matrix = *problem.system->matrix;
    const bool symmetric = problem.facts.symmetric;
    const Equilibration by = equilibrate(matrix, symmetric, control);
    const auto factors =
        factorise(scaledAndShifted(matrix, by, inverseIterationShift), {.mayBeDefinite = symmetric}, control);
    if (!factors)
        return std::nullopt;
    Vector start(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row)
        start[row] = hashToUnit(row) - 0.5;
    const std::optional<Vector> right = restingPoint(*factors, start, false);
    const std::optional<Vector> left = !right || symmetric ? right : restingPoint(*factors, start, true);
    if (!left)
        return std::nullopt;

    const Matrix scaled = scaledAndShifted(matrix, by, 0), turned = transposeOf(scaled);
    const Vector v = withoutNoise(*right), w = withoutNoise(*left);
    constexpr double mostResidual = 1e-9, mostInRow = 1e-4;
    if (largestIn(Image(scaled, *right).sum) > mostResidual || largestIn(Image(turned, *left).sum) > mostResidual)
        return std::nullopt;
    // A vector that only decays, as along a triangular matrix, fails in the row where it has been cut off.
    if (!isKnownSingular && !(isLostInRounding(scaled, *left, *right) &&
                              (Image(scaled, v).cancels(mostInRow) || Image(turned, w).cancels(mostInRow))))
        return std::nullopt;
    return NullVectors{timesPowersOfTwo(v, by.columns), timesPowersOfTwo(w, by.rows), true};
}

} // namespace residua
