#include "engine/study/contents/contents.hpp"

#include "engine/base/text.hpp"
#include "engine/model/machine.hpp"
#include "engine/run/parallel_figures.hpp"

namespace residua::saved {

std::optional<SolverSpec> knownSolver(std::string_view text, const SolverFamily& family) {
    try {
        return SolverSpec::parse(text, family);
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    }
}

void transfer(const Node& node, Device& device) {
    std::string name = device.name();
    node.transfer(name);
    const std::int64_t index = name.starts_with("cuda:") ? toInteger(name.substr(5)).value_or(-1)
                               : name == "cuda"          ? 0
                                                         : -1;
    node.require(name == "cpu" || index >= 0, "is not a device");
    if (node.reading())
        device = name == "cpu" ? Device::cpu() : Device::cuda(static_cast<int>(index));
}

void transfer(const Node& node, Machine& machine) {
    field(node, "version", machine.version);
    field(node, "compiler", machine.compiler);
    field(node, "cuda", machine.cuda);
    field(node, "system", machine.system);
    field(node, "cpu", machine.cpu);
    field(node, "threads", machine.threads);
    field(node, "gpu", machine.gpu);
}

void transfer(const Node& node, Treatments& treatments) {
    flag(node, "scale", treatments.scale);
    flag(node, "reorder", treatments.reorder);
    flag(node, "permute", treatments.permute);
}

static void transfer(const Node& node, Precision& precision) {
    using enum Precision;
    choice(node, precision, {{float64, "double"}, {float32, "single"}, {mixed, "mixed"}});
}

/// The solver stands as it was typed, and as its whole tree in the text form.
void transferRequest(const Node& node, RunRequest& request, const ResultForm& form) {
    std::string name, text;
    if (!node.reading()) {
        name = request.name();
        text = request.solver.traits().foreign ? "" : request.solver.text();
    }
    field(node, "method", name);
    field(node, "solver", text);
    if (node.reading()) {
        const auto known = knownSolver(text.empty() ? name : text);
        request.solver = known ? form.withParameters(*known, node) : SolverSpec(foreignSolver());
        request.spelling = known || text.empty() ? name : text;
    }
    SolveSettings& settings = request.settings;
    field(node, "device", request.device);
    field(node, "allow_direct", request.allowDirect);
    field(node, "tolerance", settings.tolerance);
    field(node, "max_iterations", settings.maxIterations);
    field(node, "precision", settings.precision);
    field(node, "gpu_memory", settings.gpuMemory);
    flag(node, "true_residual", settings.traceTrueResidual);
    flag(node, "force", settings.force);
    field(node, "treatments", settings.treatments);
}

void transfer(const Node& node, Verdict& verdict) {
    using enum Verdict;
    choice(node, verdict,
           {{running, "running"},
            {converged, "converged"},
            {atPrecision, "at-precision"},
            {diverged, "diverged"},
            {stagnated, "stagnated"},
            {breakdown, "breakdown"},
            {limit, "limit"},
            {cancelled, "cancelled"},
            {unsuitable, "unsuitable"},
            {failed, "failed"},
            {notChecked, "not-checked"}});
}

/// Pairs of an iteration and a number, as two arrays.
template <class Check>
static void transferChecks(const Node& node, std::string_view key, std::vector<Check>& checks) {
    auto& iterations = node.scratch<std::int64_t>();
    auto& values = node.scratch<double>();
    for (const auto& [iteration, value] : checks) {
        iterations.push_back(iteration);
        values.push_back(value);
    }
    numbers(node, "iterations", iterations);
    numbers(node, key, values);
    node.require(iterations.size() == values.size(), "has arrays of unequal lengths");
    for (std::size_t k = checks.size(); k < iterations.size(); ++k)
        checks.push_back({iterations[k], values[k]});
}

static void transfer(const Node& node, std::vector<TrueResidual>& checks) {
    transferChecks(node, "residuals", checks);
}

static void transfer(const Node& node, std::vector<EstimatedError>& checks) {
    transferChecks(node, "errors", checks);
}

static void transfer(const Node& node, StreamingReport& streaming) {
    field(node, "resident_share", streaming.residentShare);
    field(node, "bytes_moved", streaming.bytesMoved);
    field(node, "peak_gpu_bytes", streaming.peakBytes);
    field(node, "blocks", streaming.blocks);
    field(node, "host_share", streaming.hostShare);
    field(node, "sweeps_per_upload", streaming.sweepsPerUpload);
    field(node, "budget_bytes", streaming.budget);
}

static void transferResult(const Node& node, Run& record) {
    field(node, "verdict", record.outcome.verdict);
    field(node, "reason", record.outcome.reason);
    field(node, "remedy", record.outcome.remedy);
    flag(node, "blames_method", record.outcome.blamesMethod);
    if (node.reading() && record.outcome.verdict == Verdict::running)
        record.outcome = {Verdict::cancelled, "The study was saved before this run had ended.", "Run it again."};
    field(node, "iterations", record.iterations);
    node.require(record.iterations >= 0, "has a negative number of iterations");
    numbers(node, "history", record.history);
    field(node, "true_residuals", record.trueResiduals);
    field(node, "residual", record.residual);
    field(node, "backward_error", record.backwardError);
    field(node, "error_estimate", record.errorEstimate);
    if (isThere(node, "held_back_by", !record.heldBackBy.empty()))
        field(node, "held_back_by", record.heldBackBy);
    field(node, "restarts", record.restarts);
    field(node, "omega", record.omega);
    list(node, "fields", record.fields, [](const Node& item, FieldResiduals& each) {
        field(item, "name", each.name);
        transfer(item, each.history);
    });
    list(node, "notes", record.notes);
    field(node, "streaming", record.streaming);
    field(node, "products_per_iteration", record.cost.products);
    field(node, "bytes_per_iteration", record.cost.bytes);
    field(node, "setup_seconds", record.setupSeconds);
    field(node, "solve_seconds", record.solveSeconds);
}

static void transfer(const Node& node, Producer& producer) {
    field(node, "name", producer.name);
    field(node, "title", producer.title);
    field(node, "norm", producer.norm);
    field(node, "reason", producer.reason);
    field(node, "ranks", producer.ranks);
}

static void transferParallel(const Node& node, ParallelFigures& figures) {
    field(node, "options", figures.options);
    field(node, "version", figures.version);
    numbers(node, "rank_starts", figures.rankStarts);
    numbers(node, "rank_residuals", figures.rankResiduals);
    numbers(node, "rank_peak_bytes", figures.rankPeakBytes);
    numbers(node, "worst_rows", figures.worstRows);
    numbers(node, "worst_residuals", figures.worstResiduals);
    numbers(node, "solution", figures.solution);
    node.require(figures.worstRows.size() == figures.worstResiduals.size() &&
                     figures.rankResiduals.size() == figures.rankPeakBytes.size() &&
                     std::ranges::is_sorted(figures.rankStarts),
                 "has arrays that do not fit each other");
}

/// A run that this version cannot have made is only shown, so nothing may take its request for one of ours.
static void readSolver(const Node& node, Run& run, const Problem& problem, const ResultForm& form) {
    const bool mayBeOurs =
        run.producer.name == Producer().name && !run.request.solver.traits().foreign && knownSolver(run.method);
    if (auto solver = mayBeOurs ? form.solverOf(node, run, problem) : std::nullopt) {
        run.solver = *std::move(solver);
        return;
    }
    if (!run.request.solver.traits().foreign || run.request.spelling.empty())
        run.request.spelling = run.method;
    run.solver = run.request.solver = SolverSpec(foreignSolver());
}

static void transferRun(const Node& node, Run& run, const Problem& problem, ResultForm& form) {
    field(node, "method", run.method);
    field(node, "producer", run.producer);
    field(node, "parallel", run.parallel, transferParallel);
    transferRequest(node["request"], run.request, form);
    if (node.reading())
        readSolver(node, run, problem, form);
    else if (std::string text = run.solver.text(); !run.solver.traits().foreign)
        field(node, "solver", text);
    field(node, "device", run.device);
    field(node, "choice", run.choice);
    flag(node, "scaled_unasked", run.scaledUnasked);
    flag(node, "returns_start", run.returnsStart);
    form.transferMachine(node, run.madeOn, run.device);
    transferResult(node, run);
    form.transferShared(node, "settled", run.settled, problem);
    form.transferShared(node, "variance", run.variance, problem);
    if (!form.hasVectors() || !isThere(node, "frames", !run.frames.empty()))
        return;
    form.transferFrames(node, run, problem);
    node.require(problem.system->matrix->isSquare() || run.frames.empty(), "has frames of a matrix that is not square");
    for (std::int64_t previous = -1; const auto& frame : run.frames)
        node.require(std::exchange(previous, frame->iteration) < frame->iteration && frame->iteration <= run.iterations,
                     "has a frame that is not at a further iteration of the run");
}

void transferRuns(const Node& node, StudySystem& system, ResultForm& form) {
    list(node, "runs", system.runs, [&](const Node& item, auto& pointer) {
        item.require(system.problem->system.has_value(), "is a run of a problem with no system");
        shared(item, pointer, [&](const Node& place, Run& run) { transferRun(place, run, *system.problem, form); });
    });
}

void ResultForm::transferVector(const Node& node, std::vector<double>& values, const Problem& problem) {
    node.numbers(values);
    node.require(problem.system && std::ssize(values) == problem.system->matrix->cols,
                 "does not hold a value for each unknown");
}

void ResultForm::transferShared(const Node& parent, std::string_view key,
                                std::shared_ptr<const std::vector<double>>& values, const Problem& problem) {
    if (hasVectors())
        field(parent, key, values, [&](const Node& node, auto& each) { transferVector(node, each, problem); });
}

void ResultForm::transferFrames(const Node& node, Run& run, const Problem& problem) {
    const Node frames = node["frames"];
    auto& iterations = node.scratch<std::int64_t>();
    for (const auto& frame : run.frames)
        iterations.push_back(frame->iteration);
    numbers(frames, "iterations", iterations);
    if (node.reading())
        run.frames.resize(iterations.size());
    std::vector<std::vector<double>*> solutions, residuals;
    for (std::size_t k = 0; k < iterations.size(); ++k)
        shared(frames, run.frames[k], [&](const Node& item, Frame& frame) {
            if (item.reading())
                frame.iteration = iterations[k];
            solutions.push_back(&frame.solution);
            residuals.push_back(&frame.residual);
        });
    frames["solutions"].rows(solutions, problem.system->matrix->cols);
    frames["residuals"].rows(residuals, problem.system->matrix->cols);
}

void ResultForm::transferMachine(const Node& parent, std::shared_ptr<const Machine>& madeOn, Device device) {
    const bool isOwn = !parent.reading() && !madeOn;
    std::shared_ptr<const Machine>& machine = isOwn ? thisMachine_[device.gpu] : madeOn;
    if (isOwn && !machine)
        machine = std::make_shared<const Machine>(machineOf(nullptr, device));
    machines_.refer(parent, "machine", machine, [](const Node& node, auto& value) { shared(node, value, byType); });
    if (!machine) // or this machine would be taken for it
        machine = std::make_shared<const Machine>();
}

std::optional<SolverSpec> ResultForm::solverOf(const Node& node, const Run& /*run*/, const Problem& /*problem*/) const {
    std::string text;
    field(node, "solver", text);
    return text.empty() ? std::nullopt : knownSolver(text);
}

} // namespace residua::saved
