#include "engine/report/model_text.hpp"

#include "engine/fem/coefficients.hpp"
#include "engine/fem/setup_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace residua {
namespace {

constexpr std::size_t mostStated = 12;

std::string equationOf(const ProblemSetup& setup, const fem::Defaults& defaults) {
    if (setup.physics == Physics::elasticity)
        return "−∇·σ = f, with σ = λ tr(ε) I + 2με and ε = (∇u + ∇uᵀ)/2";
    return fmt::format("−∇·(k∇u){}{} = f{}", setup.physics == Physics::poisson ? "" : " + v·∇u",
                       defaults.reaction > 0 ? fmt::format(" + {:.3g} u", defaults.reaction) : "",
                       setup.physics == Physics::poisson ? "" : ", stabilised by SUPG");
}

std::string elementsOf(const Mesh& mesh, const ProblemSetup& setup) {
    const bool isElastic = setup.physics == Physics::elasticity;
    const auto isBox = [](CellType type) { return type == CellType::quad || type == CellType::hexahedron; };
    std::string text = mesh.degree() == 1 ? "first order" : "second order, isoparametric";
    if (isElastic && mesh.degree() == 1 && !setup.lacksIncompatibleModes &&
        std::ranges::any_of(mesh.cells.types, isBox))
        text += ", with incompatible modes";
    if (mesh.isAxisymmetric())
        text += "; axisymmetric about the y axis";
    else if (isElastic && mesh.dim == 2)
        text += mesh.idealisation == Idealisation::planeStress ? "; plane stress" : "; plane strain";
    return text;
}

/// With `rest` for wherever the assignments give no value, unless that is empty.
std::string assignmentsText(const std::vector<Assignment>& assignments, const std::string& rest = "") {
    std::vector<std::string> texts;
    for (const Assignment& each : std::span(assignments).first(std::min(assignments.size(), mostStated)))
        texts.push_back(toText(each));
    if (assignments.size() > mostStated)
        texts.push_back(fmt::format("and {} more", assignments.size() - mostStated));
    if (!rest.empty() && std::ranges::count(assignments, "", &Assignment::place) == 0)
        texts.push_back(texts.empty() ? rest : "anywhere else " + rest);
    return fmt::to_string(fmt::join(texts, ";  "));
}

} // namespace

ModelFacts factsOfModel(const Problem& problem) {
    const ProblemSetup setup = withStepOf(*problem.input, problem.setup);
    const fem::Places places(*problem.mesh);
    const fem::Defaults defaults = fem::defaultsOf(places, setup);
    const bool isElastic = setup.physics == Physics::elasticity;
    const bool isStep = problem.input->step && problem.input->step->refusal.empty() && !setsPhysics(problem.setup);
    ModelFacts facts{
        {"Physics", std::string(physicsNames.at(static_cast<std::size_t>(setup.physics))) +
                        (isStep ? ", by the deck's step" : "")},
        {"Equation", equationOf(setup, defaults)},
        {"Elements", elementsOf(*problem.mesh, setup)},
        {isElastic ? "Material E, ν" : "Coefficient k",
         isElastic ? assignmentsText(setup.materials, isStep ? "" : defaults.material)
                   : assignmentsText(setup.coefficients, isStep ? "" : defaults.coefficient)},
        {"Velocity v",
         setup.physics == Physics::convectionDiffusion ? assignmentsText(setup.velocities, defaults.velocity) : ""},
        {"Thickness", assignmentsText(setup.thicknesses)},
        {isElastic ? "Body force f" : "Source f", assignmentsText(setup.sources, defaults.source)},
        {"Fixed u", assignmentsText(setup.fixes)},
        {isElastic ? "Traction σn" : "Flux k ∂u/∂n", assignmentsText(setup.fluxes)},
        {"Robin h, u∞", assignmentsText(setup.films) + (setup.films.empty() ? "" : ", in k ∂u/∂n = h (u∞ − u)")},
        {"At each node", assignmentsText(setup.loads)},
        {"Other boundary", places.outer().size() == 0           ? ""
                           : fem::holdsBoundaryByDefault(setup) ? "u = 0"
                           : isElastic                          ? "free"
                                                                : "insulated"}};
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

ModelFacts factsOfSummary(const ModelSummary& summary) {
    // What a solver leaves of a zero is no part of the answer.
    double largest = 0;
    for (const fem::Reaction& reaction : summary.reactions)
        for (const double value : reaction.total)
            largest = std::max(largest, std::abs(value));
    const auto written = [&](Point total) {
        for (double& value : total)
            value = std::abs(value) < 1e-6 * largest ? 0 : value + 0.0;
        return fmt::format("{:.5g}", fmt::join(std::span(total).first(summary.components), ", "));
    };
    ModelFacts facts;
    for (const fem::Reaction& reaction :
         std::span(summary.reactions).first(std::min(summary.reactions.size(), mostStated)))
        facts.emplace_back("Reaction on " + (reaction.place.empty() ? "the boundary" : reaction.place),
                           written(reaction.total));
    if (!facts.empty())
        facts.emplace_back("Total load", written(summary.load));
    if (!std::isnan(summary.largestFlux))
        facts.emplace_back(summary.components > 1 ? "Largest von Mises stress" : "Largest heat flux",
                           fmt::format("{:.5g}", summary.largestFlux));
    if (!std::isnan(summary.error))
        facts.emplace_back("Discretisation error", summary.error < 1e-6
                                                       ? "none to be seen"
                                                       : "about " + formatShare(summary.error) + " in energy");
    return facts;
}

std::string formatShare(double share) {
    return fmt::format("{:.{}f}%", 100 * share,
                       std::clamp(-1 - static_cast<int>(std::floor(std::log10(share + 1e-12))), 0, 9));
}

} // namespace residua
