#include "engine/problem/mesh_problem.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/fem/conditions.hpp"
#include "engine/fem/physics.hpp"
#include "engine/fem/rigid_motions.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/refine.hpp"
#include "engine/problem/mesh_findings.hpp"
#include "kernels/exec/cancel_scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua::fem {
namespace {

void reportDefaults(Problem& problem, const Defaults& defaults) {
    const ProblemSetup& setup = problem.setup;
    const auto note = [&](const char* code, const std::string& message, const char* remedy) {
        problem.findings.push_back({code, Severity::note, message, remedy, {}});
    };
    if (const Index unused = problem.input->mesh->higherOrderNodes; unused > 0)
        note("second-order",
             fmt::format("The cells are of second or higher order and are taken by their corners; {} other nodes are "
                         "not used.",
                         unused),
             "Refine the mesh for more accuracy.");
    if (defaults.reaction > 0)
        note("closed-surface",
             fmt::format("The surface has no boundary to hold, so the equation has the term u/L² with L = {:.3g}{}.",
                         1 / std::sqrt(defaults.reaction),
                         setup.sources.empty() ? ", and the source " + defaults.source : ""),
             "Fix a value on a face to solve without that term.");
    if (setup.physics == Physics::convectionDiffusion && setup.velocities.empty())
        note("default-velocity", fmt::format("No velocity is given, so it is ({}).", defaults.velocity), "");
    if (setup.physics == Physics::elasticity && defaults.source != "0")
        note("default-load", fmt::format("No load is given, so the body force is ({}).", defaults.source), "");
}

void reportSupports(Problem& problem) {
    if (problem.system->matrix->rows == 0)
        problem.findings.push_back({"no-unknowns",
                                    Severity::warning,
                                    "Every node of the mesh is fixed, so there is nothing to solve.",
                                    "Refine the mesh, or fix only a part of its boundary.",
                                    {}});
    if (problem.setup.physics != Physics::elasticity)
        return;
    if (const auto loose = looselyHeldNodes(*problem.mesh, problem.dofs.fields[0].nodes); !loose.empty())
        problem.findings.push_back(
            {"floating-part",
             Severity::warning,
             fmt::format("{}, starting at node {}, can still slide or turn as a rigid body, so the matrix is "
                         "singular.",
                         counted(std::ssize(loose), "node"), problem.mesh->nodeIds[loose.front()]),
             "Fix more components, or another face.",
             {},
             {},
             loose});
}

void requireValues(const Mesh& mesh, std::string_view flag, const std::vector<Assignment>& conditions) {
    for (const Assignment& condition : conditions)
        if (condition.place.empty() && !condition.value.empty() &&
            (condition.value.front() == '@' ||
             std::ranges::count(mesh.boundaries, condition.value, &Boundary::name) > 0))
            throw InputError(labelOf(flag, condition), fmt::format("give it a value, as in {}=0", condition.value));
}

void requireFinite(const Problem& problem) {
    const auto isFinite = [](double value) { return std::isfinite(value); };
    if (!std::ranges::all_of(problem.system->matrix->values, isFinite) ||
        !std::ranges::all_of(problem.system->rhs, isFinite))
        throw InputError(problem.input->source, "the equations overflow; choose units that make the numbers smaller");
}

} // namespace

void assembleProblem(Problem& problem, TaskControl& control) {
    CancelScope scope(control, "Assembling");
    const ProblemSetup& setup = problem.setup;
    requireValues(*problem.input->mesh, "--fix", setup.fixes);
    requireValues(*problem.input->mesh, "--flux", setup.fluxes);
    const int components = componentsOf(*problem.input->mesh, setup.physics);
    problem.mesh = refine(problem.input->mesh, setup.refinements, components, scope);
    problem.dofs.places = DofMap::Places::mesh;
    const Mesh& mesh = *problem.mesh;
    CellSurvey survey = surveyCells(mesh, scope);
    if (std::ssize(survey.flatCells) == mesh.cells.size())
        throw InputError(problem.input->source,
                         fmt::format("all its cells are flat: none has any {}", mesh.dim == 3   ? "volume"
                                                                                : mesh.dim == 2 ? "area"
                                                                                                : "length"));
    const Places places(mesh, scope);
    const Defaults defaults = defaultsOf(places, setup);
    CellMedia media;
    const Integrator integrator = makeIntegrator(places, setup, defaults, media);
    checkCancel();
    problem.dofs.fields[0].nodes = makeNodeMap(places, setup, std::move(survey.weights));
    checkCancel();
    reportCells(problem, survey, scope);
    reportUnjoinedParts(problem, scope);

    LinearSystem& system = problem.system.emplace(assemble(mesh, problem.dofs.fields[0].nodes, integrator, scope));
    for (const Assignment& flux : setup.fluxes)
        if (!addFlux(places, problem.dofs.fields[0].nodes, flux, system.rhs))
            problem.findings.push_back({"idle-flux",
                                        Severity::warning,
                                        fmt::format("The flux {} has no effect: it meets no free node.", toText(flux)),
                                        "Remove it, or the fixed value in the same place.",
                                        {}});
    requireFinite(problem);
    if (setup.physics == Physics::elasticity)
        system.nearNullSpace = rigidBodyModes(mesh, problem.dofs.fields[0].nodes, system.matrix->rows);

    reportMedia(problem, media);
    reportDefaults(problem, defaults);
    reportSupports(problem);
}

} // namespace residua::fem
