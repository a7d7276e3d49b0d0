#include "engine/problem/model_results.hpp"

#include "engine/base/input_error.hpp"
#include "engine/fem/recovery.hpp"
#include "engine/fem/setup_text.hpp"
#include "kernels/base/vectors.hpp"

#include <numeric>

namespace residua {
namespace {

/// A problem's equation, read again from its set-up, with a solution on all nodes.
struct SolvedModel {
    SolvedModel(const Problem& problem, std::span<const double> x, TaskControl& control)
        : setup(withStepOf(*problem.input, problem.setup)), places(*problem.mesh, control),
          given(fem::coefficientsOf(places, setup, fem::defaultsOf(places, setup))), map(problem.dofs.fields[0].nodes),
          values(map.solutionAtNodes(x)) {
        if (given.components != map.components ||
            std::ssize(values) != std::int64_t{map.components} * problem.mesh->nodes())
            throw InputError(problem.input->source, "the study's unknowns do not belong to its set-up");
    }

    fem::Balance balance(TaskControl& control) const {
        return fem::balanceOf(places, setup, given, map, values, control);
    }

    ProblemSetup setup;
    fem::Places places;
    fem::Coefficients given;
    const NodeMap& map;
    std::vector<double> values;
};

/// The energy of the solver's error is at most |r|² over the least eigenvalue, for which the solution's Rayleigh
/// quotient stands. The floor is where that is a tenth of the discretisation's, in norm.
double residualFloorOf(const LinearSystem& system, std::span<const double> x, const fem::Recovery& recovery) {
    const double eigenvalue = std::min(std::abs(dotOf(x, system.rhs)), recovery.energy) / dotOf(x, x);
    return 0.1 * std::sqrt(recovery.errorEnergy) * std::sqrt(eigenvalue / dotOf(system.rhs, system.rhs));
}

} // namespace

DerivedFields deriveFields(const Problem& problem, std::span<const double> x, TaskControl& control) {
    const SolvedModel model(problem, x, control);
    fem::Recovery recovery = fem::recover(model.places, model.given, model.values, control);
    return {std::move(recovery.fluxes), std::move(recovery.errors)};
}

std::vector<double> nodalReactions(const Problem& problem, std::span<const double> x, TaskControl& control) {
    return SolvedModel(problem, x, control).balance(control).nodal;
}

ModelSummary summariseModel(const Problem& problem, std::span<const double> x, TaskControl& control) {
    constexpr Index mostNodesOfCells = 8'000'000;
    const SolvedModel model(problem, x, control);
    fem::Balance balance = model.balance(control);
    ModelSummary summary{model.map.components, std::move(balance.reactions), balance.load};
    if (!problem.setup.rhs.empty()) // which has replaced the loads
        summary.reactions.clear();
    if (std::ssize(problem.mesh->cells.nodes) > mostNodesOfCells)
        return summary;
    const fem::Recovery recovery = fem::recover(model.places, model.given, model.values, control);
    const std::size_t each = recovery.fluxes.size() / recovery.errors.size();
    summary.largestFlux = 0;
    for (const std::span fluxes : {std::span(recovery.fluxes), std::span(recovery.sideFluxes)})
        for (std::size_t first = 0; first < fluxes.size(); first += each)
            summary.largestFlux = std::max(summary.largestFlux, magnitudeOfFlux(fluxes.subspan(first, each)));
    // A rigid motion or an even temperature has no energy but the solver's noise.
    if (recovery.energy < 1e-12 * std::abs(dotOf(x, problem.system->rhs)))
        return summary;
    summary.error = std::sqrt(recovery.errorEnergy / (recovery.energy + recovery.errorEnergy));
    summary.residualFloor = residualFloorOf(*problem.system, x, recovery);
    return summary;
}

double magnitudeOfFlux(std::span<const double> components) {
    const auto& s = components;
    if (s.size() < 6)
        return std::sqrt(std::inner_product(s.begin(), s.end(), s.begin(), 0.0));
    return std::hypot(std::hypot(s[0] - s[1], s[1] - s[2], s[2] - s[0]) / std::numbers::sqrt2,
                      std::numbers::sqrt3 * std::hypot(s[3], s[4], s[5]));
}

} // namespace residua
