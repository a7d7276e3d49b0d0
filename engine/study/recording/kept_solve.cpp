#include "engine/study/recording/kept_solve.hpp"

#include "engine/diagnose/findings.hpp"
#include "engine/run/field_residuals.hpp"
#include "engine/study/recording/kept_problem.hpp"
#include "engine/study/recording/measure_error.hpp"
#include "kernels/base/vectors.hpp"

#include <fmt/format.h>

namespace residua::recording {
namespace {

/// A sentence that names the first row with a value that is not finite; empty if there is none.
std::string whereNotFinite(const KeptArrays& arrays) {
    const Matrix& matrix = arrays.matrix;
    for (Index row = 0; row < matrix.rows; ++row) {
        bool isFinite = true;
        matrix.forEachInRow(row, [&](Index /*column*/, double value) { isFinite = isFinite && std::isfinite(value); });
        if (!isFinite || !std::isfinite(arrays.rhs[row]))
            return fmt::format("Row {} of the {} holds NaN or infinity, so the fault lies in the assembly.",
                               row / (matrix.isComplex ? 2 : 1) + 1, isFinite ? "right-hand side" : "matrix");
    }
    return {};
}

} // namespace

void KeptSolve::makeSystem(std::vector<double> start, TaskControl& control) {
    KeptArrays arrays = parts_.takeSystem();
    kept_.fault = whereNotFinite(arrays);
    if (!kept_.fault.empty())
        return;
    nullVectors_ = std::move(arrays.nullVectors);
    isOnlyPreconditioner_ = arrays.isOnlyPreconditioner;
    if (!std::isfinite(normOf(start)))
        start.clear();
    kept_.system = systemOf(std::move(arrays), std::move(start), program_, setup_, true, control);
}

Frame checkedFrame(Run& run, const Problem& problem, KeptIterate iterate) {
    const LinearSystem& system = *problem.system;
    const bool hasProduct = iterate.product.size() == iterate.x.size();
    const double load = normOf(system.rhs);
    Frame frame{iterate.iteration, std::move(iterate.x), system.rhs};
    for (Index row = 0; row < system.matrix->rows; ++row) {
        double product = hasProduct ? iterate.product[row] : 0;
        if (!hasProduct)
            system.matrix->forEachInRow(row, [&](Index column, double a) { product += a * frame.solution[column]; });
        frame.residual[row] = (system.rhs[row] - product) / (load > 0 ? load : 1);
    }
    while (!run.frames.empty() && run.frames.back()->iteration >= frame.iteration)
        run.frames.pop_back();
    std::erase_if(run.trueResiduals, [&](const TrueResidual& known) { return known.iteration >= frame.iteration; });
    run.iterations = frame.iteration;
    run.trueResiduals.push_back({frame.iteration, normOf(frame.residual)});
    addFieldResiduals(run, problem, frame.residual);
    return frame;
}

void KeptSolve::addFrame(KeptIterate iterate) {
    if (isOnlyPreconditioner_ && iterate.product.size() != iterate.x.size())
        return;
    Frame frame = checkedFrame(kept_.figures, *kept_.system.problem, std::move(iterate));
    kept_.figures.frames.push_back(std::make_shared<const Frame>(std::move(frame)));
}

bool KeptSolve::read(const LoggedSolve& solve, bool isOver, TaskControl& control) {
    if (!kept_.fault.empty() || !parts_.read(control))
        return false;
    const bool hasChanged = parts_.hasIterate() || !kept_.system.problem;
    std::optional<KeptIterate> first;
    if (!kept_.system.problem) {
        if (parts_.hasIterate())
            first = parts_.takeIterate();
        else if (!isOver && solve.iterations == 0 && !solve.claim) // the start is about to come
            return false;
        makeSystem(first && first->iteration == 0 ? first->x : std::vector<double>(), control);
    }
    if (first && kept_.system.problem)
        addFrame(*std::move(first));
    while (kept_.system.problem && parts_.hasIterate()) {
        addFrame(parts_.takeIterate());
        isExamined_ = false;
    }
    return hasChanged;
}

bool KeptSolve::examine(const LoggedSolve& solve, TaskControl& control) {
    const auto& frames = kept_.figures.frames;
    if (!solve.claim || !kept_.system.problem || isOnlyPreconditioner_ || std::exchange(isExamined_, true))
        return false;
    const bool mayBeRight = solve.claim == Claim::converged || solve.claim == Claim::unsaid;
    if (mayBeRight && !frames.empty() && frames.back()->iteration == solve.iterations) {
        const MeasuredError error =
            measureError(*kept_.system.problem, frames.back()->solution, nullVectors_, solve.tolerance(),
                         std::max(solve.isDoubtful ? 10.0 : 2.0, 2 * solve.seconds), control);
        kept_.figures.errorEstimate = error.ofFields;
        kept_.errorOfSmallValues = error.ofSmallValues;
    }
    if (!mayBeRight && !setup_.layOutMatrix) // with a layout, that has been done
        kept_.system.problem = examinedThoroughly(kept_.system.problem, control);
    return true;
}

} // namespace residua::recording
