#include "engine/fem/coefficients.hpp"

#include "engine/base/input_error.hpp"
#include "engine/fem/setup_text.hpp"

#include "engine/mesh/measure.hpp"
#include "kernels/base/did_you_mean.hpp"
#include "kernels/exec/cancel_scope.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua::fem {
namespace {

Formula readMaterial(const Assignment& assignment) {
    constexpr std::array<std::array<const char*, 2>, 4> named{
        {{"steel", "210e9,0.3"}, {"aluminium", "70e9,0.33"}, {"concrete", "30e9,0.2"}, {"rubber", "5e6,0.49"}}};
    const std::string label = labelOf("--material", assignment);
    for (const auto& [name, value] : named)
        if (assignment.value == name)
            return {value, label};
    const auto wrong = [&] {
        return InputError(label, "write E,NU (Young's modulus and Poisson's ratio), or steel, aluminium, concrete or "
                                 "rubber." +
                                     didYouMean(assignment.value, named, [](const auto& row) { return row[0]; }));
    };
    if (assignment.value.find(',') == std::string::npos)
        throw wrong();
    Formula formula(assignment.value, label);
    if (formula.size() != 2)
        throw wrong();
    return formula;
}

/// A flat mesh takes a velocity with or without its third value.
Formula readVelocity(const Assignment& assignment, int spaceDim) {
    Formula formula(assignment.value, labelOf("--velocity", assignment));
    return formula.size() == 3 ? std::move(formula) : formulaOf("--velocity", assignment, spaceDim);
}

void refuseOtherPhysics(const ProblemSetup& setup, const Mesh& mesh) {
    const auto refuseIf = [](bool wrong, const char* flag, const char* physics) {
        if (wrong)
            throw InputError(fmt::format("{} needs --physics {}.", flag, physics));
    };
    const bool elastic = setup.physics == Physics::elasticity;
    refuseIf(!setup.velocities.empty() && setup.physics != Physics::convectionDiffusion, "--velocity",
             "convection-diffusion");
    refuseIf(!setup.materials.empty() && !elastic, "--material", "elasticity");
    refuseIf(!setup.coefficients.empty() && elastic, "--coefficient", "poisson or convection-diffusion");
    refuseIf(!setup.films.empty() && elastic, "--robin", "poisson or convection-diffusion");
    refuseIf(setup.planeStress && (!elastic || mesh.dim != 2), "--plane-stress", "elasticity and a flat mesh");
    if (!setup.thicknesses.empty() && (mesh.dim != 2 || mesh.isAxisymmetric()))
        throw InputError("A thickness, from --thickness or a deck's section, applies to a surface, and not to a solid "
                         "or a body of revolution.");
}

bool isLoaded(const ProblemSetup& setup) {
    return !setup.fluxes.empty() || !setup.loads.empty() || std::ranges::any_of(setup.fixes, [](const Assignment& fix) {
        return !Formula(fix.value, labelOf("--fix", fix)).isZero();
    });
}

} // namespace

Defaults defaultsOf(const Places& places, const ProblemSetup& setup) {
    const Mesh& mesh = places.mesh();
    const bool flat = spaceDimOf(mesh) == 2;
    Defaults defaults{"1", "1", "0", "1,0.3"};
    if (setup.physics == Physics::convectionDiffusion)
        defaults.velocity = fmt::format("{:.3g},0{}", 100 / diameterOf(mesh), flat ? "" : ",0");
    if (setup.physics == Physics::elasticity) {
        defaults.source = isLoaded(setup) ? "0" : flat ? "0,-1" : "0,0,-1";
    } else if (places.outer().size() == 0 && holdsBoundaryByDefault(setup)) {
        const double diameter = diameterOf(mesh);
        defaults.reaction = 1 / (diameter * diameter);
        defaults.source = fmt::format("1+sin({:.3g}*(x+y+z))", 4 / diameter);
    }
    if (!setup.sources.empty())
        defaults.source = "0";
    return defaults;
}

int componentsOf(const Mesh& mesh, Physics physics) {
    if (physics != Physics::elasticity)
        return 1;
    if (mesh.dim != spaceDimOf(mesh))
        throw InputError("Elasticity needs a solid mesh, or a flat one in the x-y plane; this one is made of lines or "
                         "is a surface in space.");
    return mesh.dim;
}

Formula formulaOf(std::string_view flag, const Assignment& assignment, int size) {
    Formula formula(assignment.value, labelOf(flag, assignment));
    if (formula.size() == size || (formula.size() == 1 && formula.isZero()))
        return formula;
    formula.fail(size == 1 ? fmt::format("it has {} values and takes one; write decimals with a point", formula.size())
                           : fmt::format("it takes {} values with commas between them, one for each direction, and "
                                         "has {}",
                                         size, formula.size()));
}

ByRegion::ByRegion(const Places& places, std::string_view flag, const std::vector<Assignment>& assignments,
                   const std::string& fallback, const Reader& read) {
    Assignment everywhere{"", Assignment::all, fallback};
    std::vector<int> choice;
    for (const Assignment& assignment : assignments) {
        if (assignment.component != Assignment::all)
            throw InputError(labelOf(flag, assignment), "only --fix, --flux and --load take a single component");
        Formula formula = read(assignment);
        if (assignment.place.empty()) {
            everywhere = assignment;
            continue;
        }
        choice.resize(places.mesh().cells.size(), -1);
        for (const Index cell : places.cells(assignment.place, labelOf(flag, assignment)))
            choice[cell] = static_cast<int>(formulas_.size());
        formulas_.push_back(std::move(formula));
        checkCancel();
    }
    formulas_.push_back(read(everywhere));
    choice_ = std::make_shared<const std::vector<int>>(std::move(choice));
}

ByRegion::ByRegion(const Places& places, std::string_view flag, const std::vector<Assignment>& assignments,
                   const std::string& fallback, int size)
    : ByRegion(places, flag, assignments, fallback,
               [=](const Assignment& assignment) { return formulaOf(flag, assignment, size); }) {}

Coefficients coefficientsOf(const Places& places, const ProblemSetup& setup, const Defaults& defaults) {
    const Mesh& mesh = places.mesh();
    refuseOtherPhysics(setup, mesh);
    const int components = componentsOf(mesh, setup.physics);
    return {&mesh,
            setup.physics,
            components,
            !setup.lacksIncompatibleModes,
            defaults.reaction,
            ByRegion(places, "--source", setup.sources, defaults.source, components),
            setup.physics == Physics::elasticity
                ? ByRegion(places, "--material", setup.materials, defaults.material, readMaterial)
                : ByRegion(places, "--coefficient", setup.coefficients, defaults.coefficient, 1),
            ByRegion(places, "--velocity", setup.velocities, defaults.velocity,
                     [dim = spaceDimOf(mesh)](const Assignment& given) { return readVelocity(given, dim); }),
            ByRegion(places, "--thickness", setup.thicknesses, defaults.thickness, 1)};
}

Element::Rule Coefficients::ruleFor(Index cell) const {
    const bool isPlain = !mesh->isAxisymmetric() && reaction == 0 && velocity[cell].isZero() &&
                         source[cell].isConstant() && medium[cell].isConstant() && thickness[cell].isConstant();
    return isPlain ? Element::Rule::quick : Element::Rule::fine;
}

} // namespace residua::fem
