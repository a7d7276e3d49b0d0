// The C functions behind the Python package. A job holds a study, and works on it on a thread of its own, so that
// Python stays free and can cancel it.

#include "app/python/results.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/worker.hpp"
#include "engine/diagnose/findings.hpp"
#include "engine/report/output_file.hpp"
#include "engine/run/race.hpp"
#include "engine/study/recording/kept_problem.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <nlohmann/json.hpp>

namespace residua::python {

using Json = nlohmann::json;

struct Job {
    struct Given {
        const void* data;
        std::size_t count, bytesEach;
    };
    std::map<std::string, Given> given; ///< Python's, until the task has ended
    Study study;
    std::string answer;
    ArrayView lent;
    std::optional<Worker> worker; ///< only while there is a task

    template <class Number, class Kept = Number>
    std::vector<Kept> copyOf(const std::string& name) const {
        const auto found = given.find(name);
        if (found == given.end())
            return {};
        const auto* first = static_cast<const Number*>(found->second.data);
        return {first, first + found->second.count};
    }

    /// SciPy's have either width.
    std::vector<Index> indicesOf(const std::string& name) const {
        return given.at(name).bytesEach == sizeof(Index) ? copyOf<Index>(name) : copyOf<std::int64_t, Index>(name);
    }
};

namespace {

/// Python has checked the arrays, sorted the columns and dropped the zeros.
Matrix matrixOf(const Job& job, const std::string& part) {
    Matrix matrix{.rowStart = job.indicesOf(part + "indptr"),
                  .columns = job.indicesOf(part + "indices"),
                  .values = job.copyOf<double>(part + "data")};
    matrix.rows = matrix.cols = static_cast<Index>(matrix.rowStart.size()) - 1;
    return matrix;
}

std::shared_ptr<const Mesh> meshOf(const Job& job) {
    std::deque<recording::Part> parts;
    recording::Part& part = parts.emplace_back(recording::RecordFile("basis"));
    for (const char* name : {"points", "cell_shape", "cells"})
        if (job.given.contains(name))
            part.records.push_back({name, "", job.copyOf<double>(name)});
    return recording::joinMesh(parts, {});
}

void takeSystem(Job& job, const Json& request, TaskControl& control) {
    recording::KeptArrays arrays{.matrix = matrixOf(job, ""),
                                 .rhs = job.copyOf<double>("b"),
                                 .fieldNames = request.at("names"),
                                 .fields = job.copyOf<double>("fields"),
                                 .places = job.copyOf<double>("places"),
                                 .blockSize = request.at("block_size"),
                                 .mesh = meshOf(job)};
    if (job.given.contains("imaginary indptr"))
        arrays.matrix = realEquivalent(arrays.matrix, matrixOf(job, "imaginary "));
    while (job.given.contains("mode " + std::to_string(arrays.modes.size())))
        arrays.modes.push_back(job.copyOf<double>("mode " + std::to_string(arrays.modes.size())));
    addSystem(job.study, recording::systemOf(std::move(arrays), job.copyOf<double>("x0"), "A", {}, false, control));
}

std::optional<Device> deviceOf(const Json& request) {
    const int gpu = request.at("gpu"); // -1 for the CPU, and -2 for whichever is faster
    return gpu == -2 ? std::nullopt : std::optional(gpu == -1 ? Device::cpu() : Device::cuda(gpu));
}

void solve(Job& job, const Json& request, TaskControl& control) {
    RunRequest run{.device = deviceOf(request), .spelling = request.at("method")};
    try {
        run.solver = run.spelling;
        run.solver.check();
    } catch (const std::invalid_argument& unknown) {
        throw InputError("method", unknown.what());
    }
    run.settings.tolerance = request.at("tol");
    run.settings.maxIterations = request.at("max_iterations");
    run.settings.precision = request.at("precision");
    run.settings.treatments = {request.at("scale"), request.at("reorder"), request.at("permute")};
    takeSystem(job, request, control);
    job.study.runs = race(*job.study.problem, {&run, 1}, {.watched = request.at("frames")}, control);
}

void split(Job& job, const Json& request, TaskControl& control) {
    auto graph = std::make_shared<const Graph>(Graph{{job.indicesOf("indptr"), job.indicesOf("indices")}});
    auto problem = std::make_shared<Problem>();
    problem->input = std::make_shared<const Input>(Input{.source = "graph", .name = "graph", .graph = graph});
    job.study.problem = problem;
    job.study.decomposition = std::make_shared<const Decomposition>(decompose(
        graph, {.algorithms = {request.at("algorithm").get<std::string>()}, .device = deviceOf(request)}, control));
}

Json perform(Job& job, const Json& request, TaskControl& control) {
    const std::string verb = request.at("verb");
    const std::vector<char> bytes = job.copyOf<char>("path");
    const std::string path(bytes.begin(), bytes.end());
    if (verb == "save") {
        replaceByStream(path, [&](std::ostream& out) { writeStudy(job.study, out, path, control); });
        return Json::array();
    }
    if (verb == "open") {
        job.study = readStudy(path, {}, control).study;
    } else if (verb == "solve") {
        solve(job, request, control);
    } else if (verb == "scc") {
        split(job, request, control);
    } else {
        takeSystem(job, request, control);
        job.study.problem = examinedThoroughly(job.study.problem, control);
    }
    return summaryOf(job.study);
}

/// The result, or the name of the Python exception with its message.
Json answerTo(Job& job, const std::string& request, TaskControl& control) {
    const auto failure = [](const char* kind, const char* message) {
        return Json{{"error", kind}, {"message", message}};
    };
    try {
        const Stopwatch watch;
        Json systems = perform(job, Json::parse(request), control);
        return {{"systems", std::move(systems)}, {"seconds", watch.seconds()}};
    } catch (const InputError& wrong) {
        return failure("ValueError", wrong.what());
    } catch (const OutOfMemory& lack) {
        return failure("MemoryError", lack.what());
    } catch (const std::bad_alloc&) {
        return failure("MemoryError", "Not enough memory.");
    } catch (const DiskFull& full) {
        return failure("OSError", full.what());
    } catch (const std::exception& fault) {
        return failure("RuntimeError", fault.what());
    }
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

Job* residuaNewJob() {
    return new Job;
}

void residuaFreeJob(Job* job) {
    delete job;
}

void residuaGive(Job* job, const char* name, const void* data, std::size_t count, std::size_t bytesEach) {
    job->given[name] = {data, count, bytesEach};
}

void residuaStart(Job* job, const char* request) {
    job->worker.emplace().start([job, text = std::string(request)](TaskControl& control) {
        job->answer = answerTo(*job, text, control).dump(-1, ' ', false, Json::error_handler_t::replace);
    });
}

/// The answer, or null if the task has not ended within a twentieth of a second.
const char* residuaAwait(Job* job) {
    return job->worker->waitUntilIdle(std::chrono::milliseconds(50)) ? job->answer.c_str() : nullptr;
}

/// Cancels the task if it has not ended, and waits for it.
void residuaFinish(Job* job) {
    job->worker.reset();
    job->given.clear();
}

/// The data last until the next call.
const void* residuaArray(Job* job, std::size_t system, const char* name, std::size_t run, std::size_t index,
                         std::size_t* count) {
    job->lent = arrayOf(*systemsOf(job->study).at(system), name, run, index);
    *count = job->lent.count;
    return job->lent.data;
}
}
#pragma GCC visibility pop

} // namespace residua::python
