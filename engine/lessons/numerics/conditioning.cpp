#include "engine/lessons/numerics/conditioning.hpp"

#include "engine/analysis/estimate_spectrum.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "engine/lessons/numerics/model_problem.hpp"

#include <cmath>

namespace residua {

ConditionedSolve solveConditioned(int cells, const std::string& preconditioner, TaskControl& control) {
    const auto problem = poissonProblem(cells - 1, control);
    return {estimateSpectrum(*problem, {.name = preconditioner}, Effort::quick, control),
            solveOnCpu(*problem, preconditioned("cg", preconditioner), {}, control)};
}

SweepSeries countsOverMeshes(int fewestCells, int mostCells, const std::string& preconditioner, TaskControl& control) {
    const RunRequest request = onCpu(preconditioned("cg", preconditioner));
    const SweepRange sides{fewestCells - 1.0, mostCells - 1.0, 5};
    return runSweep(*poissonProblem(fewestCells - 1, control), SweepParameter::size, sides, {&request, 1}, {}, control)
        .series.front();
}

BoundOfRun boundOf(const Spectra& spectra, const Run& run) {
    const std::optional<Prediction> bound = predict(spectra, run);
    if (!bound || !bound->isBound)
        return {NAN, NAN};
    double closest = 0;
    for (int iteration = 0; const double residual : run.history)
        closest = std::max(closest, residual / (bound->factor * std::pow(bound->rate, iteration++)));
    return {bound->iterationsToFall(run.request.settings.tolerance), closest};
}

} // namespace residua
