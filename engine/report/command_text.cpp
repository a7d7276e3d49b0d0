#include "engine/report/command_text.hpp"

#include "engine/components/decomposition.hpp"
#include "engine/components/names.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/run/parallel_figures.hpp"
#include "engine/run/plan.hpp"
#include "engine/run/treatments.hpp"
#include "engine/study/imported_runs.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace residua {
namespace {

/// Flags, each with a space before it.
struct Flags {
    std::string text;

    template <class Value>
    void add(bool given, std::string_view flag, const Value& value) {
        const std::string written = fmt::to_string(value);
        // A value that begins with a dash would be taken for the next flag.
        if (given)
            text += fmt::format(" {}{}{}", flag, written.starts_with('-') ? '=' : ' ', shellWord(written));
    }
    void add(bool given, std::string_view flag) { text += given ? fmt::format(" {}", flag) : ""; }
    void addEach(std::string_view flag, const std::vector<Assignment>& assignments) {
        for (const Assignment& assignment : assignments)
            add(true, flag, toText(assignment));
    }
};

/// Names and flags if those say all of the solvers, since they need no quotes; otherwise each solver's text form.
std::string solverArguments(const std::vector<SolverSpec>& solvers) {
    SolverSpec given; // `auto`, whose parameters are the flags
    for (const SolverSpec& solver : solvers)
        for (const SolverSpec* node : solver.nodes())
            for (const SolverParameter& parameter : node->type().parameters)
                if (!parameter.flagValue.empty() && !node->isUsual(parameter.name))
                    given.set(parameter.name, node->values(parameter.name));
    // A kernel that `auto` was given is a valid flag only beside a method that has it.
    const bool flat = std::ranges::all_of(solvers, [&](const SolverSpec& solver) {
        return SolverSpec(solver.name()).inheriting(given) == solver &&
               (!solver.traits().automatic || solver.isUsual(kernelParameter));
    });
    Flags flags;
    for (const SolverSpec& solver : solvers)
        flags.add(true, "-m", flat ? solver.name() : solver.text());
    for (const SolverParameter& parameter : given.type().parameters)
        for (const std::string& value : given.values(parameter.name))
            flags.add(flat && !given.isUsual(parameter.name), fmt::format("--{}", parameter.name), value);
    return flags.text;
}

/// All of a request but its solver.
std::string settingsArguments(const RunRequest& request) {
    const SolveSettings &settings = request.settings, defaults;
    Flags flags;
    flags.add(settings.tolerance != defaults.tolerance, "--tol", settings.tolerance);
    flags.add(settings.maxIterations != defaults.maxIterations, "--max-iterations", settings.maxIterations);
    flags.add(settings.precision != defaults.precision, "--precision",
              precisionNames.at(static_cast<std::size_t>(settings.precision)));
    flags.text += flagsOf(settings.treatments);
    flags.add(settings.traceTrueResidual, "--true-residual");
    flags.add(settings.force, "--force");
    flags.add(!request.allowDirect, "--no-direct");
    flags.add(request.device.has_value(), "--device", request.device.value_or(Device::cpu()).name());
    flags.add(settings.gpuMemory.has_value(), "--gpu-memory", settings.gpuMemory.value_or(0));
    return flags.text;
}

/// The options that it really ran with, so that the line needs neither the presets nor the schema.
std::string petscArguments(const Run& run) {
    Flags flags{" --backend petsc"};
    flags.add(run.producer.ranks != 1, "--ranks", run.producer.ranks);
    flags.add(run.request.settings.tolerance != SolveSettings().tolerance, "--tol", run.request.settings.tolerance);
    return flags.text + " --petsc " + shellWord(run.parallel->options);
}

} // namespace

std::string shellWord(std::string_view word) {
    const auto isPlain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               std::string_view("_+-.,:/@%=").find(c) != std::string_view::npos;
    };
    if (!word.empty() && word.front() != '=' && std::ranges::all_of(word, isPlain))
        return std::string(word);
    std::string text = "'";
    for (const char c : word)
        text += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return text + "'";
}

SolverSpec::Values valueTexts(const SolverSpec& node, const SolverParameter& parameter, int digits) {
    if (const auto number = parameter.isNumber() ? node.number(parameter.name) : std::nullopt)
        return {fmt::format("{:.{}g}", *number, digits)};
    return node.values(parameter.name);
}

RunRequest choiceOf(const Run& run) {
    RunRequest request = run.request;
    if (!request.solver.traits().automatic || run.history.empty())
        return request;
    request.solver = run.solver;
    request.spelling.clear();
    request.allowDirect = true;
    return request;
}

const Run* winnerOf(const Runs& runs) {
    const auto secondsOf = [](const Run& run) { return run.setupSeconds + run.solveSeconds; };
    const Run* winner = nullptr;
    for (const auto& run : runs)
        if (isSuccess(run->outcome.verdict) && !isImported(*run) &&
            (winner == nullptr || secondsOf(*run) < secondsOf(*winner)))
            winner = run.get();
    return winner;
}

std::string editArguments(const Decomposition& split) {
    const GraphEdits& edits = split.edits;
    const Graph& graph = ungroupedOf(*split.graph);
    Flags flags;
    flags.add(edits.groupDepth > 0, "--group", edits.groupDepth);
    flags.add(edits.initial.has_value(), "--initial", edits.initial ? graph.nameOf(*edits.initial) : "");
    for (const auto [source, target] : edits.removed)
        flags.add(true, "--remove", graph.nameOf(source) + "," + graph.nameOf(target));
    if (!split.cut)
        return flags.text;
    flags.add(true, "--cut");
    flags.add(!edits.weight.empty(), "--weight", edits.weight);
    for (const auto [source, target] : edits.kept)
        flags.add(true, "--protect", graph.nameOf(source) + "," + graph.nameOf(target));
    return flags.text;
}

std::string problemArguments(const std::string& source, const LoadOptions& load, const ProblemSetup& setup) {
    const ProblemSetup defaults;
    Flags flags{shellWord(source.starts_with('-') ? "./" + source : source)};
    flags.add(!load.member.empty(), "--as", load.member);
    flags.add(!load.as.empty(), "--as", load.as);
    flags.add(!load.columns.empty(), "--columns", fmt::join(load.columns, ","));
    flags.add(load.header.has_value(), "--header", load.header == true ? "yes" : "no");
    flags.add(load.comments.has_value(), "--comments", load.comments == true ? "yes" : "no");
    flags.add(!load.encoding.empty(), "--encoding", load.encoding);
    flags.add(load.allowsOutsideFiles, "--allow-outside-files");
    flags.add(setup.physics != defaults.physics || setup.ignoresStep, "--physics",
              physicsNames.at(static_cast<int>(setup.physics)));
    flags.add(setup.planeStress, "--plane-stress");
    flags.add(setup.refinements != 0, "--refine", setup.refinements);
    flags.add(setup.degree != 0, "--degree", setup.degree);
    flags.add(setup.axisymmetric, "--axisymmetric");
    flags.add(setup.lacksIncompatibleModes, "--no-incompatible-modes");
    for (const AssignmentList& list : assignmentLists)
        flags.addEach(list.flag, setup.*list.member);
    for (const std::string& box : setup.fixedCells)
        flags.add(true, "--fix-cells", box);
    flags.add(!setup.rhs.empty(), "--rhs", setup.rhs);
    flags.add(!setup.start.empty(), "--x0", setup.start);
    flags.add(!setup.mesh.empty(), "--mesh", setup.mesh);
    flags.add(!setup.nodeIndex.empty(), "--node-index", setup.nodeIndex);
    flags.add(setup.unknownOrder != defaults.unknownOrder, "--node-order",
              unknownOrderNames.at(static_cast<int>(setup.unknownOrder)));
    flags.add(!setup.fields.empty(), "--fields", setup.fields);
    flags.add(!setup.coordinates.empty(), "--coordinates", setup.coordinates);
    flags.add(!setup.modes.empty(), "--modes", setup.modes);
    flags.add(setup.blockSize != 0, "--block-size", setup.blockSize);
    return flags.text;
}

std::string curveArguments(const Runs& runs) {
    Flags flags;
    const Runs imported = importedRuns(runs);
    const auto fileOf = [](const auto& run) { return run->request.spelling; };
    for (auto run = imported.begin(); run != imported.end(); ++run) {
        const std::string file = fileOf(*run);
        flags.add(std::ranges::find(imported, file, fileOf) == run, "--curve",
                  std::ranges::count(imported, file, fileOf) == 1 ? (*run)->method + "=" + file : file);
    }
    return flags.text;
}

std::string residuaCommand(const std::string& problem, const RunRequest& request) {
    return fmt::format("residua solve {}{}{}", problem, solverArguments({request.solver}), settingsArguments(request));
}

std::vector<std::string> residuaCommands(const std::string& problem, const Runs& runs) {
    std::vector<std::string> settings;
    std::vector<std::vector<SolverSpec>> groups;
    for (const auto& run : runs) {
        if (run->parallel)
            continue;
        const std::string own = settingsArguments(run->request);
        const std::size_t group = std::ranges::find(settings, own) - settings.begin();
        if (group == groups.size()) {
            settings.push_back(own);
            groups.emplace_back();
        }
        groups[group].push_back(run->request.solver);
    }
    std::vector<std::string> lines(groups.size());
    for (std::size_t k = 0; k < groups.size(); ++k)
        lines[k] = fmt::format("residua solve {}{}{}", problem, solverArguments(groups[k]), settings[k]);
    for (const auto& run : runs)
        if (run->parallel)
            lines.push_back("residua solve " + problem + petscArguments(*run));
    return lines;
}

} // namespace residua
