#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/scc_flags.hpp"
#include "app/cli/scc_output.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "app/views/components/settings.hpp"
#include "engine/components/drawing.hpp"
#include "engine/components/queries.hpp"
#include "engine/report/component_text.hpp"
#include "kernels/exec/gpu_faults.hpp"
#include "kernels/scc/algorithms.hpp"

#include <fmt/format.h>

namespace residua::cli {
namespace {

constexpr ExitCode cycleFound = notConverged;

bool wantsCut(const SccOptions& own, const CommonOptions& options) {
    const auto isCutFile = [&](const std::string& path) {
        const ExportInfo* row = findExport(Subject::components, path, options.figure.view);
        return row != nullptr && row->extension == ".cut.csv";
    };
    return own.cuts || own.weight || !own.kept.empty() || std::ranges::any_of(options.outputs, isCutFile);
}

/// Returns whether there is one.
bool reportCycle(const Decomposition& split) {
    const std::vector<Index> cycle = someCycle(split.graph->adjacency, *split.components);
    if (!cycle.empty())
        printMessage("The graph has a cycle: " +
                     pathText(*split.graph, ShortNames(*split.graph, std::string()), cycle));
    for (const std::string& line : linesBehind(*split.graph, cycle))
        printMessage(line);
    return !cycle.empty();
}

ExitCode runSccCommand(const CommonOptions& options, const SccOptions& own) {
    DecomposeOptions wanted;
    if (!own.algorithms.empty())
        wanted.algorithms = own.algorithms;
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
        if (own.algorithms.empty() && !source.algorithms.empty())
            wanted.algorithms = source.algorithms;
        const Decomposition saved = study.decomposition ? *study.decomposition : Decomposition();
        wanted.edits = editsFor(own, *study.problem, saved.edits);
        const auto graph = editedGraph(*study.problem, wanted.edits);
        if (wanted.edits != saved.edits)
            forgetLayout(study.view, wanted.edits.groupDepth != saved.edits.groupDepth);
        if (own.colour)
            setViewSetting(study.view, component_setting::colour, colourSettingFor(*graph, *own.colour));
        wanted.recordSteps = outputs.needs().frames && isDrawable(graph->adjacency);
        const auto keep = [&](Decomposition soFar) {
            study.decomposition = std::make_shared<const Decomposition>(std::move(soFar));
        };
        study.decomposition = nullptr;
        wanted.publish = keep;
        try {
            Decomposition split = decompose(graph, wanted, control);
            keep(split);
            if (!split.cancelled && (saved.cut || wantsCut(own, options))) {
                split.cut = std::make_shared<const EdgeCut>(findCut(split, own.cutSeconds, saved.cut.get(), control));
                if (!saved.cut)
                    forgetLayout(study.view, false);
                keep(split);
            }
        } catch (const Cancelled&) { // the components stand without their cut
            if (!study.decomposition)
                throw;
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
        options.json ? printComponentsAsJson(*study.decomposition)
                     : printComponentsAsText(*study.problem->input, *study.decomposition);
    });
    if (!shortage.empty())
        printMessage(shortage + " These are the results so far.");
    const bool lostChosenGpu = options.device && gpuLoss();
    if (wasInterrupted)
        return endInterrupted();
    const bool fails = own.failsOnCycle && study.decomposition->components && reportCycle(*study.decomposition);
    return !shortage.empty() || lostChosenGpu ? noResources : std::max(written, fails ? cycleFound : done);
}

std::string describeAlgorithms() {
    std::string text = "Algorithms:\n";
    for (const scc::Algorithm& algorithm : scc::algorithms())
        text += fmt::format("  {:<10}{}\n", algorithm.name, algorithm.summary);
    return text + "\nExamples:\n  residua scc imports.txt -o components.csv -o cycles.png -o layers.condensation.dot\n"
                  "  residua scc imports.txt --cut --fail-on-cycle -o imports.cut.csv\n"
                  "  residua scc rmat:20 -a auto -a tarjan -a fb";
}

} // namespace

Command sccCommand(CommonOptions& options) {
    const auto own = std::make_shared<SccOptions>();
    std::vector<Flag> flags = sccFlags(*own);
    append(flags, {jsonFlag(options), locateFlag(options)});
    append(flags, readingFlags(options));
    append(flags, outputFlags(options));
    append(flags, deviceFlags(options));
    append(flags, problemFlags(options.setup));
    return {"scc",
            "Finds the strongly connected components of a graph or a matrix",
            true,
            flags,
            describeOutputs(Subject::components) + describeAlgorithms(),
            [&options, own] { return runSccCommand(options, *own); }};
}

} // namespace residua::cli
