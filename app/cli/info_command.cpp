#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/json.hpp"
#include "app/cli/source.hpp"
#include "app/cli/terminal.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/study/study_file.hpp"

#include <fmt/ranges.h>

#include <set>

namespace residua::cli {
namespace {

void describeMatrix(Json& info, const Matrix& matrix, const MatrixFacts& facts) {
    info["rows"] = matrix.rows;
    info["cols"] = matrix.cols;
    info["nnz"] = facts.nonZeros;
    info["symmetric"] = facts.symmetric;
    info["zero_diagonals"] = facts.zeroDiagonals.size();
    info["frobenius"] = facts.frobenius;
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
        describeMatrix(info, *problem.system->matrix, problem.facts);
    } else if (input.mesh) {
        describeMesh(info, *problem.mesh);
        info["unknowns"] = problem.system->matrix->rows;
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
    std::shared_ptr<const Problem> problem;
    runWithProgress([&](TaskControl& control) {
        if (isStudyFile(options.input)) {
            problem = openSource(options, InputKind::matrix, {}, control).study.problem;
            return;
        }
        const Study input = studyOf(options.input, {.load = options.load, .mostEmbeddedBytes = 0}, control);
        problem = withSetup(input, options.setup, control).problem;
    });
    Json info = describe(*problem);
    if (options.json) {
        info["findings"] = toJson(problem->findings);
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
