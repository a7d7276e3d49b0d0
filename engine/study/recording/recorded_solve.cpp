#include "engine/study/recording/recorded_solve.hpp"

#include "engine/study/systems.hpp"

namespace residua {

std::shared_ptr<const Problem> problemNotKept(const std::string& program) {
    auto problem = std::make_shared<Problem>();
    const auto empty = std::make_shared<const Matrix>();
    problem->input = std::make_shared<const Input>(Input{.source = program, .name = program, .matrix = empty});
    problem->system.emplace().matrix = empty;
    problem->lacksMatrix = true;
    return problem;
}

bool hasFailed(const StudySystem& system) {
    const Verdict verdict = system.recorded ? system.runs.front()->outcome.verdict : Verdict::running;
    return verdict != Verdict::running && verdict != Verdict::cancelled && verdict != Verdict::notChecked &&
           !isSuccess(verdict);
}

std::size_t mostTellingSolve(const Study& study) {
    const std::vector<const StudySystem*> systems = systemsOf(study);
    std::size_t best = systems.size() - 1;
    for (std::size_t k = 0; k < systems.size(); ++k) {
        if (isHistoryOnly(*systems[k]))
            continue;
        best = k;
        if (hasFailed(*systems[k]))
            break;
    }
    return best;
}

} // namespace residua
