#include "engine/study/model_summary.hpp"

namespace residua {
namespace {

const Run* mostAccurateRun(const StudySystem& system) {
    const Run* best = nullptr;
    for (const auto& run : system.runs)
        if (isSuccess(run->outcome.verdict) && !run->frames.empty() &&
            (best == nullptr || run->residual < best->residual))
            best = run.get();
    return best;
}

} // namespace

bool lacksModelSummary(const StudySystem& system) {
    const Run* run = system.problem && system.problem->input->mesh ? mostAccurateRun(system) : nullptr;
    return run != nullptr && (!system.modelSummary || run->residual < 0.01 * system.modelSummary->residual);
}

std::shared_ptr<const ModelSummary> modelSummaryOf(const StudySystem& system, TaskControl& control) {
    if (!lacksModelSummary(system))
        return system.modelSummary;
    const Run& run = *mostAccurateRun(system);
    ModelSummary summary = summariseModel(*system.problem, run.frames.back()->solution, control);
    summary.residual = run.residual;
    return std::make_shared<const ModelSummary>(std::move(summary));
}

} // namespace residua
