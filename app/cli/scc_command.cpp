#include "app/cli/flags.hpp"
#include "app/cli/json.hpp"
#include "app/cli/terminal.hpp"
#include "app/report/exports.hpp"
#include "engine/run/make_problem.hpp"
#include "kernels/scc/algorithms.hpp"

#include <fmt/format.h>

namespace residua::cli {
namespace {

void printAsJson(const Decomposition& split) {
    Json runs = Json::array();
    for (const ComponentRun& run : split.runs)
        runs.push_back({{"algorithm", run.algorithm},
                        {"device", run.device.name()},
                        {"scc_count", run.count},
                        {"largest", run.largest},
                        {"nontrivial", run.nontrivial},
                        {"seconds", run.seconds},
                        {"transfer_seconds", run.transferSeconds},
                        {"hybrid", run.leftToTarjan > 0},
                        {"notes", run.note.empty() ? Json::array() : Json::array({run.note})}});
    printJson({{"vertices", split.graph->adjacency.vertices()},
               {"edges", split.graph->adjacency.edges()},
               {"runs", runs},
               {"numbering_seconds", split.components ? Json(split.numberingSeconds) : Json()}});
}

void printAsText(const Input& input, const Decomposition& split) {
    const Digraph& graph = split.graph->adjacency;
    fmt::print("{}: {} vertices, {} edges\n\n", input.name, graph.vertices(), graph.edges());
    std::vector<std::vector<std::string>> rows{{"algorithm", "device", "components", "largest", "nontrivial", "time"}};
    for (const ComponentRun& run : split.runs)
        rows.push_back({run.algorithm, run.device.name(), std::to_string(run.count), std::to_string(run.largest),
                        std::to_string(run.nontrivial), formatSeconds(run.seconds)});
    printTable(rows, "llrrrr");
    fmt::print("\nA single vertex counts as a component; a nontrivial one has at least two.\n");
    for (const ComponentRun& run : split.runs) {
        if (run.device.isGpu())
            fmt::print("{}: copying to and from the GPU took {} of that time.\n", run.algorithm,
                       formatSeconds(run.transferSeconds));
        if (run.leftToTarjan > 0)
            fmt::print("{}: hybrid; Tarjan finished the last {} vertices on the CPU.\n", run.algorithm,
                       run.leftToTarjan);
    }
    if (split.components)
        fmt::print("Numbering the components in topological order took {}.\n", formatSeconds(split.numberingSeconds));
}

/// Only a mesh has to be assembled: a matrix is split as it is, whether or not it could be solved.
std::shared_ptr<const Problem> problemOf(const CommonOptions& options, Monitor& monitor) {
    LoadOptions load = options.load;
    load.preferred = InputKind::graph;
    auto input = loadInput(options.input, load, monitor);
    if (input->mesh || options.setup != ProblemSetup{})
        return makeProblem(std::move(input), options.setup, monitor);
    Problem bare;
    bare.input = std::move(input);
    return std::make_shared<const Problem>(std::move(bare));
}

ExitCode split(const CommonOptions& options, const std::vector<std::string>& algorithms) {
    DecomposeOptions wanted;
    if (!algorithms.empty())
        wanted.algorithms = algorithms;
    wanted.device = options.device;
    wanted.gpuMemory = options.gpuMemory;
    validate(wanted);
    for (const std::string& path : options.outputs)
        checkExport(Subject::components, path, filesRead(options.input, options.setup));

    Study study;
    const bool wasInterrupted = runWithProgress([&](Monitor& monitor) {
        study.problem = problemOf(options, monitor);
        study.decomposition =
            std::make_shared<const Decomposition>(decompose(graphOf(*study.problem), wanted, monitor));
    });

    for (const std::string& note : study.problem->input->notes)
        printMessage(note);
    for (const ComponentRun& run : study.decomposition->runs)
        if (!run.note.empty())
            printMessage(run.note);
    options.json ? printAsJson(*study.decomposition) : printAsText(*study.problem->input, *study.decomposition);
    for (const std::string& path : options.outputs)
        if (study.decomposition->components)
            exportStudy(study, Subject::components, path);
        else
            printMessage(path + " was not written: no algorithm had ended.");
    return wasInterrupted ? interrupted : done;
}

std::string describeAlgorithms() {
    std::string text = "Algorithms:\n";
    for (const scc::Algorithm& algorithm : scc::algorithms())
        text += fmt::format("  {:<10}{}\n", algorithm.name, algorithm.summary);
    return text + "\nExamples:\n  residua scc imports.txt -o components.csv -o cycles.png -o layers.condensation.dot\n"
                  "  residua scc rmat:20 -a auto -a tarjan -a fb";
}

} // namespace

Command sccCommand(CommonOptions& options) {
    const auto algorithms = std::make_shared<std::vector<std::string>>();
    std::vector<Flag> flags{{"-a,--algorithm", "ALGORITHM", "Repeat it for a race. Default: auto",
                             [algorithms](const std::string& name) { algorithms->push_back(name); }},
                            jsonFlag(options),
                            outputFlag(options, describeExports(Subject::components)),
                            asFlag(options)};
    append(flags, deviceFlags(options));
    append(flags, problemFlags(options.setup));
    return {"scc",
            "Finds the strongly connected components of a graph or a matrix",
            true,
            flags,
            describeAlgorithms(),
            [&options, algorithms] { return split(options, *algorithms); }};
}

} // namespace residua::cli
