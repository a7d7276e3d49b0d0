#include "engine/report/analysis_requests.hpp"

#include "engine/analysis/measure_speed.hpp"
#include "engine/analysis/run_sweep.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/run_style.hpp"

#include <algorithm>

namespace residua {

std::vector<RunRequest> choicesOf(const Runs& runs) {
    std::vector<RunRequest> choices;
    for (const auto& run : runs)
        if (!run->solver.traits().foreign && !run->parallel)
            choices.push_back(choiceOf(*run));
    return choices;
}

std::vector<RunRequest> sweptRequests(const std::vector<RunRequest>& requests, SweepParameter parameter) {
    std::vector<RunRequest> chosen;
    for (const RunRequest& each : requests) {
        const RunRequest request = withValue(each, parameter, std::nullopt);
        if (!request.solver.traits().foreign && dependsOn(request, parameter) &&
            std::ranges::count(chosen, requestTitle(request), requestTitle) == 0)
            chosen.push_back(request);
    }
    return chosen;
}

std::vector<RunRequest> timedRequests(const Runs& runs, bool everyKernel) {
    std::vector<RunRequest> all;
    for (const auto& run : runs) {
        if (run->history.empty() || !run->solver.type().make.method)
            continue;
        const RunRequest choice = choiceOf(*run);
        for (const RunRequest& request : everyKernel ? withEachKernel(choice) : std::vector{choice})
            if (std::ranges::none_of(all, [&](const RunRequest& other) { return other.solver == request.solver; }))
                all.push_back(request);
    }
    return all;
}

void storeSpeeds(Study& study, std::vector<DeviceSpeed> SpeedReport::* list, const std::vector<DeviceSpeed>& speeds) {
    SpeedReport report = study.speed ? *study.speed : SpeedReport();
    report.*list = speeds;
    study.speed = std::make_shared<const SpeedReport>(std::move(report));
}

} // namespace residua
