#include "engine/problem/make_problem.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/diagnose/findings.hpp"
#include "engine/diagnose/matrix_facts.hpp"
#include "engine/io/load.hpp"
#include "engine/problem/fixed_cells.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "engine/problem/unknowns.hpp"
#include "engine/problem/vectors.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/loose_modes.hpp"
#include "kernels/solvers/presumed_condition.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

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
    for (const auto& [given, flag] : {std::pair(!setup.mesh.empty(), "--mesh"),
                                      {!setup.fields.empty(), "--fields"},
                                      {!setup.coordinates.empty(), "--coordinates"},
                                      {!setup.modes.empty(), "--modes"},
                                      {setup.blockSize != 0, "--block-size"}}) {
        require(InputKind::matrix, given, flag);
        if (given && !input.matrix->isSquare())
            throw InputError(input.source,
                             fmt::format("{} applies only to a square matrix, and this one has {} and {}", flag,
                                         counted(input.matrix->rows, "row"), counted(input.matrix->cols, "column")));
    }
    const bool ordersNodes = !setup.nodeIndex.empty() || setup.unknownOrder != UnknownOrder::interleaved;
    if (ordersNodes && setup.mesh.empty())
        throw InputError("--node-index and --node-order need --mesh.");
    if (ordersNodes && !setup.coordinates.empty())
        throw InputError("--coordinates places the rows on the mesh, so leave out --node-index and --node-order.");
}

void takeMatrix(Problem& problem) {
    const Input& input = *problem.input;
    LinearSystem& system = problem.system.emplace();
    system.matrix = input.matrix;
    system.stencil = input.stencil;
    system.rhs = input.rhs.empty() ? std::vector<double>(input.matrix->rows, 1.0) : input.rhs;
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
        takeMatrix(*problem);
    takeVectors(*problem, control);
    fixCells(*problem, setup.fixedCells);

    const CancelScope scope(control, "Examining the matrix");
    problem->facts = examineMatrix(*problem->system->matrix);
    if (problem->input->kind() == InputKind::matrix)
        describeUnknowns(*problem, control);
    problem->facts.looseModes = findLooseModes(*problem->system, problem->facts);
    problem->facts.condition = presumedCondition(*problem->system, problem->facts.symmetric);
    completeFindings(*problem, control);
    // Someone who is going to look at it will wait a little longer.
    return setup.layOutMatrix ? examinedThoroughly(problem, control) : problem;
}

} // namespace residua
