#include "engine/study/recording/batch_results.hpp"

#include "engine/model/thinning.hpp"
#include "engine/study/origin.hpp"
#include "engine/study/recording/driven_solve.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace residua {

bool isBatchFolder(const std::string& path) {
    std::error_code absent;
    return std::filesystem::is_regular_file(std::filesystem::path(path) / batchStudyName, absent) && !path.empty();
}

bool isBatchStudy(const std::string& path) {
    std::error_code absent;
    std::filesystem::path file = path;
    return file.filename() == batchStudyName && std::filesystem::exists(file.replace_filename(batchScriptName), absent);
}

std::string batchStem(std::size_t run) {
    return fmt::format("run-{}", run + 1);
}

void takeBatchResults(Study& study, const std::string& path, TaskControl& control) {
    for (std::size_t k = 0; k < study.runs.size(); ++k) {
        if (!study.runs[k]->parallel || !study.runs[k]->parallel->rankStarts.empty())
            continue;
        const std::string stem = std::filesystem::path(path).replace_filename(batchStem(k));
        int exitCode = 0;
        const bool hasEnded = static_cast<bool>(std::ifstream(stem + ".exit") >> exitCode);
        recording::DrivenSolve solve(*study.problem, stem, *study.runs[k]);
        solve.setFrameBudget((study.problem->thinning ? thinnedBudget : storedBudget) / study.runs.size());
        solve.read(control);
        solve.end(hasEnded ? std::optional(exitCode) : std::nullopt, std::nullopt, control);
        study.runs[k] = std::make_shared<const Run>(solve.run());
    }
    editOrigin(study, [](Origin& origin) { origin.studyFile.clear(); }); // so that saving leaves the plan as it is
}

} // namespace residua
