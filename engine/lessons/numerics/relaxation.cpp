#include "engine/lessons/numerics/relaxation.hpp"

#include "engine/analysis/arnoldi.hpp"
#include "engine/analysis/estimate_spectrum.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/lessons/numerics/model_problem.hpp"
#include "engine/lessons/numerics/smoothing.hpp"
#include "kernels/solvers/solver.hpp"

#include <cmath>

namespace residua {
namespace {

SolverSpec sorWith(std::optional<double> omega) {
    return SolverSpec("rb-sor").with("omega", omega);
}

} // namespace

Relaxation::Relaxation(int side, TaskControl& control) : control_(control), problem_(poissonProblem(side, control)) {
    static Memo<Spectrum> memo;
    spectra_.all = {*memo.get(std::to_string(side),
                              [&] { return estimateSpectrum(*problem_, {.name = "jacobi"}, Effort::quick, control); })};
}

std::vector<std::vector<double>> Relaxation::profiles(double omega, int sweeps) const {
    auto rows = iteratesOf(*problem_->system, sorWith(omega), {}, sweeps, control_).x;
    for (std::vector<double>& x : rows)
        x = middleRow(x);
    rows.resize(sweeps + 1, rows.back());
    return rows;
}

std::vector<double> Relaxation::middleRow(std::span<const double> x) const {
    const Index side = problem_->system->stencil->shape.nx;
    const auto row = x.subspan(side / 2 * side, side);
    return {row.begin(), row.end()};
}

std::shared_ptr<const Run> Relaxation::solve(std::optional<double> omega) const {
    return solveOnCpu(*problem_, sorWith(omega), {.maxIterations = mostSweeps}, control_);
}

double Relaxation::measuredRate(double omega) const {
    // A solve is over before the rate has settled. So each leg starts from the last one's residual, scaled up.
    constexpr int legs = 36, sweepsEach = 16;
    LinearSystem system = *problem_->system;
    std::vector<double> history{1};
    for (int leg = 0; leg < legs; ++leg) {
        Solver solver(system, true, sorWith(omega), {.tolerance = 1e-14}, Device::cpu(), control_);
        solver.advance(sweepsEach);
        for (const double before = history.back(); const double left : std::span(solver.record().history).subspan(1))
            history.push_back(before * left);
        system.rhs = solver.iterate().residual;
    }
    return lateRate(history);
}

double Relaxation::predictedRate(double omega) const {
    Run run;
    run.method = "rb-sor";
    run.solver = run.method;
    run.omega = omega;
    run.history = {1};
    return predict(spectra_, run).value_or(Prediction{NAN}).rate;
}

double Relaxation::jacobiRate() const {
    return 1 - spectra_.all.front().eigenvalues.front().real();
}

Sweep Relaxation::counts() const {
    const RunRequest request = onCpu("rb-sor", {.maxIterations = mostSweeps});
    return runSweep(*problem_, SweepParameter::omega, {leastOmega, 1.98, 38}, {&request, 1}, {}, control_);
}

std::vector<std::complex<double>> Relaxation::eigenvalues(double omega) const {
    LinearSystem system = *problem_->system;
    const Index unknowns = system.matrix->rows;
    system.rhs.assign(unknowns, 0);
    const LinearMap sweep = [&](const double* error, double* next) {
        system.start.assign(error, error + unknowns);
        std::ranges::copy(iteratesOf(system, sorWith(omega), {}, 1, control_).x.back(), next);
    };
    return arnoldi(sweep, speckle(system.stencil->shape.nx), unknowns, [](const RitzValues&) { return false; }).values;
}

} // namespace residua
