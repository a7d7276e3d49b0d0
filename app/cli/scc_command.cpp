#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/json.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "app/session/view_settings.hpp"
#include "engine/components/drawing.hpp"
#include "kernels/exec/gpu_faults.hpp"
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
    fmt::print("{}: {}, {}\n\n", input.name, formatCount(graph.vertices(), "vertex", "vertices"),
               formatCount(graph.edges(), "edge", "edges"));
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
            fmt::print("{}: hybrid; Tarjan finished the last {} on the CPU.\n", run.algorithm,
                       formatCount(run.leftToTarjan, "vertex", "vertices"));
    }
    if (split.components)
        fmt::print("Numbering the components in topological order took {}.\n", formatSeconds(split.numberingSeconds));
}

ExitCode runSccCommand(const CommonOptions& options, const std::vector<std::string>& algorithms) {
    DecomposeOptions wanted;
    if (!algorithms.empty())
        wanted.algorithms = algorithms;
    wanted.device = options.device;
    wanted.gpuMemory = options.gpuMemory;
    validate(wanted);
    const Outputs outputs(options, Subject::components);

    Study study;
    std::string shortage; // that ended a race early
    const bool wasInterrupted = runWithProgress([&](TaskControl& control) {
        Source source = openSource(options, InputKind::graph, outputs.needs(), control);
        study = std::move(source.study);
        requireMatrix(*study.problem);
        outputs.checkAgainst(study);
        if (algorithms.empty() && !source.algorithms.empty())
            wanted.algorithms = source.algorithms;
        const auto graph = graphOf(*study.problem);
        wanted.recordSteps = outputs.needs().frames && isDrawable(graph->adjacency);
        const auto keep = [&](Decomposition soFar) {
            study.decomposition = std::make_shared<const Decomposition>(std::move(soFar));
        };
        study.decomposition = nullptr;
        wanted.publish = keep;
        try {
            keep(decompose(graph, wanted, control));
        } catch (const OutOfMemory& lack) {
            if (!study.decomposition)
                throw;
            shortage = lack.what();
        }
    });
    setViewSetting(study.view, pageSetting, page_key::components);

    for (const std::string& note : study.problem->input->notes)
        printMessage(note);
    for (const ComponentRun& run : study.decomposition->runs)
        if (!run.note.empty())
            printMessage(run.note);
    const ExitCode written = outputs.write(study, [&] {
        options.json ? printAsJson(*study.decomposition) : printAsText(*study.problem->input, *study.decomposition);
    });
    if (!shortage.empty())
        printMessage(shortage + " These are the results so far.");
    const bool lostChosenGpu = options.device && gpuLoss();
    return wasInterrupted ? endInterrupted() : !shortage.empty() || lostChosenGpu ? noResources : written;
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
                            locateFlag(options)};
    append(flags, readingFlags(options));
    append(flags, outputFlags(options));
    append(flags, deviceFlags(options));
    append(flags, problemFlags(options.setup));
    return {"scc",
            "Finds the strongly connected components of a graph or a matrix",
            true,
            flags,
            describeOutputs(Subject::components) + describeAlgorithms(),
            [&options, algorithms] { return runSccCommand(options, *algorithms); }};
}

} // namespace residua::cli
