#include "engine/study/contents.hpp"

#include "engine/analysis/spectra.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/analysis/sweep.hpp"
#include "engine/base/text.hpp"
#include "engine/model/machine.hpp"
#include "engine/study/lesson.hpp"
#include "engine/study/migration/flat_settings.hpp"
#include "engine/study/numbering.hpp"
#include "engine/study/transfer.hpp"
#include "engine/study/view.hpp"
#include "kernels/scc/algorithms.hpp"

// These overloads are static, and not in an unnamed namespace, so that byType finds them through their Node.
namespace residua::saved {

static void transfer(const Node& node, InputKind& kind) {
    choice(node, kind, {{InputKind::matrix, "matrix"}, {InputKind::mesh, "mesh"}, {InputKind::graph, "graph"}});
}

void transfer(const Node& node, LoadOptions& options) {
    field(node, "preferred", options.preferred);
    field(node, "as", options.as);
    field(node, "member", options.member);
    list(node, "columns", options.columns);
    field(node, "header", options.header);
    field(node, "comments", options.comments);
    field(node, "encoding", options.encoding);
    field(node, "allow_outside_files", options.allowsOutsideFiles);
}

static void transfer(const Node& node, Physics& physics) {
    using enum Physics;
    choice(node, physics,
           {{poisson, "poisson"}, {convectionDiffusion, "convection-diffusion"}, {elasticity, "elasticity"}});
}

static void transfer(const Node& node, UnknownOrder& order) {
    choice(node, order, {{UnknownOrder::interleaved, "interleaved"}, {UnknownOrder::blocks, "blocks"}});
}

static void transfer(const Node& node, Assignment& assignment) {
    using enum Assignment::Component;
    field(node, "place", assignment.place);
    choice(node["component"], assignment.component, {{all, "all"}, {x, "x"}, {y, "y"}, {z, "z"}, {normal, "normal"}});
    field(node, "value", assignment.value);
}

void transfer(const Node& node, ProblemSetup& setup) {
    field(node, "rhs", setup.rhs);
    field(node, "x0", setup.start);
    list(node, "fixed_cells", setup.fixedCells);
    field(node, "physics", setup.physics);
    field(node, "plane_stress", setup.planeStress);
    field(node, "refinements", setup.refinements);
    list(node, "sources", setup.sources);
    list(node, "coefficients", setup.coefficients);
    list(node, "velocities", setup.velocities);
    list(node, "materials", setup.materials);
    list(node, "fixes", setup.fixes);
    list(node, "fluxes", setup.fluxes);
    field(node, "mesh", setup.mesh);
    field(node, "node_index", setup.nodeIndex);
    field(node, "node_order", setup.unknownOrder);
}

static void transfer(const Node& node, Device& device) {
    std::string name = device.name();
    node.transfer(name);
    const std::int64_t index = name.starts_with("cuda:") ? toInteger(name.substr(5)).value_or(-1)
                               : name == "cuda"          ? 0
                                                         : -1;
    node.require(name == "cpu" || index >= 0, "is not a device");
    if (node.reading())
        device = name == "cpu" ? Device::cpu() : Device::cuda(static_cast<int>(index));
}

static void transferMachine(const Node& node, std::shared_ptr<const Machine>& madeOn, Device device) {
    Machine machine = node.reading() ? Machine{} : machineOf(madeOn, device);
    field(node, "version", machine.version);
    field(node, "compiler", machine.compiler);
    field(node, "cuda", machine.cuda);
    field(node, "system", machine.system);
    field(node, "cpu", machine.cpu);
    field(node, "threads", machine.threads);
    field(node, "gpu", machine.gpu);
    if (node.reading())
        madeOn = std::make_shared<const Machine>(machine);
}

/// A name that `lookUp` must know, for the views look it up too.
static void transferName(const Node& node, std::string& name, const auto& lookUp) {
    node.transfer(name);
    try {
        lookUp(name);
    } catch (const std::invalid_argument&) {
        node.require(false, "is " + excerpt(name) + ", which this version of Residua does not have");
    }
}

static void transfer(const Node& node, Treatments& treatments) {
    field(node, "scale", treatments.scale);
    field(node, "reorder", treatments.reorder);
    field(node, "permute", treatments.permute);
}

static void transfer(const Node& node, Precision& precision) {
    using enum Precision;
    choice(node, precision, {{float64, "double"}, {float32, "single"}, {mixed, "mixed"}});
}

static void transferMethodName(const Node& node, std::string& name) {
    transferName(node, name, [](const std::string& text) { SolverSpec::parse(text, methods()); });
}

static SolverSpec withFlatSettings(const SolverSpec& named, const Node& node) {
    try {
        return migration::withFlatSettings(named, node);
    } catch (const std::invalid_argument&) {
        node.require(false, "has a parameter out of range");
        return named;
    }
}

/// As it was typed, and its whole tree in the text form.
static void transferSolver(const Node& node, RunRequest& request) {
    std::string name = request.name(), text = request.solver.text();
    transferMethodName(node["method"], name);
    const bool hasTree = !node.reading() || node["solver"].present();
    if (hasTree)
        transferMethodName(node["solver"], text);
    if (node.reading()) {
        request.solver = hasTree ? SolverSpec(text) : withFlatSettings(name, node);
        request.spelling = name;
    }
}

static void transfer(const Node& node, RunRequest& request) {
    SolveSettings& settings = request.settings;
    transferSolver(node, request);
    field(node, "device", request.device);
    field(node, "allow_direct", request.allowDirect);
    field(node, "tolerance", settings.tolerance);
    field(node, "max_iterations", settings.maxIterations);
    field(node, "precision", settings.precision);
    field(node, "gpu_memory", settings.gpuMemory);
    field(node, "true_residual", settings.traceTrueResidual);
    field(node, "force", settings.force);
    field(node, "treatments", settings.treatments);
}

static void transfer(const Node& node, Verdict& verdict) {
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
            {failed, "failed"}});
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
    node["iterations"].numbers(iterations);
    node[key].numbers(values);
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
    if (node.reading() && record.outcome.verdict == Verdict::running)
        record.outcome = {Verdict::cancelled, "The study was saved before this run had ended.", "Run it again."};
    field(node, "iterations", record.iterations);
    field(node, "history", record.history, asNumbers);
    field(node, "true_residuals", record.trueResiduals);
    field(node, "residual", record.residual);
    field(node, "backward_error", record.backwardError);
    field(node, "error_estimate", record.errorEstimate);
    if (node.reading() || !record.heldBackBy.empty())
        field(node, "held_back_by", record.heldBackBy);
    field(node, "restarts", record.restarts);
    field(node, "omega", record.omega);
    list(node, "notes", record.notes);
    field(node, "streaming", record.streaming);
    field(node, "products_per_iteration", record.cost.products);
    field(node, "bytes_per_iteration", record.cost.bytes);
    field(node, "setup_seconds", record.setupSeconds);
    field(node, "solve_seconds", record.solveSeconds);
}

static void transferUnknowns(const Node& parent, std::string_view key,
                             std::shared_ptr<const std::vector<double>>& values, const Numbering& numbering) {
    if (numbering.fits())
        field(parent, key, values, [&](const Node& node, auto& each) { numbering.transfer(node, each); });
}

static void transferRun(const Node& node, Run& run, const Numbering& numbering) {
    transferMethodName(node["method"], run.method);
    field(node, "device", run.device);
    field(node, "choice", run.choice);
    field(node, "scaled_unasked", run.scaledUnasked);
    field(node, "returns_start", run.returnsStart);
    field(node, "request", run.request);
    if (const SolverSpec& asked = run.request.solver; node.reading())
        run.solver = asked.traits().automatic ? SolverSpec(run.method).inheriting(asked) : asked;
    transferMachine(node["machine"], run.madeOn, run.device);
    transferResult(node, run);
    transferUnknowns(node, "settled", run.settled, numbering);
    transferUnknowns(node, "variance", run.variance, numbering);
    if (!numbering.fits())
        return;
    std::int64_t previous = -1;
    const auto transferFrame = [&](const Node& item, Frame& frame) {
        field(item, "iteration", frame.iteration);
        item.require(std::exchange(previous, frame.iteration) < frame.iteration && frame.iteration <= run.iterations,
                     "is not at a further iteration of its run");
        numbering.transfer(item["solution"], frame.solution);
        numbering.transfer(item["residual"], frame.residual);
    };
    list(node, "frames", run.frames, [&](const Node& item, auto& frame) { shared(item, frame, transferFrame); });
}

static void transfer(const Node& node, std::complex<double>& number) {
    auto& parts = reinterpret_cast<double (&)[2]>(number);
    field(node, "real", parts[0]);
    field(node, "imaginary", parts[1]);
}

static void transferSpectrum(const Node& node, Spectrum& spectrum, const Numbering& numbering) {
    transferName(node["preconditioner"], spectrum.of.name,
                 [](const std::string& name) { Preconditioning{name}.spec(); });
    if (const auto named = node.reading() ? spectrum.of.spec() : std::nullopt)
        spectrum.of.name = withFlatSettings(*named, node).text();
    field(node, "treatments", spectrum.of.treatments);
    list(node, "eigenvalues", spectrum.eigenvalues);
    field(node, "eigenvalues_settled", spectrum.eigenvaluesSettled);
    field(node, "definite", spectrum.definite);
    field(node, "condition", spectrum.condition);
    field(node, "condition_settled", spectrum.conditionSettled);
    field(node, "remark", spectrum.remark);
    transferUnknowns(node, "slowest_mode", spectrum.slowestMode, numbering);
}

static void transfer(const Node& node, SweepPoint& point) {
    field(node, "value", point.value);
    field(node, "verdict", point.verdict);
    field(node, "iterations", point.iterations);
    field(node, "seconds", point.seconds);
}

static void transfer(const Node& node, Sweep& sweep) {
    using enum SweepParameter;
    choice(node["parameter"], sweep.parameter, {{omega, "omega"}, {damping, "damping"}, {size, "size"}});
    list(node, "series", sweep.series, [](const Node& item, SweepSeries& series) {
        field(item, "request", series.request);
        list(item, "points", series.points);
    });
}

static void transfer(const Node& node, KernelTiming& timing) {
    transferMethodName(node["method"], timing.method);
    field(node, "kernel", timing.kernel);
    field(node, "iterations", timing.iterations);
    field(node, "setup_seconds", timing.setupSeconds);
    field(node, "solve_seconds", timing.solveSeconds);
    field(node, "bytes_per_iteration", timing.bytes);
    field(node, "failure", timing.failure);
}

static void transfer(const Node& node, DeviceSpeed& speed) {
    field(node, "device", speed.device);
    field(node, "hardware", speed.name);
    field(node, "copy_bytes_per_second", speed.copyBytesPerSecond);
    field(node, "problem", speed.problem);
    list(node, "timings", speed.timings);
}

static void transfer(const Node& node, SpeedReport& report) {
    list(node, "race", report.race);
    list(node, "benchmark", report.benchmark);
}

static void transfer(const Node& node, scc::StepKind& kind) {
    using enum scc::StepKind;
    choice(node, kind,
           {{trim, "trim"},
            {pivots, "pivots"},
            {forward, "forward"},
            {backward, "backward"},
            {ownColour, "own-colour"},
            {colour, "colour"},
            {roots, "roots"},
            {reached, "reached"},
            {peel, "peel"},
            {slice, "slice"},
            {component, "component"},
            {split, "split"},
            {visit, "visit"}});
}

static void transferRecording(const Node& node, scc::Recording& recording, Index vertices) {
    field(node, "left", recording.left, asNumbers);
    field(node, "keeps_steps", recording.keepsSteps);
    field(node, "cut_short", recording.cutShort);
    list(node, "steps", recording.steps, [&](const Node& item, scc::Step& step) {
        field(item, "kind", step.kind);
        field(item, "round", step.round);
        field(item, "vertices", step.vertices, asNumbers);
        field(item, "groups", step.groups, asNumbers);
        item.require(std::ranges::all_of(step.vertices, [&](Index v) { return v >= 0 && v < vertices; }),
                     "names a vertex that there is not");
    });
}

static void transferComponentRun(const Node& node, ComponentRun& run, Index vertices) {
    transferName(node["algorithm"], run.algorithm, scc::algorithmNamed);
    field(node, "device", run.device);
    transferMachine(node["machine"], run.madeOn, run.device);
    field(node, "scc_count", run.count);
    field(node, "largest", run.largest);
    field(node, "nontrivial", run.nontrivial);
    field(node, "seconds", run.seconds);
    field(node, "transfer_seconds", run.transferSeconds);
    field(node, "left_to_tarjan", run.leftToTarjan);
    field(node, "note", run.note);
    shared(node["recording"], run.recording,
           [&](const Node& item, scc::Recording& recording) { transferRecording(item, recording, vertices); });
}

/// False, with the rest unread, if the graph is another one.
static bool transferDecomposition(const Node& node, Decomposition& split, const Problem& problem,
                                  TaskControl& control) {
    if (node.reading())
        split.graph = graphOf(problem);
    const Digraph& graph = split.graph->adjacency;
    if (!transferIdentity(node["graph"], graph))
        return false;
    list(node, "runs", split.runs,
         [&](const Node& item, ComponentRun& run) { transferComponentRun(item, run, graph.vertices()); });
    field(node, "numbering_seconds", split.numberingSeconds);
    field(node, "cancelled", split.cancelled);

    const Node saved = node["labels"];
    if (node.reading() ? !saved.present() : !split.components)
        return true;
    auto& labels = node.scratch<Index>();
    if (split.components)
        for (const Index component : split.components->of)
            labels.push_back(split.components->members(component).front());
    saved.numbers(labels);
    saved.require(std::ssize(labels) == graph.vertices(), "does not hold a label for each vertex");
    for (Index v = 0; v < graph.vertices(); ++v)
        saved.require(labels[v] >= 0 && labels[v] <= v && labels[labels[v]] == labels[v], "holds a wrong label");
    if (node.reading())
        split.components = std::make_shared<const Components>(numberComponents(graph, labels, control));
    return true;
}

static void transferSettings(const Node& node, std::map<std::string, std::string, std::less<>>& settings) {
    for (const std::string& name : node.keys())
        settings.try_emplace(name);
    for (auto& [name, value] : settings)
        field(node, name, value);
}

static void transfer(const Node& node, ViewState& view) {
    field(node, "run", view.selection.run);
    field(node, "iteration", view.selection.iteration);
    field(node, "node", view.selection.node);
    transferSettings(node["settings"], view.settings);
}

static void transfer(const Node& node, LessonStep& step) {
    field(node, "title", step.title);
    field(node, "text", step.text);
    field(node, "try", step.tryThis);
    field(node, "notice", step.notice);
    field(node, "exhibit", step.exhibit);
    if (step.exhibit.empty()) {
        field(node, "shows", step.view);
        field(node, "view", step.viewState);
    } else {
        transferSettings(node["settings"], step.settings.values);
        list(node, "controls", step.controls);
    }
}

static void transfer(const Node& node, Lesson& lesson) {
    field(node, "name", lesson.name);
    field(node, "title", lesson.title);
    field(node, "summary", lesson.summary);
    list(node, "steps", lesson.steps);
    node.require(!lesson.steps.empty(), "has no steps");
}

bool transferResults(const Node& root, Study& study, TaskControl& control) {
    field(root, "notes", study.notes);
    field(root, "view", study.view);
    field(root, "lesson", study.lesson);
    const Numbering numbering(root["system"], *study.problem);
    list(root, "runs", study.runs, [&](const Node& item, auto& pointer) {
        item.require(study.problem->system.has_value(), "is a run of a problem with no system");
        shared(item, pointer, [&](const Node& node, Run& run) { transferRun(node, run, numbering); });
    });
    transferUnknowns(root, "reference", study.reference, numbering);
    field(root, "spectra", study.spectra, [&](const Node& node, Spectra& spectra) {
        list(node, "all", spectra.all,
             [&](const Node& item, Spectrum& spectrum) { transferSpectrum(item, spectrum, numbering); });
    });
    field(root, "sweep", study.sweep);
    field(root, "speed", study.speed);
    bool sameGraph = true;
    field(root, "components", study.decomposition, [&](const Node& node, Decomposition& split) {
        sameGraph = transferDecomposition(node, split, *study.problem, control);
    });
    if (!sameGraph)
        study.decomposition = nullptr;
    if (root.reading())
        confine(study.view.selection, study);
    return numbering.fits() && sameGraph;
}

} // namespace residua::saved
