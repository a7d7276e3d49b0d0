#include "engine/problem/make_problem.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/diagnose/findings.hpp"
#include "engine/diagnose/matrix_facts.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/attach_mesh.hpp"
#include "engine/problem/fixed_cells.hpp"
#include "engine/problem/matrix_layout.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "kernels/exec/cancel_scope.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

/// Reads a value for each of `count` rows or columns, which may have `labels`. For an assembled problem a whole nodal
/// field will do too.
std::vector<double> loadUnknowns(Problem& problem, const std::string& path, Index count, std::string_view what,
                                 const std::vector<std::string>& labels, TaskControl& control) {
    std::vector<std::string> notes;
    std::vector<double> values = loadVectorInOrder(path, labels, control, &notes);
    for (const std::string& note : notes)
        problem.findings.push_back({"input-note", Severity::note, validUtf8(baseName(path)) + ": " + note, "", {}});
    if (std::ssize(values) == count)
        return values;
    const std::string held = counted(std::ssize(values), "value");
    if (!problem.input->mesh)
        throw InputError(path, fmt::format("it holds {}, but the matrix has {}", held, counted(count, what)));

    const std::vector<Index>& unknownOf = problem.nodeMap.unknownOf;
    if (values.size() != unknownOf.size())
        throw InputError(path, fmt::format("it holds {}, but the problem has {} ({} nodal values with "
                                           "the fixed ones)",
                                           held, counted(count, "unknown"), unknownOf.size()));
    std::vector<double> free(count);
    for (std::size_t k = 0; k < values.size(); ++k)
        if (unknownOf[k] != NodeMap::noUnknown)
            free[unknownOf[k]] = values[k];
    return free;
}

/// A choice that would have no effect is refused, so that nobody believes that it had one.
void refuseWhatDoesNotApply(const Input& input, const ProblemSetup& setup) {
    const auto require = [&](InputKind kind, bool given, std::string_view flag) {
        if (given && input.kind() != kind)
            throw InputError(input.source, fmt::format("{} applies to a {}, and this is a {}", flag, kindName(kind),
                                                       kindName(input.kind())));
    };
    require(InputKind::mesh, setup.physics != Physics::poisson, "--physics");
    require(InputKind::mesh, setup.planeStress, "--plane-stress");
    require(InputKind::mesh, setup.refinements != 0, "--refine");
    require(InputKind::mesh, !setup.sources.empty(), "--source");
    require(InputKind::mesh, !setup.coefficients.empty(), "--coefficient");
    require(InputKind::mesh, !setup.velocities.empty(), "--velocity");
    require(InputKind::mesh, !setup.materials.empty(), "--material");
    require(InputKind::mesh, !setup.fixes.empty(), "--fix");
    require(InputKind::mesh, !setup.fluxes.empty(), "--flux");
    require(InputKind::matrix, !setup.mesh.empty(), "--mesh");
    if (setup.mesh.empty() && (!setup.nodeIndex.empty() || setup.unknownOrder != UnknownOrder::interleaved))
        throw InputError("--node-index and --node-order need --mesh.");
}

void takeMatrix(Problem& problem, TaskControl& control) {
    const Input& input = *problem.input;
    LinearSystem& system = problem.system.emplace();
    system.matrix = input.matrix;
    system.stencil = input.stencil;
    system.rhs = input.rhs.empty() ? std::vector<double>(input.matrix->rows, 1.0) : input.rhs;
    if (!problem.setup.mesh.empty())
        fem::attachMesh(problem, control);
    else if (problem.setup.layOutMatrix && !input.grid && input.matrix->isSquare() && input.matrix->rows > 0)
        fem::layOutMatrix(problem, control);
}

void takeVectors(Problem& problem, TaskControl& control) {
    const ProblemSetup& setup = problem.setup;
    LinearSystem& system = *problem.system;
    const Matrix& matrix = *system.matrix;
    if (setup.rhs == "ones")
        system.rhs.assign(matrix.rows, 1.0);
    else if (!setup.rhs.empty())
        system.rhs = loadUnknowns(problem, setup.rhs, matrix.rows, "row", problem.input->labels.rows, control);
    else if (std::ssize(system.rhs) != matrix.rows)
        throw InputError(problem.input->source,
                         fmt::format("its right-hand side holds {}, but the matrix has {}",
                                     counted(std::ssize(system.rhs), "value"), counted(matrix.rows, "row")));
    if (!setup.start.empty())
        system.start =
            loadUnknowns(problem, setup.start, matrix.cols, "column", problem.input->labels.columns, control);
}

} // namespace

std::shared_ptr<const Problem> makeProblem(std::shared_ptr<const Input> input, const ProblemSetup& setup,
                                           TaskControl& control) {
    refuseWhatDoesNotApply(*input, setup);
    auto problem = std::make_shared<Problem>();
    problem->input = std::move(input);
    problem->setup = setup;
    for (const std::string& note : problem->input->notes)
        problem->findings.push_back({"input-note", Severity::note, note, "", {}});
    if (problem->input->kind() == InputKind::graph)
        return problem;

    if (problem->input->kind() == InputKind::mesh)
        fem::assembleProblem(*problem, control);
    else
        takeMatrix(*problem, control);
    takeVectors(*problem, control);
    fixCells(*problem->system, setup.fixedCells);

    const CancelScope scope(control, "Examining the matrix");
    problem->facts = examineMatrix(*problem->system->matrix);
    completeFindings(*problem, control);
    return problem;
}

} // namespace residua
