#include "engine/study/recording/batch_results.hpp"

#include "engine/model/thinning.hpp"
#include "engine/study/origin.hpp"
#include "engine/study/recording/driven_solve.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace residua {

bool isBatchFolder(const std::string& path) {
    std::error_code absent;
    return std::filesystem::is_regular_file(std::filesystem::path(path) / batchStudyName, absent) && !path.empty();
}

std::string batchStem(std::size_t run) {
    return fmt::format("run-{}", run + 1);
}

void takeBatchResults(Study& study, const std::string& folder, TaskControl& control) {
    for (std::size_t k = 0; k < study.runs.size(); ++k) {
        if (!study.runs[k]->parallel)
            continue;
        recording::DrivenSolve solve(*study.problem, folder + "/" + batchStem(k), *study.runs[k]);
        solve.setFrameBudget((study.problem->thinning ? thinnedBudget : storedBudget) / study.runs.size());
        solve.read(control);
        solve.end(std::nullopt, std::nullopt, control);
        study.runs[k] = std::make_shared<const Run>(solve.run());
    }
    editOrigin(study, [](Origin& origin) { origin.studyFile.clear(); }); // so that saving leaves the plan as it is
}

} // namespace residua
