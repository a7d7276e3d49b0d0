#include "engine/problem/mesh_problem.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/fem/assembly.hpp"
#include "engine/fem/conditions.hpp"
#include "engine/fem/physics.hpp"
#include "engine/fem/rigid_motions.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/order.hpp"
#include "engine/mesh/refine.hpp"
#include "engine/problem/mesh_findings.hpp"
#include "kernels/exec/cancel_scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace residua::fem {
namespace {

constexpr const char* unsupportedStep = "unsupported-step";

void reportDefaults(Problem& problem, const ProblemSetup& setup, const Defaults& defaults) {
    const auto note = [&](const char* code, const std::string& message, const char* remedy) {
        problem.findings.push_back({code, Severity::note, message, remedy, {}});
    };
    if (problem.mesh->degree() < problem.input->mesh->degree())
        note("second-order",
             fmt::format("The cells are of second order and are taken by their corners; {} other nodes are not used.",
                         firstOrderOf(problem.input->mesh)->higherOrderNodes),
             "Leave out --degree 1 for more accuracy.");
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

void reportStep(Problem& problem) {
    const auto& step = problem.input->step;
    if (!step)
        return;
    const auto report = [&](const char* code, Severity severity, const std::string& message, const char* remedy) {
        problem.findings.push_back({code, severity, message, remedy, {}});
    };
    if (setsPhysics(problem.setup) && !problem.setup.ignoresStep && step->setup.physics == Physics::elasticity &&
        problem.setup.physics == Physics::poisson)
        report("deck-step", Severity::warning,
               "The set-up replaces the deck's static step and materials, so this is a problem of heat.",
               "For a structure, add --physics elasticity and --material.");
    else if (setsPhysics(problem.setup))
        report("deck-step", Severity::note, "The set-up replaces the deck's step and materials.", "");
    else if (!step->refusal.empty())
        report(unsupportedStep, Severity::error, step->refusal + ".",
               "Only the deck's mesh is used. Give it a set-up of your own, with --physics, --material, --fix and "
               "--flux, or in the Physics panel.");
    else if (step->laterSteps > 0)
        report("deck-step", Severity::warning,
               fmt::format("The deck has {} steps, and this is the first alone.", step->laterSteps + 1),
               "To solve a later one, make it the first, with all the supports and loads that then act.");
}

void reportSupports(Problem& problem, Physics physics, const CellSurvey& survey) {
    if (problem.system->matrix->rows == 0)
        problem.findings.push_back({"no-unknowns",
                                    Severity::warning,
                                    "Every node of the mesh is fixed, so there is nothing to solve.",
                                    "Refine the mesh, or fix only a part of its boundary.",
                                    {}});
    if (physics != Physics::elasticity)
        return;
    if (const auto loose = looselyHeldNodes(*problem.mesh, problem.dofs.fields[0].nodes, survey.hasSupport);
        !loose.empty())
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

Idealisation idealisationOf(const Mesh& mesh, const ProblemSetup& setup) {
    if (!setup.axisymmetric && !mesh.isAxisymmetric())
        return setup.planeStress ? Idealisation::planeStress : mesh.idealisation;
    if (setup.planeStress)
        throw InputError("--plane-stress does not apply to a body of revolution.");
    if (mesh.dim != 2 || spaceDimOf(mesh) != 2)
        throw InputError(
            "An axisymmetric model needs a flat mesh in the x-y plane, with x as the radius and y along the axis.");
    const auto innermost = std::ranges::min_element(mesh.points, {}, [](const Point& point) { return point[0]; });
    if ((*innermost)[0] < -axisWidthOf(mesh))
        throw InputError(fmt::format("In an axisymmetric model x is the radius, but node {} lies at x = {:.6g}.",
                                     mesh.nodeIds[innermost - mesh.points.begin()], (*innermost)[0]));
    return Idealisation::axisymmetric;
}

/// The input's mesh with the elements that the set-up asks for.
std::shared_ptr<const Mesh> meshFor(std::shared_ptr<const Mesh> mesh, const ProblemSetup& setup, TaskControl& control) {
    const int components = componentsOf(*mesh, setup.physics),
              degree = setup.degree != 0 ? setup.degree : mesh->degree();
    const Idealisation idealisation = idealisationOf(*mesh, setup);
    if (degree > mesh->degree())
        requireRoomToRefine(*mesh, setup.refinements, degree, components);
    if (degree == 1)
        mesh = firstOrderOf(mesh);
    if (!mesh->nodeSets.empty() && (setup.refinements > 0 || degree > mesh->degree())) {
        auto marked = std::make_shared<Mesh>(*mesh);
        markSupports(*marked, setup);
        mesh = std::move(marked);
    }
    mesh = refine(mesh, setup.refinements, components, control);
    if (mesh->degree() == degree && mesh->idealisation == idealisation)
        return mesh;
    Mesh changed = *mesh;
    changed.idealisation = idealisation;
    if (degree > mesh->degree())
        raiseOrder(changed, true, 0, control);
    return std::make_shared<const Mesh>(std::move(changed));
}

/// Adds the fluxes, films and point loads, and reports those that have no effect.
void addBoundaryTerms(Problem& problem, const Places& places, const ProblemSetup& setup, const Coefficients& given,
                      Assembly& assembly) {
    std::set<const Assignment*> effective;
    forEachBoundaryTerm(places, setup, given,
                        [&](const Assignment& term, std::span<const Index> nodes, const CellSystem& system) {
                            if (assembly.add(nodes, system))
                                effective.insert(&term);
                        });
    for (const auto& [terms, noun] : {std::pair(&setup.fluxes, "flux"), {&setup.films, "film"}, {&setup.loads, "load"}})
        for (const Assignment& term : *terms)
            if (!effective.contains(&term) && setsPhysics(problem.setup))
                problem.findings.push_back(
                    {"idle-flux",
                     Severity::warning,
                     fmt::format("The {} {} has no effect: it meets no free node.", noun, toText(term)),
                     "Remove it, or the fixed value in the same place.",
                     {}});
}

} // namespace

void assembleProblem(Problem& problem, TaskControl& control) {
    CancelScope scope(control, "Assembling");
    const ProblemSetup setup = withStepOf(*problem.input, problem.setup);
    requireValues(*problem.input->mesh, "--fix", setup.fixes);
    requireValues(*problem.input->mesh, "--flux", setup.fluxes);
    requireValues(*problem.input->mesh, "--robin", setup.films);
    reportStep(problem);
    problem.mesh = meshFor(problem.input->mesh, setup, scope);
    problem.dofs.places = DofMap::Places::mesh;
    const Mesh& mesh = *problem.mesh;
    const CellSurvey survey = surveyCells(mesh, scope);
    if (std::ssize(survey.flatCells) == mesh.cells.size())
        throw InputError(problem.input->source,
                         fmt::format("all its cells are flat: none has any {}", mesh.dim == 3   ? "volume"
                                                                                : mesh.dim == 2 ? "area"
                                                                                                : "length"));
    const Places places(mesh, scope);
    const Defaults defaults = defaultsOf(places, setup);
    const Coefficients given = coefficientsOf(places, setup, defaults);
    checkCancel();
    const NodeMap& map = problem.dofs.fields[0].nodes = makeNodeMap(places, setup, survey);
    checkCancel();
    reportCells(problem, survey, scope);
    reportUnjoinedParts(problem, scope);

    Assembly assembly(places, map, scope);
    const std::vector<CellMedium> media = assembly.addCells(given, scope);
    addBoundaryTerms(problem, places, setup, given, assembly);
    LinearSystem& system = problem.system.emplace(assembly.finish());
    requireFinite(problem);
    if (setup.physics == Physics::elasticity) {
        system.nearNullSpace = rigidBodyModes(mesh, map, system.matrix->rows);
        reportLocking(problem, places, setup, media, survey.measure);
    }

    reportMedia(problem, setup.physics, media);
    reportDefaults(problem, setup, defaults);
    reportSupports(problem, setup.physics, survey);
}

void requireSolvableStep(const Problem& problem) {
    const auto refused = std::ranges::find(problem.findings, unsupportedStep, &Finding::code);
    if (refused != problem.findings.end())
        throw InputError(refused->message + " " + refused->remedy);
}

} // namespace residua::fem
