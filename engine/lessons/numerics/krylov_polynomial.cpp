#include "engine/lessons/numerics/krylov_polynomial.hpp"

#include "engine/lessons/numerics/model_problem.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/solvers/solver.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

std::shared_ptr<const LinearSystem> diagonalSystem(std::span<const double> diagonal, std::vector<double> b) {
    std::vector<Matrix::Entry> entries;
    entries.reserve(diagonal.size());
    for (Index row = 0; row < std::ssize(diagonal); ++row)
        entries.push_back({row, row, diagonal[row]});
    return systemOf(entries, std::move(b));
}

double chebyshev(int degree, double x) {
    if (std::abs(x) <= 1)
        return std::cos(degree * std::acos(x));
    return (x < 0 && degree % 2 == 1 ? -1 : 1) * std::cosh(degree * std::acosh(std::abs(x)));
}

} // namespace

std::vector<double> eigenvaluesOf(std::span<const Cluster> clusters) {
    std::vector<double> eigenvalues;
    for (const auto& [centre, halfWidth, count] : clusters)
        for (int k = 0; k < count; ++k)
            eigenvalues.push_back(centre + (count > 1 ? halfWidth * (2.0 * k / (count - 1) - 1) : 0));
    std::ranges::sort(eigenvalues);
    return eigenvalues;
}

ResidualPolynomials polynomialsOfCg(std::span<const double> eigenvalues, std::span<const double> places,
                                    TaskControl& control) {
    // Each place is one more eigenvalue, with a load too faint to change any sum. Its residual then traces p.
    constexpr double faint = 1e-140;
    constexpr int mostIterations = 80;
    std::vector<double> diagonal(eigenvalues.begin(), eigenvalues.end()), b(eigenvalues.size(), 1);
    ResidualPolynomials found{diagonalSystem(diagonal, b), {}, {}, {}};
    diagonal.insert(diagonal.end(), places.begin(), places.end());
    b.resize(diagonal.size(), faint);
    const auto traced = diagonalSystem(diagonal, b);

    Solver solver(*traced, Structure{true}, "cg", {.tolerance = 1e-14, .force = true}, Device::cpu(), control);
    for (std::vector<double> x(b.size());; x = solver.iterate().solution) {
        std::vector<double> values = residualOf(*traced, x);
        std::ranges::transform(values, b, values.begin(), std::divides());
        const auto own = values.begin() + std::ssize(eigenvalues);
        found.atPlaces.emplace_back(own, values.end());
        found.history.push_back(normOf(found.atEigenvalues.emplace_back(values.begin(), own)) /
                                normOf(found.system->rhs));
        if (solver.ended() || !std::isnan(firstBelow(found.history)) || found.history.size() > mostIterations)
            return found;
        solver.advance(control.awaitTurn(1));
    }
}

double chebyshevResidual(int degree, double least, double greatest, double place) {
    const auto mapped = [&](double at) { return (greatest + least - 2 * at) / (greatest - least); };
    return greatest > least ? chebyshev(degree, mapped(place)) / chebyshev(degree, mapped(0))
                            : std::pow(1 - place / least, degree);
}

} // namespace residua
