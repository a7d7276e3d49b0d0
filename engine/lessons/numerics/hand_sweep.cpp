#include "engine/lessons/numerics/hand_sweep.hpp"

#include "engine/lessons/numerics/model_problem.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/ordering.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

Problem plate(int side, TaskControl& control) {
    Problem problem = *poissonProblem(side, control);
    std::vector<double>& b = problem.system->rhs;
    std::fill(std::fill_n(b.begin(), side, HandSweeps::hotEdge), b.end(), 0);
    return problem;
}

SolverSpec solverFor(SweepKind kind, bool byColour) {
    return kind == SweepKind::jacobi ? "jacobi" : byColour ? "gauss-seidel" : "gauss-seidel(order=natural)";
}

LinearSystem renumbered(const LinearSystem& system, std::span<const Index> order) {
    LinearSystem result;
    result.matrix = std::make_shared<const Matrix>(permute(*system.matrix, order));
    for (const Index cell : order)
        result.rhs.push_back(system.rhs[cell]);
    return result;
}

} // namespace

HandSweeps::HandSweeps(int side, SweepKind kind, CellOrder order, int sweeps, TaskControl& control)
    : side_(side), kind_(kind), order_(naturalOrder(side * side)) {
    if (order == CellOrder::backward)
        std::ranges::reverse(order_);
    if (order == CellOrder::shuffled)
        std::ranges::sort(order_, {}, [](Index cell) { return hashToUnit(cell + 1); });
    if (kind == SweepKind::redBlack)
        std::ranges::stable_partition(order_, [this](Index cell) { return isRed(cell); });
    positions_ = positionsIn(order_);

    // The parallel kernel has no order to choose, so any other order is the serial sweep of a renumbered system.
    const bool parallel = kind == SweepKind::redBlack && order == CellOrder::forward;
    const LinearSystem system = *plate(side, control).system;
    const SolveSettings settings{.tolerance = 1e-14};
    const SolverSpec solver = solverFor(kind, parallel);
    values_ = iteratesOf(parallel ? system : renumbered(system, order_), solver, settings, sweeps, control).x;
    values_.resize(sweeps + 1, values_.back());
    if (!parallel)
        for (std::vector<double>& values : values_)
            std::ranges::transform(positions_, values.begin(), [visited = values](Index at) { return visited[at]; });
}

double HandSweeps::valueAt(int column, int row, int sweeps) const {
    if (row < 0)
        return hotEdge;
    return column < 0 || column >= side_ || row >= side_ ? 0 : values_[sweeps][row * side_ + column];
}

bool HandSweeps::readsFresh(Index cell, Index neighbour) const {
    return kind_ != SweepKind::jacobi && positions_[neighbour] < positions_[cell];
}

std::array<HandSweeps::Reading, 4> HandSweeps::readings(Index cell, int sweep) const {
    const auto read = [&](int column, int row) {
        const bool inside = std::min(column, row) >= 0 && std::max(column, row) < side_;
        const bool fresh = inside && readsFresh(cell, row * side_ + column);
        return Reading{column, row, valueAt(column, row, fresh ? sweep : sweep - 1), fresh};
    };
    const int column = cell % side_, row = cell / side_;
    return {read(column - 1, row), read(column + 1, row), read(column, row - 1), read(column, row + 1)};
}

std::vector<std::vector<Index>> HandSweeps::rounds(bool atOnce) const {
    std::vector<std::vector<Index>> rounds;
    std::vector<std::size_t> roundOf(order_.size());
    for (const Index cell : order_) {
        std::size_t round = atOnce ? 0 : rounds.size();
        for (const Reading& reading : readings(cell, 1))
            if (reading.fresh)
                round = std::max(round, roundOf[reading.row * side_ + reading.column] + 1);
        roundOf[cell] = round;
        rounds.resize(std::max(rounds.size(), round + 1));
        rounds[round].push_back(cell);
    }
    return rounds;
}

double HandSweeps::worstMismatch() const {
    double worst = 0;
    for (int sweep = 1; sweep < std::ssize(values_); ++sweep) {
        for (const Index cell : order_) {
            double sum = 0;
            for (const Reading& reading : readings(cell, sweep))
                sum += reading.value;
            worst = std::max(worst, std::abs(sum / 4 - values_[sweep][cell]));
        }
    }
    return worst;
}

Runs solvePlate(int side, TaskControl& control) {
    const Problem problem = plate(side, control);
    Runs runs;
    for (const SweepKind kind : {SweepKind::jacobi, SweepKind::gaussSeidel, SweepKind::redBlack})
        runs.push_back(solveOnCpu(problem, solverFor(kind, kind == SweepKind::redBlack), {}, control));
    return runs;
}

} // namespace residua
