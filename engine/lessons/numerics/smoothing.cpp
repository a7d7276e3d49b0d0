#include "engine/lessons/numerics/smoothing.hpp"

#include "engine/analysis/preconditioned_matrix.hpp"
#include "engine/lessons/numerics/model_problem.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace residua {
namespace {

/// The solution of A x = 0 is zero, so each iterate is its own error.
LinearSystem errorSystem(std::vector<double> error, int side, TaskControl& control) {
    LinearSystem system = *poissonProblem(side, control)->system;
    system.rhs.assign(error.size(), 0);
    system.start = std::move(error);
    return system;
}

} // namespace

SineWaves::SineWaves(int side) : side_(side) {
    for (int k = 1; k <= side; ++k)
        for (int i = 1; i <= side; ++i)
            sines_.push_back(std::sin(std::numbers::pi * k * i / (side + 1)));
}

std::vector<double> SineWaves::wave(int k, int l) const {
    std::vector<double> values;
    for (int row = 0; row < side_; ++row)
        for (int column = 0; column < side_; ++column)
            values.push_back(sines_[(k - 1) * side_ + column] * sines_[(l - 1) * side_ + row]);
    return values;
}

std::vector<double> SineWaves::transform(std::span<const double> values) const {
    const auto product = [n = side_](std::span<const double> left, std::span<const double> right, double factor) {
        std::vector<double> result(left.size());
        for (int row = 0; row < n; ++row)
            for (int k = 0; k < n; ++k) {
                const double weight = factor * left[row * n + k];
#pragma omp simd
                for (int column = 0; column < n; ++column)
                    result[row * n + column] += weight * right[k * n + column];
            }
        return result;
    };
    return product(sines_, product(values, sines_, 1), 2.0 / (side_ + 1));
}

SineWaves::Norms SineWaves::normsOf(std::span<const double> values) const {
    Norms squares;
    for (int index = 0; const double share : transform(values)) {
        (isRough(index % side_ + 1, index / side_ + 1) ? squares.rough : squares.smooth) += share * share;
        ++index;
    }
    return {std::sqrt(squares.smooth), std::sqrt(squares.rough)};
}

std::vector<double> SineWaves::smoothPart(std::span<const double> values) const {
    std::vector<double> shares = transform(values);
    for (int index = 0; index < side_ * side_; ++index)
        if (isRough(index % side_ + 1, index / side_ + 1))
            shares[index] = 0;
    return transform(shares);
}

void applyDab(std::span<double> error, int side, const Dab& dab) {
    const auto within = [&](double at) { return static_cast<int>(std::clamp<double>(at, 0, side)); };
    for (int row = within(dab.y - dab.radius); row < within(dab.y + dab.radius + 1); ++row) {
        for (int column = within(dab.x - dab.radius); column < within(dab.x + dab.radius + 1); ++column) {
            const double distance = std::hypot(column + 0.5 - dab.x, row + 0.5 - dab.y) / dab.radius;
            double& value = error[row * side + column];
            value = std::lerp(value, dab.height, std::clamp(3 * (1 - distance), 0.0, 1.0));
        }
    }
}

std::vector<double> speckle(int side) {
    std::vector<double> values(static_cast<std::size_t>(side) * side);
    for (std::size_t cell = 0; cell < values.size(); ++cell)
        values[cell] = 2 * hashToUnit(cell) - 1;
    return values;
}

std::vector<std::vector<double>> smoothed(std::vector<double> error, int side, const Smoother& smoother, int sweeps,
                                          TaskControl& control) {
    const SolveSettings settings{.tolerance = 1e-14, .omega = smoother.omega};
    auto errors =
        iteratesOf(errorSystem(std::move(error), side, control), smoother.method, settings, sweeps, control).x;
    errors.resize(sweeps + 1, errors.back());
    return errors;
}

std::vector<double> dampingFactors(int side, double omega, TaskControl& control) {
    // The waves do not mix, so one sweep serves them all.
    const SineWaves waves(side);
    std::vector<double> shares(static_cast<std::size_t>(side) * side), factors(side);
    for (int k = 0; k < side; ++k)
        shares[k * side + k] = 1;
    shares = waves.transform(smoothed(waves.transform(shares), side, {"jacobi", omega}, 1, control).back());
    for (int k = 0; k < side; ++k)
        factors[k] = shares[k * side + k];
    return factors;
}

VCycles cycled(std::vector<double> error, int side, int cycles, TaskControl& control) {
    const LinearSystem system = errorSystem(error, side, control);
    const PreconditionedMatrix multigrid(system, true, {.name = "amg"}, control);
    // An iteration of CG with it does as a cycle here does: one product, and the preconditioner.
    VCycles result{
        {error}, iteratesOf(errorSystem(speckle(side), side, control), "cg+amg", {}, 0, control).record.cost.products};
    std::vector<double> correction(error.size());
    for (int cycle = 0; cycle < cycles; ++cycle) {
        control.awaitTurn(1);
        multigrid.inverseM()(residualOf(system, error).data(), correction.data());
        std::ranges::transform(error, correction, error.begin(), std::plus());
        result.errors.push_back(error);
    }
    return result;
}

} // namespace residua
