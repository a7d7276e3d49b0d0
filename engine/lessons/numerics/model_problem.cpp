#include "engine/lessons/numerics/model_problem.hpp"

#include "engine/builtin/builtins.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/run/race.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/solvers/direct/factors.hpp"
#include "kernels/solvers/solver.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

std::shared_ptr<const Problem> modelProblem(const std::string& builtin, TaskControl& control) {
    static Memo<Problem> memo;
    return memo.get(builtin, [&] {
        return *makeProblem(std::make_shared<const Input>(makeBuiltin(builtin, control).value()), {}, control);
    });
}

std::shared_ptr<const Problem> poissonProblem(int side, TaskControl& control) {
    return modelProblem("poisson2d:" + std::to_string(side), control);
}

RunRequest onCpu(SolverSpec method, SolveSettings settings) {
    settings.force = true;
    return {std::move(method), Device::cpu(), settings};
}

std::shared_ptr<const Run> solveOnCpu(const Problem& problem, const SolverSpec& method, const SolveSettings& settings,
                                      TaskControl& control) {
    const RunRequest request = onCpu(method, settings);
    std::shared_ptr<const Run> run = race(problem, {&request, 1}, {}, control).front();
    if (run->outcome.verdict == Verdict::cancelled)
        throw Cancelled();
    return run;
}

Iterates iteratesOf(const LinearSystem& system, const SolverSpec& method, const SolveSettings& settings, int iterations,
                    TaskControl& control) {
    const std::vector<double> start = system.start.empty() ? std::vector<double>(system.rhs.size()) : system.start;
    const LinearSystem forChange{system.matrix, residualOf(system, start), {}, system.stencil, {}};
    Solver solver(forChange, true, method, settings, Device::cpu(), control);
    Iterates iterates{{start}, {}};
    while (!solver.ended() && solver.record().iterations < iterations) {
        solver.advance(control.awaitTurn(1));
        if (solver.record().iterations < std::ssize(iterates.x)) // it broke down within the step
            continue;
        std::vector<double>& x = iterates.x.emplace_back(solver.iterate().solution);
        std::ranges::transform(x, start, x.begin(), std::plus());
    }
    iterates.record = solver.record();
    return iterates;
}

std::shared_ptr<const LinearSystem> systemOf(std::span<const Matrix::Entry> entries, std::vector<double> b) {
    const auto rows = static_cast<Index>(b.size());
    return std::make_shared<const LinearSystem>(LinearSystem{
        .matrix = std::make_shared<const Matrix>(Matrix::fromEntries(rows, rows, entries)), .rhs = std::move(b)});
}

SolveRecord recordOf(const LinearSystem& system, bool symmetric, const SolverSpec& method, int iterations,
                     TaskControl& control) {
    Solver solver(system, Structure{symmetric}, method, {.maxIterations = iterations, .force = true}, Device::cpu(),
                  control);
    while (!solver.ended() && std::isnan(firstBelow(solver.record().history)))
        solver.advance(control.awaitTurn(50));
    SolveRecord record = solver.record();
    if (const double end = firstBelow(record.history); !std::isnan(end)) // the error's check may take it further
        record.history.resize(static_cast<std::size_t>(end) + 1);
    return record;
}

double firstBelow(std::span<const double> history, double level) {
    const auto found = std::ranges::find_if(history, [level](double value) { return value <= level; });
    return found != history.end() ? static_cast<double>(found - history.begin()) : NAN;
}

std::vector<double> exactSolution(const Matrix& matrix, std::span<const double> b, TaskControl& control) {
    const std::unique_ptr<Factors> factors = factorise(matrix, {}, control);
    std::vector<double> x(b.size(), NAN);
    if (factors)
        factors->solve(b.data(), x.data(), false);
    return x;
}

double relativeError(std::span<const double> x, std::span<const double> exact) {
    std::vector<double> error(x.size());
    std::ranges::transform(x, exact, error.begin(), std::minus());
    return normOf(error) / normOf(exact);
}

std::vector<double> residualOf(const LinearSystem& system, std::span<const double> x) {
    std::vector<double> r = system.rhs;
    for (Index row = 0; row < system.matrix->rows; ++row)
        system.matrix->forEachInRow(row, [&](Index column, double value) { r[row] -= value * x[column]; });
    return r;
}

double lateRate(std::span<const double> history) {
    // A residual may swing, so whole stretches are compared, of an even length for the swings of a negative eigenvalue.
    const std::size_t stretch = history.size() / 8 * 2;
    double fall = 0;
    for (std::size_t k = history.size() - stretch; k < history.size(); ++k)
        fall += std::log(history[k] / history[k - stretch]);
    return stretch > 0 ? std::exp(fall / static_cast<double>(stretch * stretch)) : NAN;
}

} // namespace residua
