#include "app/export/report.hpp"

#include "app/export/comparison_tables.hpp"
#include "app/export/component_report.hpp"
#include "app/export/methods_report.hpp"
#include "engine/analysis/spectra.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/base/text.hpp"
#include "engine/model/machine.hpp"
#include "engine/report/citations.hpp"
#include "engine/report/command_text.hpp"
#include "engine/report/comparison.hpp"
#include "engine/report/matrix_summary.hpp"
#include "engine/report/model_text.hpp"
#include "engine/report/run_style.hpp"
#include "engine/report/run_text.hpp"
#include "engine/study/model_summary.hpp"
#include "engine/study/portable_names.hpp"
#include "engine/study/systems.hpp"
#include "kernels/scc/algorithms.hpp"

#if RESIDUA_GUI
#include "app/export/figures/captions.hpp"
#endif

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace residua {
namespace {

using Blocks = std::vector<Report::Block>;
using Tone = Report::Tone;

void add(Report::Facts& facts, const std::string& name, const std::string& value) {
    if (!value.empty())
        facts.rows.emplace_back(name, validUtf8(value));
}

std::string joined(const std::vector<std::string>& parts, std::string_view between) {
    return fmt::to_string(fmt::join(parts, between));
}

bool hasComponents(const Study& study) {
    return study.decomposition && study.decomposition->components;
}

bool isForeign(const std::shared_ptr<const Run>& run) {
    return isAnotherProgramsRun(*run);
}

void addSetup(Report::Facts& facts, const Problem& problem, const ProblemSetup& setup) {
    if (problem.input->mesh && problem.mesh)
        for (const auto& [caption, text] : factsOfModel(problem))
            add(facts, caption, typesetNumbers(text));
    add(facts, "Fixed cells", joined(setup.fixedCells, ";  "));
    add(facts, "Right-hand side", setup.rhs);
    add(facts, "Starting guess", setup.start);
    add(facts, "Fields", setup.fields);
    add(facts, "Coordinates", setup.coordinates);
    add(facts, "Modes", setup.modes);
}

Blocks problemBlocks(const Study& study) {
    const Problem& problem = *study.problem;
    const Input& input = *problem.input;
    const ProblemSetup setup = PortableNames(study)(problem.setup);
    Report::Facts facts;
    add(facts, "Input", fmt::format("{}, a {}", input.name, kindName(input.kind())));
    if (const std::size_t count = systemCount(study); count > 1)
        add(facts, "System",
            fmt::format("{}, one of {}. The sections from here to the figures are of this one.",
                        systemTitle(study, selectedSystem(study)), count));
    if (input.mesh || !setup.mesh.empty()) {
        const int refined = setup.refinements;
        add(facts, "Mesh",
            fmt::format("{}{}D, {}, {}{}", input.mesh ? "" : setup.mesh + ": ", problem.mesh->dim,
                        formatCount(problem.mesh->nodes(), "node", "nodes"),
                        formatCount(problem.mesh->cells.size(), "cell", "cells"),
                        refined > 0 ? ", after " + counted(refined, "refinement") : ""));
    }
    if (input.graph)
        add(facts, "Graph",
            fmt::format("{}, {}, {}", formatCount(input.graph->adjacency.vertices(), "vertex", "vertices"),
                        formatCount(input.graph->adjacency.edges(), "edge", "edges"),
                        input.graph->directed ? "directed" : "undirected"));
    addSetup(facts, problem, setup);
    if (problem.lacksMatrix) {
        add(facts, "Matrix", problem.thinning ? "Only PETSc's ranks held it." : "The study lacks it.");
    } else if (problem.system) {
        const MatrixSummary matrix = matrixSummaryOf(problem);
        add(facts, "Matrix",
            fmt::format("{} × {}, {}{}, {}", formatCount(matrix.rows), formatCount(matrix.cols),
                        problem.system->matrix->isComplex ? "complex, " : "",
                        formatCount(matrix.nonZeros, "non-zero", "non-zeros"),
                        matrix.symmetric   ? "symmetric"
                        : matrix.hermitian ? "Hermitian"
                                           : "not symmetric"));
    } else if (input.matrix) {
        add(facts, "Matrix", fmt::format("{} × {}", formatCount(input.matrix->rows), formatCount(input.matrix->cols)));
    }
    if (const Spectrum* spectrum = study.spectra ? study.spectra->find() : nullptr;
        spectrum != nullptr && !std::isnan(spectrum->condition))
        add(facts, "Condition number",
            (spectrum->conditionSettled ? "about " : "at least ") + formatNumber(spectrum->condition));
    if (study.origin)
        for (const auto* files : {&study.origin->inputFiles, &study.origin->setupFiles})
            for (const SourceFile& file : *files)
                add(facts, "File",
                    fmt::format("{} ({}, CRC-32 {:08x})", baseName(file.name), formatBytes(file.size), file.checksum));
    return {facts};
}

Blocks findingBlocks(const Study& study) {
    const Problem& problem = *study.problem;
    const PortableNames portable(study);
    Blocks blocks;
    for (const Finding& finding : problem.findings) {
        const bool note = finding.severity == Severity::note, warning = finding.severity == Severity::warning;
        blocks.emplace_back(
            Report::Paragraph{typesetNumbers(validUtf8(trim(portable.within(finding.message + " " + finding.remedy)))),
                              note      ? "Note."
                              : warning ? "Warning."
                                        : "Error.",
                              note      ? Tone::plain
                              : warning ? Tone::warning
                                        : Tone::bad});
    }
    if (blocks.empty() && problem.system)
        blocks.emplace_back(Report::Paragraph{"The checks of the problem found nothing wrong."});
    return blocks;
}

Blocks runBlocks(const Study& study) {
    if (study.runs.empty())
        return {};
    Blocks blocks = methodsReport(study);
    if (const auto summary = modelSummaryOf(study)) {
        Report::Facts facts;
        for (const auto& [caption, text] : factsOfSummary(*summary))
            add(facts, caption, typesetNumbers(text));
        blocks.insert(blocks.end(), {Report::Paragraph{"", "What follows from the solution"}, facts});
    }
    return blocks;
}

/// Those of the selected system, or those that compare the systems.
Blocks pictureBlocks([[maybe_unused]] const Study& study, [[maybe_unused]] Subject subject, bool comparing = false) {
    Blocks blocks;
#if RESIDUA_GUI
    for (const ViewInfo& view : views())
        if (view.subject == subject && &view != &viewNamed("", subject) && view.appliesTo(study) &&
            (view.comparesSystems && hasComparison(study)) == comparing &&
            (view.name != "iterations-by-size" || comparing) && // the sweep's own figure has it
            view.name != "speed" && view.name != "benchmark")   // which have a section of their own
            blocks.emplace_back(Report::Picture{std::string(view.name), captionOf(view, study)});
    std::ranges::stable_partition(
        blocks, [](const Report::Block& block) { return std::get<Report::Picture>(block).view == "convergence"; });
#else
    if (!comparing && (subject == Subject::solve ? !study.runs.empty() : hasComponents(study)))
        blocks.emplace_back(Report::Paragraph{"This build of Residua draws no figures. Save the study with -o "
                                              "FILE.residua, and export it with a build that has the window.",
                                              "", Tone::muted});
#endif
    return blocks;
}

/// A recording's solves differ in their methods, so each of its runs has a row.
Blocks comparisonBlocks(const Study& study) {
    const auto hasRuns = [](const StudySystem* system) { return !system->runs.empty(); };
    if (study.recorded && std::ranges::count_if(systemsOf(study), hasRuns) > 1)
        return {resultsTable(study, Subject::solve)};
    if (!hasComparison(study))
        return {};
    Blocks blocks{problemsTable(study),
                  Report::Paragraph{"Iterations, and in brackets the time with set-up.", "", Tone::muted}};
    std::ranges::move(pictureBlocks(study, Subject::solve, true), std::back_inserter(blocks));
    return blocks;
}

/// A report's figures have no titles, so the captions name the hardware, which need not be that of the runs.
Blocks speedBlocks(const Study& study) {
    Blocks blocks;
    if (!RESIDUA_GUI || !study.speed)
        return blocks;
    const auto addPicture = [&](const char* view, const std::vector<DeviceSpeed>& devices, const std::string& what) {
        std::vector<std::string> names(devices.size());
        std::ranges::transform(devices, names.begin(), &DeviceSpeed::name);
        blocks.emplace_back(Report::Picture{view, validUtf8(what + " Measured on " + joined(names, " and ") + ".")});
    };
    if (const auto& devices = study.speed->race; !devices.empty())
        addPicture("speed", devices, "The study's methods on its own problem, timed with nothing watching.");
    if (const auto& devices = study.speed->benchmark; !devices.empty())
        addPicture("benchmark", devices,
                   fmt::format("The machine's benchmark, on the built-in problem {}. These are not the times of this "
                               "study's runs.",
                               devices.front().problem));
    if (!blocks.empty())
        blocks.insert(blocks.begin(),
                      Report::Paragraph{"A method's bandwidth is the bytes that an iteration must move, over its time. "
                                        "It is set against a plain copy on the same device; above 100%, the caches "
                                        "serve part of the traffic.",
                                        "", Tone::muted});
    return blocks;
}

Blocks componentBlocks(const Study& study) {
    if (!hasComponents(study))
        return {};
    Blocks blocks = componentReport(study);
    if (study.decomposition->components->count() > 1 || study.decomposition->cut) // or the table has said it all
        std::ranges::move(pictureBlocks(study, Subject::components), std::back_inserter(blocks));
    return blocks;
}

Blocks hardwareBlocks(const Study& study) {
    std::vector<std::pair<Machine, std::vector<std::string>>> machines;
    const auto note = [&](const Machine& machine, const std::string& title) {
        auto known = std::ranges::find_if(machines, [&](const auto& other) { return other.first == machine; });
        (known != machines.end() ? *known : machines.emplace_back(machine, std::vector<std::string>()))
            .second.push_back(title);
    };
    for (const auto& run : study.runs)
        if (run->producer.name == Producer().name)
            note(machineOf(run->madeOn, run->device), runTitle(*run));
    if (study.decomposition)
        for (const ComponentRun& run : study.decomposition->runs)
            note(machineOf(run.madeOn, run.device), std::string(scc::algorithmNamed(run.algorithm).title));
    Blocks blocks;
    for (const auto& [machine, titles] : machines) {
        Report::Facts facts;
        add(facts, "Runs", machines.size() > 1 ? joined(titles, ", ") : "");
        add(facts, "GPU", machine.gpu);
        add(facts, "CPU", machine.cpu + ", " + counted(machine.threads, "thread"));
        add(facts, "System", machine.system);
        add(facts, "Program",
            fmt::format("Residua {}, built with {}{}", machine.version, machine.compiler,
                        machine.cuda.empty() ? "" : " and CUDA " + machine.cuda));
        blocks.emplace_back(facts);
    }
    return blocks;
}

std::string argumentsOf(const StudySystem& system) {
    const PortableNames portable(system);
    return problemArguments(portable(system.problem->input->source),
                            system.origin ? withPortableMember(system.origin->load) : LoadOptions(),
                            portable(system.problem->setup));
}

std::vector<std::string> solveCommands(const StudySystem& system, const std::string& problem) {
    Runs own = system.runs;
    std::erase_if(own, isForeign);
    return residuaCommands(problem, own);
}

/// Problems that differ in their inputs alone share their commands.
std::vector<std::string> solveCommands(const Study& study) {
    const auto inputOf = [](const StudySystem& system) {
        return problemArguments(PortableNames(system)(system.problem->input->source), {}, {});
    };
    const auto flagsOf = [&](const StudySystem& system) { return argumentsOf(system).substr(inputOf(system).size()); };
    std::vector<std::string> inputs, lines;
    bool areAlike = true;
    for (const StudySystem* system :
         hasSeveralInputs(study) && !study.recorded ? systemsOf(study) : std::vector<const StudySystem*>{&study}) {
        if (!inputs.empty() && inputs.back() == inputOf(*system))
            continue;
        inputs.push_back(inputOf(*system));
        areAlike = areAlike && solveCommands(*system, flagsOf(*system)) == solveCommands(study, flagsOf(study));
        std::ranges::move(solveCommands(*system, argumentsOf(*system) + curveArguments(system->runs)),
                          std::back_inserter(lines));
    }
    const auto hasCurves = [](const StudySystem* system) { return !curveArguments(system->runs).empty(); };
    return areAlike && std::ranges::none_of(systemsOf(study), hasCurves)
               ? solveCommands(study, joined(inputs, " ") + flagsOf(study))
               : lines;
}

Blocks commandBlocks(const Study& study) {
    const std::string problem = argumentsOf(study);
    std::vector<std::string> lines = solveCommands(study);
    if (study.spectra && study.spectra->all.size() > 1) // the matrix's own comes unasked
        for (std::string& line : lines)
            line += " --spectrum";
    if (hasComponents(study)) {
        std::string& line = lines.emplace_back("residua scc " + problem + editArguments(*study.decomposition));
        const auto& runs = study.decomposition->runs;
        for (const ComponentRun& run : runs)
            line += " -a " + run.algorithm;
        const auto onGpu = std::ranges::find_if(runs, [](const ComponentRun& run) { return run.device.isGpu(); });
        line += onGpu != runs.end() ? " --device " + onGpu->device.name() : "";
    }
    if (lines.empty())
        lines.push_back("residua info " + problem);
    return {Report::Code{validUtf8(joined(lines, "\n"))}};
}

Blocks paperBlocks(const Study& study) {
    Report::Facts facts;
    for (const Publication& paper : citationsOf(study))
        facts.rows.emplace_back(paper.topic, paper.citation);
    return facts.rows.empty() ? Blocks{} : Blocks{facts};
}

std::string summaryOf(const Study& study) {
    std::vector<std::string> parts;
    if (!study.runs.empty()) {
        const auto solved =
            std::ranges::count_if(study.runs, [](const auto& run) { return isSuccess(run->outcome.verdict); });
        if (hasSeveralInputs(study))
            parts.push_back(validUtf8(study.name) + " in detail");
        parts.push_back(formatCount(unknownCount(*study.problem), "unknown", "unknowns"));
        parts.push_back(fmt::format("solved in {} of {}", solved, counted(std::ssize(study.runs), "run")));
    }
    if (hasComponents(study))
        parts.push_back(counted(study.decomposition->components->count(), "strongly connected component"));
    parts.emplace_back("report by Residua " RESIDUA_VERSION);
    return joined(parts, "  ·  ");
}

} // namespace

Report reportOf(const Study& study) {
    const std::string notes = validUtf8(trim(study.notes));
    Report report{studyTitle(study),
                  summaryOf(study),
                  {{"Notes", notes.empty() ? Blocks{} : Blocks{Report::Paragraph{notes}}},
                   {"Methods by problems", comparisonBlocks(study)},
                   {"Problem", problemBlocks(study)},
                   {"Findings", findingBlocks(study)},
                   {"Methods", runBlocks(study)},
                   {"Curves and fields", pictureBlocks(study, Subject::solve)},
                   {"Speed", speedBlocks(study)},
                   {"Components", componentBlocks(study)},
                   {"Hardware and versions", hardwareBlocks(study)},
                   {"To reproduce", commandBlocks(study)},
                   {"References", paperBlocks(study)}}};
    std::erase_if(report.sections, [](const Report::Section& section) { return section.blocks.empty(); });
    return report;
}

} // namespace residua
