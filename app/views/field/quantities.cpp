#include "app/views/field/quantities.hpp"

#include <algorithm>

namespace residua {
namespace {

/// Splits a value at the commas that lie outside brackets.
std::vector<std::string> partsOf(const std::string& value) {
    std::vector<std::string> parts(1);
    int depth = 0;
    for (const char c : value) {
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        if (c == ',' && depth == 0)
            parts.emplace_back();
        else
            parts.back() += c;
    }
    return parts;
}

} // namespace

std::span<const Quantity> quantitiesOf(Physics physics) {
    using fem::Defaults;
    static constexpr std::array<Quantity, 8> transport{{
        {&ProblemSetup::fixes, nullptr, "Fix", "The value that is held here: a number, or a formula in x, y and z"},
        {&ProblemSetup::fluxes, nullptr, "Flux", "The inflow through a unit of this boundary: a number or a formula"},
        {&ProblemSetup::films, nullptr, "Robin", "H,U: the inflow through a unit of this boundary is H (U − u)"},
        {&ProblemSetup::loads, nullptr, "Heat at", "The inflow at each of these nodes"},
        {&ProblemSetup::thicknesses, &Defaults::thickness, "Thickness",
         "A positive number, or a formula in x, y and z"},
        {&ProblemSetup::sources, &Defaults::source, "Source", "A number, or a formula such as sin(pi*x)*y"},
        {&ProblemSetup::coefficients, &Defaults::coefficient, "Coefficient",
         "The conductivity or diffusivity: a positive number, or a formula in x, y and z"},
        {&ProblemSetup::velocities, &Defaults::velocity, "Velocity",
         "A number or a formula for each direction, with commas between them"},
    }};
    static constexpr std::array<Quantity, 6> elastic{{
        {&ProblemSetup::fixes, nullptr, "Fix",
         "The displacement that is held here: 0, or a number or formula for each direction, with commas between them"},
        {&ProblemSetup::fluxes, nullptr, "Load", "The force on a unit of this boundary: numbers or formulas"},
        {&ProblemSetup::loads, nullptr, "Force", "The force at each of these nodes"},
        {&ProblemSetup::thicknesses, &Defaults::thickness, "Thickness", "A positive number, or a formula in x and y"},
        {&ProblemSetup::materials, &Defaults::material, "Material",
         "Young's modulus and Poisson's ratio, as in 210e9,0.3; or steel, aluminium, concrete or rubber, in pascals"},
        {&ProblemSetup::sources, &Defaults::source, "Body force",
         "The force on a unit of volume: a number or a formula for each direction, with commas between them"},
    }};
    if (physics == Physics::elasticity)
        return elastic;
    return std::span(transport).first(physics == Physics::poisson ? 7 : 8);
}

std::vector<PlacedValue> placedValuesOf(const ProblemSetup& setup) {
    constexpr std::size_t mostOfAKind = 24;
    std::vector<PlacedValue> values;
    for (const Quantity& quantity : quantitiesOf(setup.physics))
        for (std::size_t index = 0; index < std::min(mostOfAKind, (setup.*quantity.list).size()); ++index)
            if (const PlacedValue value{&quantity, index}; quantity.isCondition() || !value.in(setup).place.empty())
                values.push_back(value);
    return values;
}

void changeComponent(Assignment& condition, Assignment::Component component, int dim) {
    const std::vector<std::string> parts = partsOf(condition.value);
    if (component != Assignment::all) {
        condition.value = parts[component < std::ssize(parts) ? component : 0];
    } else if (condition.component != Assignment::all && condition.value != "0") {
        const int own = condition.component == Assignment::normal ? 0 : condition.component;
        condition.value.clear();
        for (int axis = 0; axis < dim; ++axis)
            condition.value += (axis > 0 ? "," : "") + (axis == own ? parts.front() : "0");
    }
    condition.component = component;
}

ProblemSetup withPhysics(ProblemSetup setup, Physics physics) {
    if ((setup.physics == Physics::elasticity) != (physics == Physics::elasticity)) {
        std::vector<Assignment> fixes;
        for (const Assignment& fix : setup.fixes)
            if (std::ranges::count(fixes, fix.place, &Assignment::place) == 0)
                fixes.push_back({fix.place, Assignment::all, "0"});
        for (const Quantity& quantity : quantitiesOf(setup.physics))
            (setup.*quantity.list).clear();
        setup.fixes = fixes;
        setup.planeStress = false;
        setup.rhs = setup.start = "";
    }
    if (physics != Physics::convectionDiffusion)
        setup.velocities.clear();
    setup.physics = physics;
    return setup;
}

} // namespace residua
