#include "engine/lessons/numerics/path_planning.hpp"

#include "kernels/solvers/solver.hpp"
#include "kernels/sparse/grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace residua {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Calls visit(neighbour) for those of a cell's four that are not walls.
template <class Visit>
void forNeighbours(const Floor& floor, Index cell, const Visit& visit) {
    const Index column = cell % floor.shape.nx, row = cell / floor.shape.nx;
    for (const auto& [right, up] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}})
        if (floor.isFree(column + right, row + up))
            visit(cell + right + up * floor.shape.nx);
}

/// Laplace's equation in the cells that are not fixed. `valueOf` gives a fixed neighbour's value, and walls have
/// `ofWalls`, from which the solve starts everywhere.
template <class ValueOf>
std::vector<double> relax(const Floor& floor, const std::vector<std::uint8_t>& fixed, double ofWalls,
                          const ValueOf& valueOf, const SolveSettings& settings, std::int64_t& sweeps) {
    const Stencil stencil{floor.shape, 4, fixed};
    const Index cells = floor.shape.cells();
    LinearSystem system{std::make_shared<const Matrix>(gridMatrix(stencil)), std::vector(cells, 4 * ofWalls),
                        std::vector(cells, ofWalls), stencil};
    for (Index cell = 0; cell < cells; ++cell)
        if (fixed[cell] == 0)
            forNeighbours(floor, cell,
                          [&](Index other) { system.rhs[cell] += (fixed[other] != 0 ? valueOf(other) : 0) - ofWalls; });
    Solver solver(system, true, Method::parse("rb-sor"), settings, Device::cpu());
    solver.advance(settings.maxIterations);
    sweeps += solver.record().iterations;
    return solver.iterate().solution;
}

} // namespace

Floor serpentine(GridShape shape, Index rows) {
    Floor floor{shape, std::vector<std::uint8_t>(shape.cells()), 0};
    for (Index row = 1; row <= rows && row < shape.ny; row += 2) {
        const Index door = row % 4 == 1 ? shape.nx - 1 : 0;
        for (Index column = 0; column < shape.nx; ++column)
            floor.walls[row * shape.nx + column] = column != door ? 1 : 0;
    }
    return floor;
}

std::vector<Index> distancesToGoal(const Floor& floor) {
    std::vector<Index> distance(floor.shape.cells(), -1), queue{floor.goal};
    distance[floor.goal] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next)
        forNeighbours(floor, queue[next], [&](Index other) {
            if (distance[other] < 0) {
                distance[other] = distance[queue[next]] + 1;
                queue.push_back(other);
            }
        });
    return distance;
}

Potential plainPotential(const Floor& floor, std::int64_t mostSweeps, TaskControl& control) {
    control.report("Relaxing the potential", -1);
    std::vector<std::uint8_t> fixed = floor.walls;
    fixed[floor.goal] = 1;
    Potential potential;
    potential.height = relax(
        floor, fixed, 1, [](Index /*goal*/) { return 0.0; },
        {.tolerance = 1e-17, .maxIterations = mostSweeps, .kernels = {"by-colour"}}, potential.sweeps);
    potential.height[floor.goal] = 0;
    for (const double u : potential.height)
        potential.logGap.push_back(u < 1 ? std::log10(1 - u) : -infinity);
    return potential;
}

Potential rescaledPotential(const Floor& floor, TaskControl& control) {
    // A stage's error is about the tolerance, so a value above `trusted` has five good digits or more.
    constexpr double tolerance = 1e-13, trusted = 1e-7;
    const Index cells = floor.shape.cells();
    const std::vector<Index> distance = distancesToGoal(floor);
    std::vector<std::uint8_t> fixed(cells);
    std::ranges::transform(distance, fixed.begin(), [](Index moves) { return moves <= 0; });

    Potential potential{.logGap = std::vector(cells, -infinity), .stages = 0};
    std::vector<double>& logGap = potential.logGap;
    logGap[floor.goal] = 0;
    // Each stage fixes one cell at least: the neighbour of the largest value gets a quarter of it or more.
    for (; std::ranges::count(fixed, 0) > 0; ++potential.stages) {
        control.report("Relaxing the potential", static_cast<double>(std::ranges::count(fixed, 1)) / cells);
        double largest = -infinity;
        for (Index cell = 0; cell < cells; ++cell)
            if (fixed[cell] == 0)
                forNeighbours(floor, cell, [&](Index other) { largest = std::max(largest, logGap[other]); });
        const std::vector<double> gap = relax(
            floor, fixed, 0, [&](Index known) { return std::pow(10.0, logGap[known] - largest); },
            {.tolerance = tolerance, .kernels = {"by-colour"}}, potential.sweeps);
        for (Index cell = 0; cell < cells; ++cell)
            if (fixed[cell] == 0 && gap[cell] > trusted) {
                logGap[cell] = largest + std::log10(gap[cell]);
                fixed[cell] = 1;
            }
    }
    for (const double exponent : logGap)
        potential.height.push_back(-exponent);
    return potential;
}

Descent descend(const Floor& floor, const std::vector<double>& height) {
    const Index cells = floor.shape.cells(), columns = floor.shape.nx;
    Descent descent{std::vector<Index>(cells), std::vector<std::uint8_t>(cells)};
    std::iota(descent.next.begin(), descent.next.end(), 0);
    std::vector<Index> lowestFirst = descent.next;
    std::ranges::sort(lowestFirst, {}, [&](Index cell) { return height[cell]; });
    descent.arrives[floor.goal] = 1;
    for (const Index cell : lowestFirst) {
        const Index column = cell % columns, row = cell / columns;
        if (cell == floor.goal || floor.walls[cell] != 0)
            continue;
        double steepest = 0;
        for (int k = 0; k < 9; ++k) {
            const int right = k % 3 - 1, up = k / 3 - 1;
            const Index other = cell + right + up * columns;
            if (other == cell || !floor.isFree(column + right, row + up) || !floor.isFree(column + right, row) ||
                !floor.isFree(column, row + up))
                continue;
            if (const double slope = (height[cell] - height[other]) / std::hypot(right, up); slope > steepest) {
                steepest = slope;
                descent.next[cell] = other;
            }
        }
        descent.arrives[cell] = descent.arrives[descent.next[cell]];
    }
    return descent;
}

} // namespace residua
