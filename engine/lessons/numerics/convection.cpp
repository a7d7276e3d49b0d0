#include "engine/lessons/numerics/convection.hpp"

#include "engine/lessons/numerics/model_problem.hpp"
#include "kernels/solvers/solver.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {

int FlowSolve::rises() const {
    int count = 0;
    for (std::size_t k = 1; k < residuals.size(); ++k)
        count += residuals[k] > residuals[k - 1] ? 1 : 0;
    return count;
}

double FlowSolve::worstJump() const {
    double worst = 0;
    for (std::size_t k = 1; k < residuals.size(); ++k)
        worst = std::max(worst, residuals[k] / residuals[k - 1]);
    return worst;
}

double FlowSolve::shareOfEstimate() const {
    double share = 0;
    for (std::size_t k = 1; k < residuals.size(); ++k)
        share = std::max(share, residuals[k] / record.history[k]);
    return share;
}

FlowSolve solveFlow(double peclet, const std::string& method, TaskControl& control) {
    constexpr int mostIterations = 100;
    const auto problem = modelProblem(fmt::format("convdiff2d:{}:{}", flowSide, peclet), control);
    // A race would refuse CG, whose failure is to be seen.
    Solver solver(*problem->system, peclet == 0, method,
                  {.maxIterations = mostIterations, .traceTrueResidual = true, .force = true}, Device::cpu(), control);
    solver.advance(mostIterations);
    FlowSolve solve{
        SolverSpec(method).title(), solver.record(), {}, solver.iterate().solution, {problem, &*problem->system}};
    for (const TrueResidual& known : solve.record.trueResiduals)
        solve.residuals.push_back(known.residual);
    return solve;
}

} // namespace residua
