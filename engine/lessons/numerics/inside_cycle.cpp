#include "engine/lessons/numerics/inside_cycle.hpp"

#include "engine/lessons/numerics/model_problem.hpp"
#include "engine/lessons/numerics/smoothing.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/solvers/lanczos.hpp"
#include "kernels/solvers/multigrid/observable_cycle.hpp"
#include "kernels/solvers/setup.hpp"
#include "kernels/sparse/ordering.hpp"

#include <cmath>
#include <numbers>

namespace residua {
namespace {

using CycleState = ObservableCycle<double>::State;

/// Central differences, with nine points if the direction is not the grid's.
std::shared_ptr<const LinearSystem> anisotropicSystem(int side, Anisotropy anisotropy) {
    const double angle = anisotropy.degrees * std::numbers::pi / 180, c = std::cos(angle), s = std::sin(angle);
    const double along = c * c + anisotropy.across * s * s, down = s * s + anisotropy.across * c * c;
    const double mixed = std::abs(c * s) < 1e-9 ? 0 : (1 - anisotropy.across) * c * s / 2;
    const double stencil[3][3] = {{mixed, -down, -mixed}, {-along, 2 * (along + down), -along}, {-mixed, -down, mixed}};
    std::vector<Matrix::Entry> entries;
    for (Index cell = 0; cell < side * side; ++cell)
        for (int k = 0; k < 9; ++k)
            if (const int row = cell / side + k / 3 - 1, column = cell % side + k % 3 - 1;
                row >= 0 && row < side && column >= 0 && column < side)
                entries.push_back({cell, row * side + column, stencil[k / 3][k % 3]});
    return systemOf(entries, std::vector<double>(static_cast<std::size_t>(side) * side, 1));
}

Matrix entriesOfOperator(const Operator<double>& a) {
    std::vector<double> unit(a.rows()), column(a.rows());
    std::vector<Matrix::Entry> entries;
    for (Index k = 0; k < a.rows(); ++k) {
        unit[k] = 1;
        productWith(a)(unit.data(), column.data());
        unit[k] = 0;
        for (Index row = 0; row < a.rows(); ++row)
            if (column[row] != 0)
                entries.push_back({row, k, column[row]});
    }
    return Matrix::fromEntries(a.rows(), a.rows(), entries);
}

/// A coarse unknown is its aggregate's value times the root of the aggregate's size.
std::vector<double> onCells(std::span<const double> values, std::span<const Index> unknownOfCell) {
    std::vector<double> sizes(values.size()), spread(unknownOfCell.size());
    for (const Index unknown : unknownOfCell)
        if (unknown >= 0)
            ++sizes[unknown];
    std::ranges::transform(unknownOfCell, spread.begin(), [&](Index unknown) {
        return unknown < 0 ? 0 : values[unknown] / std::sqrt(sizes[unknown]);
    });
    return spread;
}

std::vector<double> mixedError(int side) {
    const SineWaves waves(side);
    std::vector<double> error = speckle(side);
    const std::vector<double> broad = waves.wave(2, 1), middling = waves.wave(5, 6);
    for (std::size_t cell = 0; cell < error.size(); ++cell)
        error[cell] = 0.6 * broad[cell] + 0.25 * middling[cell] + 0.35 * error[cell];
    return error;
}

/// An error is the iterate of A x = 0, and this is its residual.
std::vector<double> residualOfError(const LinearSystem& system, std::span<const double> error) {
    return residualOf({.matrix = system.matrix, .rhs = std::vector<double>(error.size())}, error);
}

void watchOneCycle(LinearOperator<double>& cycle, int side, InspectedMultigrid& found, TaskControl& control) {
    using enum CycleMoment::After;
    const std::vector<double> first = mixedError(side);
    std::vector<std::vector<double>> errorAtZero(found.levels.size()); // minus the solution of each level's equation
    errorAtZero.front() = first;
    const auto add = [&](CycleMoment::After after, std::size_t level, const double* x) {
        std::vector<double> error = errorAtZero[level];
        if (x != nullptr)
            std::transform(error.begin(), error.end(), x, error.begin(), std::plus());
        found.moments.push_back({after, level, onCells(error, found.unknownOfCell[level])});
    };
    add(start, 0, nullptr);
    auto& observer = dynamic_cast<ObservableCycle<double>&>(cycle).observer;
    observer = [&](const CycleState& state) {
        if (std::vector<double>& error = errorAtZero[state.level]; error.empty()) {
            const auto size = static_cast<std::size_t>(found.levels[state.level].unknowns);
            error = state.a != nullptr ? exactSolution(entriesOfOperator(*state.a), {state.b, size}, control)
                                       : std::vector<double>(state.x, state.x + size);
            std::ranges::transform(error, error.begin(), std::negate());
            add(restriction, state.level, nullptr);
        }
        add(state.a == nullptr                     ? exactSolve
            : state.point == CyclePoint::smoothed  ? smoothingDown
            : state.point == CyclePoint::corrected ? correction
                                                   : smoothingUp,
            state.level, state.x);
    };
    std::vector<double> change(first.size());
    cycle.apply(residualOfError(*found.system, first).data(), change.data());
    observer = nullptr;
}

void repeatCycles(LinearOperator<double>& cycle, int side, InspectedMultigrid& found, TaskControl& control) {
    constexpr int mostCycles = 60, cyclesToSurvive = 20;
    const LinearSystem& system = *found.system;
    std::vector<double> x(system.rhs.size()), change(x.size());
    const auto improve = [&](std::vector<double>& iterate, const std::vector<double>& residual) {
        control.awaitTurn(1);
        cycle.apply(residual.data(), change.data());
        std::ranges::transform(iterate, change, iterate.begin(), std::plus());
    };
    while (found.history.size() <= mostCycles && std::isnan(firstBelow(found.history))) {
        const std::vector<double> residual = residualOf(system, x);
        found.history.push_back(normOf(residual) / normOf(system.rhs));
        improve(x, residual);
    }
    found.survivor = speckle(side);
    for (int done = 0; done < cyclesToSurvive; ++done) {
        const double before = normOf(found.survivor);
        improve(found.survivor, residualOfError(system, found.survivor));
        found.rate = normOf(found.survivor) / before;
    }
    const double largest = std::max(std::ranges::max(found.survivor), -std::ranges::min(found.survivor));
    for (double& value : found.survivor)
        value /= largest;
}

} // namespace

InspectedMultigrid inspectMultigrid(int side, Anisotropy anisotropy, double strength, TaskControl& control) {
    InspectedMultigrid found{.system = anisotropicSystem(side, anisotropy)};
    const SolverSpec method = SolverSpec("cg+amg(coarsening=aggregation)").with("strength", strength);
    Executor exec(Device::cpu());
    DeviceMatrix matrix(exec, *found.system->matrix, Packing::best);
    SolveRecord record;
    record.levels = &found.levels;
    const auto cycle = makeOperator<double>(
        {*method.preconditioner(), matrix, *found.system, true, exec, SolveSettings(), nullptr, record, control});

    found.unknownOfCell = {naturalOrder(side * side)};
    for (std::size_t level = 1; level < found.levels.size(); ++level) {
        std::vector<Index> coarser = found.unknownOfCell.back();
        for (Index& unknown : coarser)
            unknown = unknown < 0 ? unknown : found.levels[level - 1].coarseOf[unknown];
        found.unknownOfCell.push_back(std::move(coarser));
    }
    watchOneCycle(*cycle, side, found, control);
    repeatCycles(*cycle, side, found, control);
    found.withCg = recordOf(*found.system, true, method, 200, control);
    return found;
}

std::array<double, 2> roughnessOf(std::span<const double> values, int side) {
    std::vector<double> along, down;
    for (int cell = 0; cell < side * side; ++cell) {
        if (cell % side > 0)
            along.push_back(values[cell] - values[cell - 1]);
        if (cell >= side)
            down.push_back(values[cell] - values[cell - side]);
    }
    return {normOf(along) / normOf(values), normOf(down) / normOf(values)};
}

} // namespace residua
