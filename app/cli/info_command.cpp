#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/json.hpp"
#include "app/cli/solve_output.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "app/cli/watch_command.hpp"
#include "engine/diagnose/findings.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/report/matrix_summary.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"

#include <fmt/ranges.h>

#include <set>

namespace residua::cli {
namespace {

void describeMatrix(Json& info, const Problem& problem) {
    const MatrixSummary matrix = matrixSummaryOf(problem);
    info["rows"] = matrix.rows;
    info["cols"] = matrix.cols;
    if (problem.system->matrix->isComplex)
        info["complex"] = true;
    if (problem.lacksMatrix)
        return;
    info["nnz"] = matrix.nonZeros;
    info["symmetric"] = matrix.symmetric;
    if (problem.system->matrix->isComplex)
        info["hermitian"] = matrix.hermitian;
    info["zero_diagonals"] = matrix.zeroDiagonals;
    info["frobenius"] = matrix.frobenius;
}

void describeMesh(Json& info, const Mesh& mesh) {
    const auto namesOf = [](const auto& parts) {
        std::set<std::string> names;
        for (const auto& part : parts)
            if (!part.name.empty())
                names.insert(part.name);
        return names;
    };
    info["dim"] = mesh.dim;
    info["nodes"] = std::int64_t{mesh.nodes()} + mesh.higherOrderNodes;
    info["cells"] = mesh.cells.size();
    info["measure"] = measureOf(mesh);
    info["boundary_names"] = namesOf(mesh.boundaries);
    info["region_names"] = namesOf(mesh.regions);
}

Json describe(const Problem& problem) {
    const Input& input = *problem.input;
    Json info{{"kind", kindName(input.kind())}, {"load_seconds", input.loadSeconds}};
    if (input.matrix) {
        describeMatrix(info, problem);
    } else if (input.mesh) {
        describeMesh(info, *problem.mesh);
        info["unknowns"] = unknownCount(problem);
    } else {
        info["vertices"] = input.graph->adjacency.vertices();
        info["edges"] = input.graph->adjacency.edges();
        info["directed"] = input.graph->directed;
    }
    return info;
}

std::string asText(const Json& value) {
    if (value.is_boolean())
        return value.get<bool>() ? "yes" : "no";
    if (value.is_array())
        return value.empty() ? "none" : fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), ", "));
    return value.is_number_float() ? fmt::format("{:.10g}", value.get<double>()) : value.dump();
}

ExitCode showInfo(const CommonOptions& options) {
    const bool isSaved = isStudyFile(options.input);
    Study study;
    runWithProgress([&](TaskControl& control) {
        study = isSaved ? openSource(options, InputKind::matrix, {}, control).study
                        : withSetup(studyOf(options.input, {options.load}, control), options.setup, control);
        study.problem = isSaved ? study.problem : examinedThoroughly(study.problem, control);
    });
    const auto& problem = study.problem;
    Json info = describe(*problem);
    if (options.json) {
        info["findings"] = toJson(problem->findings);
        if (isSaved)
            info["solves"] = solvesJson(study);
        printJson(info);
        return done;
    }
    const Input& input = *problem->input;
    fmt::print("{}: a {}, loaded in {}\n", input.name, kindName(input.kind()), formatSeconds(input.loadSeconds));
    info.erase("kind");
    info.erase("load_seconds");
    std::vector<std::vector<std::string>> rows;
    for (const auto& [key, value] : info.items()) {
        rows.push_back({key, asText(value)});
        std::ranges::replace(rows.back().front(), '_', ' ');
    }
    printTable(rows, "ll");
    printFindings(problem->findings);
    if (isSaved && (systemCount(study) > 1 || !study.runs.empty())) {
        fmt::print("\n");
        study.recorded ? printRecorded(study) : printSolves(study);
    }
    return done;
}

} // namespace

Command infoCommand(CommonOptions& options) {
    std::vector<Flag> flags{jsonFlag(options), locateFlag(options)};
    append(flags, readingFlags(options));
    append(flags, problemFlags(options.setup));
    return {"info",
            "Says what an input is, and what will go wrong",
            true,
            flags,
            "Examples:\n  residua info bracket.msh\n  residua info convdiff2d:64:1 --json",
            [&options] { return showInfo(options); }};
}

} // namespace residua::cli
