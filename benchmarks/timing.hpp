#pragma once

// What the solver benchmarks share: medians, and a check of each result outside the timing.

#include "benchmarks/problems.hpp"
#include "engine/analysis/measure_speed.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/buffer.hpp"
#include "kernels/solvers/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua::benchmark {

constexpr int repeats = 5;

/// |b - Ax| / |b| by a plain loop on the host.
inline double residualOf(const LinearSystem& system, std::span<const double> x) {
    double ofResidual = 0, ofRhs = 0;
#pragma omp parallel for reduction(+ : ofResidual, ofRhs)
    for (Index row = 0; row < system.matrix->rows; ++row) {
        double r = system.rhs[row];
        system.matrix->forEachInRow(row, [&](Index column, double a) { r -= a * x[column]; });
        ofResidual += r * r;
        ofRhs += system.rhs[row] * system.rhs[row];
    }
    return std::sqrt(ofResidual / ofRhs);
}

struct Timing {
    std::int64_t iterations = 0;
    double setupSeconds = 0, solveSeconds = 0;
    double bytesEach = 0; ///< that an iteration must move

    double microsecondsEach() const { return 1e6 * solveSeconds / static_cast<double>(iterations); }
};

/// The median of each time, after a warm-up.
template <class Run>
Timing medianOf(const Run& run) {
    Timing timing = run();
    std::vector<double> setups, solves;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        timing = run();
        setups.push_back(timing.setupSeconds);
        solves.push_back(timing.solveSeconds);
    }
    std::ranges::sort(setups);
    std::ranges::sort(solves);
    timing.setupSeconds = setups[repeats / 2];
    timing.solveSeconds = solves[repeats / 2];
    return timing;
}

/// Times Residua's solver, its checks of the true residual included. Throws if the host disagrees with it.
inline Timing timeSolver(const Problem& problem, const SolverSpec& method, const SolveSettings& settings,
                         Device device) {
    return medianOf([&] {
        Solver solver(*problem.system, problem.facts, method, settings, device);
        while (!solver.ended())
            solver.advance(32);
        const SolveRecord& record = solver.record();
        const double residual = residualOf(*problem.system, solver.iterate().solution);
        const bool endedWell = isSuccess(record.outcome.verdict) || record.outcome.verdict == Verdict::limit;
        if (!endedWell || !(std::abs(residual - record.residual) <= 1e-2 * residual + 1e-14))
            throw std::runtime_error(fmt::format("{} reports {} where the host finds {}. {}", method.text(),
                                                 record.residual, residual, sentenceOf(record.outcome.why)));
        return Timing{record.iterations, record.setupSeconds, record.solveSeconds, record.cost.bytes};
    });
}

inline Device deviceNamed(const std::string& word) {
    if (word != "cpu" && word != "cuda")
        throw std::invalid_argument(fmt::format("The first argument is cpu or cuda, not '{}'.", word));
    return word == "cpu" ? Device::cpu() : Device::cuda();
}

/// Runs a benchmark's body on the program's arguments, or on `defaults` if there are none.
template <class Body>
int runOn(int argc, char** argv, const std::vector<std::string>& defaults, const Body& body) noexcept {
    try {
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
        body(argc > 1 ? std::vector<std::string>(argv + 1, argv + argc) : defaults);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

} // namespace residua::benchmark
