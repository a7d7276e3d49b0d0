#include "app/cli/analyses.hpp"

#include "app/cli/flags.hpp"
#include "app/cli/terminal.hpp"
#include "engine/analysis/measure_speed.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/report/analysis_requests.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"

#include <fmt/format.h>

namespace residua::cli {
namespace {

void readSweep(Analyses& analyses, const std::string& text) {
    const std::string name = text.substr(0, text.find('='));
    analyses.sweep = static_cast<SweepParameter>(
        readChoice("--sweep", name, {sweepParameterNames.begin(), sweepParameterNames.end()}));
    if (name == text)
        return;
    const std::vector<std::string_view> parts = split(std::string_view(text).substr(name.size() + 1), ':');
    if (parts.size() != 2 && parts.size() != 3)
        throw InputError("--sweep",
                         fmt::format("'{}' is not a sweep such as omega, omega=1:1.9 or omega=1:1.9:10", text));
    analyses.from = readNumber("--sweep", std::string(parts[0]));
    analyses.to = readNumber("--sweep", std::string(parts[1]));
    if (parts.size() == 3)
        analyses.values = static_cast<int>(readCount("--sweep", std::string(parts[2]), 2, SweepRange::mostValues));
}

SweepRange sweepRangeOf(const Analyses& analyses, const Problem& problem, std::span<const RunRequest> requests) {
    const SweepRange usual = suggestedRange(problem, *analyses.sweep, requests);
    const bool refines = analyses.sweep == SweepParameter::size && problem.input->mesh;
    return {analyses.from.value_or(usual.from), analyses.to.value_or(usual.to),
            analyses.values.value_or(refines && analyses.to ? SweepRange::mostValues : usual.values)};
}

void sweepEach(const Analyses& analyses, Study& study, TaskControl& control) {
    const auto sweep = [&](StudySystem& system) {
        const std::vector<RunRequest> requests = sweptRequests(choicesOf(system.runs), *analyses.sweep);
        if (!requests.empty())
            runSweep(
                *system.problem, *analyses.sweep, sweepRangeOf(analyses, *system.problem, requests), requests,
                [&](const Sweep& sofar) { system.sweep = std::make_shared<const Sweep>(sofar); }, control);
    };
    std::ranges::for_each(study.earlier, sweep);
    sweep(study);
    std::ranges::for_each(study.later, sweep);
}

void printSweep(const Sweep& sweep) {
    std::vector<std::vector<std::string>> rows{
        {sweep.parameter == SweepParameter::size ? "unknowns" : std::string(nameOf(sweep.parameter))}};
    for (const SweepSeries& series : sweep.series) {
        rows[0].push_back(series.request.name());
        for (std::size_t k = 1; const SweepPoint& point : series.points) {
            if (k == rows.size())
                rows.push_back({fmt::to_string(point.value)});
            rows[k++].push_back(isSuccess(point.verdict) ? std::to_string(point.iterations)
                                                         : std::string(verdictName(point.verdict)));
        }
    }
    printTable(rows, std::string(rows[0].size(), 'r'));
    for (const SweepSeries& series : sweep.series) {
        const SweepPoint* best = bestOf(series);
        if (const auto growth = sweep.parameter == SweepParameter::size ? growthOf(series) : std::nullopt)
            fmt::print("{}: the iterations grow as the unknowns to the power {:.2f}.\n", series.request.name(),
                       *growth);
        else if (best != nullptr && sweep.parameter != SweepParameter::size)
            fmt::print("{}: best at {} = {}.\n", series.request.name(), nameOf(sweep.parameter), best->value);
    }
}

void printSpeeds(const std::vector<DeviceSpeed>& devices) {
    for (const DeviceSpeed& device : devices) {
        fmt::print("\nSpeed on {}, with {}, which copies {:.3g} GB/s:\n", device.problem, device.name,
                   device.copyBytesPerSecond / 1e9);
        std::vector<std::vector<std::string>> rows{{"method", "set-up", "an iteration", "of a copy"}};
        for (const KernelTiming& timing : device.timings) {
            const std::string name(trim(timing.method + " " + timing.kernel));
            const double share = timing.bytesPerSecond() / device.copyBytesPerSecond;
            rows.push_back(timing.failure.empty()
                               ? std::vector{name, formatSeconds(timing.setupSeconds),
                                             formatSeconds(timing.secondsEach()),
                                             timing.bytes > 0 ? fmt::format("{:.0f}%", 100 * share) : "-"}
                               : std::vector<std::string>{name, "-", "-", "-"});
        }
        printTable(rows, "lrrr");
        for (const KernelTiming& timing : device.timings)
            if (!timing.failure.empty())
                fmt::print("{}: {}\n", timing.method, timing.failure);
    }
}

Json sweepJson(const Sweep& sweep) {
    Json all = Json::array();
    for (const SweepSeries& series : sweep.series) {
        Json points = Json::array();
        for (const SweepPoint& point : series.points)
            points.push_back({{"value", point.value},
                              {"verdict", verdictName(point.verdict)},
                              {"iterations", point.iterations},
                              {"seconds", point.seconds}});
        all.push_back({{"method", series.request.name()}, {"points", points}});
    }
    return {{"parameter", nameOf(sweep.parameter)}, {"series", all}};
}

Json speedsJson(const std::vector<DeviceSpeed>& devices) {
    Json all = Json::array();
    for (const DeviceSpeed& device : devices) {
        Json timings = Json::array();
        for (const KernelTiming& timing : device.timings)
            timings.push_back({{"method", timing.method},
                               {"kernel", timing.kernel},
                               {"setup_seconds", timing.setupSeconds},
                               {"seconds_per_iteration", timing.secondsEach()},
                               {"bytes_per_second", timing.bytesPerSecond()},
                               {"failure", timing.failure}});
        all.push_back({{"device", device.device.name()},
                       {"hardware", device.name},
                       {"problem", device.problem},
                       {"copy_bytes_per_second", device.copyBytesPerSecond},
                       {"timings", timings}});
    }
    return all;
}

} // namespace

std::vector<Flag> analysisFlags(Analyses& analyses) {
    using Text = const std::string&;
    return {{"--sweep", "NAME[=FROM:TO[:N]]", "Solves again for N values of omega, damping or size",
             [&](Text text) { readSweep(analyses, text); }},
            {"--speed", "", "Times the methods on the CPU and on each GPU, against a plain copy",
             [&](Text) { analyses.speed = true; }},
            {"--every-kernel", "", "As --speed, with each kernel that a method offers",
             [&](Text) { analyses.speed = analyses.everyKernel = true; }},
            {"--benchmark", "", "Times a fixed list of methods on a large built-in problem, for about half a minute",
             [&](Text) { analyses.benchmark = true; }}};
}

void checkAnalyses(const Analyses& analyses, const Study& study, const std::vector<RunRequest>& requests) {
    if (!analyses.sweep)
        return;
    const std::vector<RunRequest> swept = sweptRequests(requests, *analyses.sweep);
    if (swept.empty() && analyses.sweep != SweepParameter::size)
        throw InputError("--sweep",
                         analyses.sweep == SweepParameter::omega
                             ? "none of the methods has an omega; name one with -m, such as rb-sor or cg+ssor"
                             : "only GaBP has a damping; give -m gabp");
    for (const StudySystem* system : systemsOf(study))
        if (!isHistoryOnly(*system))
            checkSweep(*system->problem, *analyses.sweep, sweepRangeOf(analyses, *system->problem, swept), swept);
}

ExitCode addAnalyses(const Analyses& analyses, Study& study, TaskControl& control) {
    const auto storeIn = [&](auto list) { return std::bind_front(storeSpeeds, std::ref(study), list); };
    try {
        if (analyses.sweep)
            sweepEach(analyses, study, control);
        const std::vector<RunRequest> timed = timedRequests(study.runs, analyses.everyKernel);
        if (analyses.speed && timed.empty())
            printMessage("No method iterated, so there is no speed to measure.");
        else if (analyses.speed)
            measureSpeed(*study.problem, timed, storeIn(&SpeedReport::race), control);
        if (analyses.benchmark)
            benchmarkMachine(benchmarkProblem(), storeIn(&SpeedReport::benchmark), control);
    } catch (const Cancelled&) {
        return done; // the runs are still to be written
    } catch (const DeviceError& fault) {
        printMessage(fault.what());
        return noResources;
    } catch (const std::bad_alloc&) {
        printMessage("There is not enough memory for the rest of the sweep or the measurement.");
        return noResources;
    }
    return done;
}

void printAnalyses(const Study& study) {
    for (std::size_t k = 0; const StudySystem* system : systemsOf(study)) {
        const std::string title = systemCount(study) > 1 ? " on " + systemTitle(*system, k++) : "";
        if (system->sweep) {
            fmt::print("\nIterations{}:\n", title);
            printSweep(*system->sweep);
        }
    }
    if (study.speed) {
        printSpeeds(study.speed->race);
        printSpeeds(study.speed->benchmark);
    }
}

Json analysesJson(const Study& study) {
    Json json = Json::object();
    if (study.sweep)
        json["sweep"] = sweepJson(*study.sweep);
    if (study.speed && !study.speed->race.empty())
        json["speed"] = speedsJson(study.speed->race);
    if (study.speed && !study.speed->benchmark.empty())
        json["benchmark"] = speedsJson(study.speed->benchmark);
    return json;
}

} // namespace residua::cli
