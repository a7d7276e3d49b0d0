#include "engine/lessons/numerics/known_spectra.hpp"

#include "engine/lessons/numerics/model_problem.hpp"
#include "kernels/base/vectors.hpp"

#include <cmath>
#include <numbers>

namespace residua {

KnownSpectrum discSpectrum(double centre, std::span<const double> outliers, bool isFlat) {
    constexpr int pairs = 40;
    KnownSpectrum known;
    std::vector<Matrix::Entry> entries;
    for (Index pair = 0; pair < pairs; ++pair) {
        // As a sunflower's seeds lie, in the upper half.
        const double turn = std::fmod((pair + 0.5) * std::numbers::phi, 1);
        const auto offset = std::polar(std::sqrt((pair + 1.0) / pairs), std::numbers::pi * (0.02 + 0.96 * turn));
        const double real = centre + offset.real(), imaginary = isFlat ? 0 : offset.imag();
        const Index row = 2 * pair;
        entries.insert(
            entries.end(),
            {{row, row, real}, {row, row + 1, -imaginary}, {row + 1, row, imaginary}, {row + 1, row + 1, real}});
        known.eigenvalues.insert(known.eigenvalues.end(), {{real, imaginary}, {real, -imaginary}});
    }
    for (const double outlier : outliers) {
        const auto row = static_cast<Index>(known.eigenvalues.size());
        entries.push_back({row, row, outlier});
        known.eigenvalues.emplace_back(outlier);
    }
    known.system = systemOf(entries, std::vector<double>(known.eigenvalues.size(), 1));
    return known;
}

KnownSpectrum cyclicShift(int unknowns) {
    KnownSpectrum known;
    std::vector<Matrix::Entry> entries;
    for (Index column = 0; column < unknowns; ++column) {
        entries.push_back({(column + 1) % unknowns, column, 1});
        known.eigenvalues.push_back(std::polar(1.0, 2 * std::numbers::pi * column / unknowns));
    }
    std::vector<double> b(unknowns);
    b.front() = 1;
    known.system = systemOf(entries, b);
    return known;
}

KnownSpectrum upperBidiagonal(int unknowns, double coupling) {
    KnownSpectrum known;
    std::vector<Matrix::Entry> entries;
    for (Index row = 0; row < unknowns; ++row) {
        entries.push_back({row, row, known.eigenvalues.emplace_back(1 + row / (unknowns - 1.0)).real()});
        if (row + 1 < unknowns)
            entries.push_back({row, row + 1, -coupling});
    }
    known.system = systemOf(entries, std::vector<double>(unknowns, 1));
    return known;
}

RitzValues arnoldiSteps(const LinearSystem& system, int steps) {
    const auto product = [&matrix = *system.matrix](const double* x, double* y) {
        for (Index row = 0; row < matrix.rows; ++row) {
            y[row] = 0;
            matrix.forEachInRow(row, [&](Index column, double value) { y[row] += value * x[column]; });
        }
    };
    return arnoldi(product, system.rhs, steps, [](const RitzValues&) { return false; });
}

/// By the power method on the inverse of (z - A)ᴴ (z - A). Only magnitudes matter, since phases can be scaled away.
double distanceToEigenvalue(const Matrix& bidiagonal, std::complex<double> z) {
    constexpr int rounds = 8;
    const Index n = bidiagonal.rows;
    std::vector<double> inverse(n), above(n), v(n, 1 / std::sqrt(n));
    for (Index row = 0; row < n; ++row) {
        const std::int64_t first = bidiagonal.rowBegin(row);
        inverse[row] = 1 / std::max(std::sqrt(std::norm(z - bidiagonal.values[first])), 1e-12);
        above[row] = bidiagonal.rowBegin(row + 1) > first + 1 ? std::abs(bidiagonal.values[first + 1]) : 0;
    }
    double growth = 1;
    for (int round = 0; round < rounds; ++round) {
        for (Index row = n - 1; row >= 0; --row)
            v[row] = (v[row] + (row + 1 < n ? above[row] * v[row + 1] : 0)) * inverse[row];
        for (Index row = 0; row < n; ++row)
            v[row] = (v[row] + (row > 0 ? above[row - 1] * v[row - 1] : 0)) * inverse[row];
        growth = normOf(v);
        if (!std::isfinite(growth))
            return 0;
        for (double& value : v)
            value /= growth;
    }
    return 1 / std::sqrt(growth);
}

} // namespace residua
