#include "engine/lessons/numerics/true_error.hpp"

#include "engine/problem/make_problem.hpp"
#include "kernels/base/vectors.hpp"

#include <cmath>
#include <numbers>

namespace residua {
namespace {

constexpr int longestRun = 400;

/// Calls visit(row, column, value) for each entry of the five-point Laplacian.
void forEachOfLaplacian(const std::function<void(Index, Index, double)>& visit) {
    const auto problem = poissonProblem(plateSide, TaskControl::none());
    for (Index row = 0; row < plateSide * plateSide; ++row)
        problem->system->matrix->forEachInRow(row, std::bind_front(visit, row));
}

std::shared_ptr<const Problem> triangulatedSquare(int cells, TaskControl& control) {
    Mesh mesh{.dim = 2};
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            const Index node = mesh.nodes(), below = node - cells - 1;
            mesh.points.push_back({1.0 * column / cells, 1.0 * row / cells, 0});
            mesh.nodeIds.push_back(node + 1);
            if (row == 0 || column == 0)
                continue;
            mesh.cells.add(CellType::triangle, std::array{below - 1, below, node});
            mesh.cells.add(CellType::triangle, std::array{below - 1, node, node - 1});
        }
    }
    const Input input{.source = "square", .name = "square", .mesh = std::make_shared<const Mesh>(std::move(mesh))};
    return makeProblem(std::make_shared<const Input>(input), {}, control);
}

/// The integral of |∇u|² for -Δu = 1 on the unit square, from u's Fourier series.
double energyOfContinuum() {
    double energy = 1.0 / 12;
    for (int k = 1; k < 2000; k += 2)
        energy -= 16 * std::tanh(k * std::numbers::pi / 2) / std::pow(k * std::numbers::pi, 5);
    return energy;
}

} // namespace

std::shared_ptr<const LinearSystem> twoPlates(double factor) {
    const auto isNarrow = [](Index cell) { return cell % plateSide < narrowColumns; };
    std::vector<Matrix::Entry> entries;
    std::vector<double> b(static_cast<std::size_t>(plateSide) * plateSide);
    forEachOfLaplacian([&](Index row, Index column, double value) {
        // The loads are such that both plates get about as warm.
        const double width = isNarrow(row) ? narrowColumns + 1 : 0.85 * (plateSide - narrowColumns + 1);
        b[row] = (isNarrow(row) ? factor : 1) * 8 / (width * width);
        if (isNarrow(row) == isNarrow(column))
            entries.push_back({row, column, (isNarrow(row) ? factor : 1) * value});
    });
    return systemOf(entries, b);
}

std::shared_ptr<const LinearSystem> penalisedPlate(double penalty) {
    const auto isEnd = [](Index place) { return place == 0 || place == plateSide - 1; };
    std::vector<Matrix::Entry> entries;
    std::vector<double> b(static_cast<std::size_t>(plateSide) * plateSide);
    forEachOfLaplacian([&](Index row, Index column, double value) {
        const bool isHeld = row == column && (isEnd(row % plateSide) || isEnd(row / plateSide));
        entries.push_back({row, column, value + (isHeld ? penalty : 0)});
        b[row] = row % plateSide == 0 ? penalty : 0;
    });
    return systemOf(entries, b);
}

RunWithError runWithError(const LinearSystem& system, TaskControl& control) {
    RunWithError run{iteratesOf(system, "cg+jacobi", {}, longestRun, control),
                     exactSolution(*system.matrix, system.rhs, control),
                     {},
                     {},
                     {}};
    const auto scaledNorm = [&](std::vector<double> values) {
        for (Index row = 0; row < system.matrix->rows; ++row)
            values[row] /= system.matrix->at(row, row);
        return normOf(values);
    };
    const double scaledLoad = scaledNorm(system.rhs);
    for (const std::vector<double>& x : run.iterates.x) {
        const std::vector<double> residual = residualOf(system, x);
        run.residuals.push_back(normOf(residual) / normOf(system.rhs));
        run.scaledResiduals.push_back(scaledNorm(residual) / scaledLoad);
        run.errors.push_back(relativeError(x, run.exact));
    }
    return run;
}

DiscretisedRun runOnTriangles(int cells, TaskControl& control) {
    const auto problem = triangulatedSquare(cells, control);
    const LinearSystem& system = *problem->system;
    const std::vector<double> exact = exactSolution(*system.matrix, system.rhs, control);
    const double energy = energyOfContinuum();

    DiscretisedRun run{.system = {problem, &system},
                       .discretisationError = std::sqrt(1 - dotOf(exact, system.rhs) / energy),
                       .x = iteratesOf(system, "cg", {}, longestRun, control).x,
                       .summary = summariseModel(*problem, exact, control)};
    for (const std::vector<double>& x : run.x) {
        const std::vector<double> residual = residualOf(system, x);
        std::vector<double> error(x.size());
        std::ranges::transform(exact, x, error.begin(), std::minus());
        run.residuals.push_back(normOf(residual) / normOf(system.rhs));
        run.solverErrors.push_back(std::sqrt(std::abs(dotOf(error, residual)) / energy));
        // |u - x|² = |u|² - 2 (f, x) + (x, A x), and the elements integrate this load exactly.
        run.totalErrors.push_back(std::sqrt(1 - (dotOf(x, system.rhs) + dotOf(x, residual)) / energy));
    }
    run.enough = static_cast<std::size_t>(firstBelow(run.solverErrors, 0.1 * run.discretisationError));
    return run;
}

} // namespace residua
