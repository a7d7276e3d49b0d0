#include "engine/fem/physics.hpp"

#include "engine/base/input_error.hpp"
#include "engine/fem/setup_text.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/measure.hpp"
#include "kernels/base/did_you_mean.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/host_pages.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua::fem {
namespace {

/// A formula for each cell.
class ByRegion {
public:
    using Reader = std::function<Formula(const Assignment&)>;

    ByRegion(const Places& places, std::string_view flag, const std::vector<Assignment>& assignments,
             const std::string& fallback, const Reader& read) {
        Assignment everywhere{"", Assignment::all, fallback};
        std::vector<int> choice;
        for (const Assignment& assignment : assignments) {
            if (assignment.component != Assignment::all)
                throw InputError(labelOf(flag, assignment), "only --fix and --flux take a single component");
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

    ByRegion(const Places& places, std::string_view flag, const std::vector<Assignment>& assignments,
             const std::string& fallback, int size)
        : ByRegion(places, flag, assignments, fallback,
                   [=](const Assignment& assignment) { return formulaOf(flag, assignment, size); }) {}

    const Formula& operator[](Index cell) const {
        return choice_->empty() || (*choice_)[cell] < 0 ? formulas_.back() : formulas_[(*choice_)[cell]];
    }

private:
    std::vector<Formula> formulas_; ///< the last holds outside all regions
    std::shared_ptr<const std::vector<int>> choice_;
};

struct Upwinding {
    double weight = 0;
    double cellPeclet = 0;
};

/// The streamline upwind weight of Brooks and Hughes (1982), with the cell's length along the flow taken from the
/// rates at which the flow crosses its shape functions.
Upwinding upwinding(double speed, std::span<const double> rates, double diffusion) {
    double crossings = 0;
    for (const double rate : rates)
        crossings += std::abs(rate);
    if (crossings == 0)
        return {};
    const double peclet = speed * speed / (crossings * diffusion);
    return {(peclet < 1e-3 ? peclet / 3 : 1 / std::tanh(peclet) - 1 / peclet) / crossings, 2 * peclet};
}

/// -div(k grad u) + v . grad u + c u = f
struct Transport {
    ByRegion source, coefficient, velocity;
    double reaction;
    CellMedia* media;

    void operator()(Index cell, const Element& element, const CellSystem& system) const {
        const int corners = element.corners();
        for (const Sample& at : element.samples()) {
            const double f = source[cell](at.position)[0], k = coefficient[cell](at.position)[0];
            if (k <= 0)
                coefficient[cell].failAt(at.position, "the coefficient must be positive");
            const Point v = velocity[cell](at.position);
            std::array<double, maxCorners> rates{};
            for (int i = 0; i < corners; ++i)
                rates[i] = dot(v, at.gradient[i]);
            const auto [tau, peclet] = upwinding(length(v), rates, k);
            media->stiffness[cell] = std::max(media->stiffness[cell], k);
            if (peclet > 0)
                media->peclet[cell] = std::max(media->peclet[cell], peclet);
            for (int i = 0; i < corners; ++i) {
                const double test = at.value[i] + tau * rates[i];
                system.load(i) += at.weight * test * f;
                for (int j = 0; j < corners; ++j)
                    system.matrix(i, j) += at.weight * (k * dot(at.gradient[i], at.gradient[j]) + test * rates[j] +
                                                        reaction * (test * at.value[j]));
            }
        }
    }
};

/// -div(lambda tr(e) I + 2 mu e) = f, where e is the symmetric part of grad u
struct Elasticity {
    ByRegion force, material;
    int dim;
    bool planeStress;
    CellMedia* media;

    void operator()(Index cell, const Element& element, const CellSystem& system) const {
        for (const Sample& at : element.samples()) {
            const Point f = force[cell](at.position);
            const auto [young, poisson, unused] = material[cell](at.position);
            if (young <= 0 || poisson <= -1 || poisson >= 0.5)
                material[cell].failAt(at.position, "E must be positive, and NU above -1 and below 0.5");
            media->stiffness[cell] = std::max(media->stiffness[cell], young);
            const double mu = at.weight * young / (2 + 2 * poisson);
            const double lambda = 2 * mu * poisson / (planeStress ? 1 - poisson : 1 - 2 * poisson);
            for (int i = 0; i < element.corners(); ++i) {
                for (int a = 0; a < dim; ++a)
                    system.load(i * dim + a) += at.weight * at.value[i] * f[a];
                for (int j = 0; j < element.corners(); ++j) {
                    const Point &gi = at.gradient[i], &gj = at.gradient[j];
                    const double shear = mu * dot(gi, gj);
                    for (int a = 0; a < dim; ++a)
                        for (int b = 0; b < dim; ++b)
                            system.matrix(i * dim + a, j * dim + b) +=
                                lambda * (gi[a] * gj[b]) + mu * (gi[b] * gj[a]) + (a == b ? shear : 0);
                }
            }
        }
    }
};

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
    refuseIf(setup.planeStress && (!elastic || mesh.dim != 2), "--plane-stress", "elasticity and a flat mesh");
}

bool isLoaded(const ProblemSetup& setup) {
    return !setup.fluxes.empty() || std::ranges::any_of(setup.fixes, [](const Assignment& fix) {
        return !Formula(fix.value, labelOf("--fix", fix)).isZero();
    });
}

} // namespace

Defaults defaultsOf(const Places& places, const ProblemSetup& setup) {
    const Mesh& mesh = places.mesh();
    const double diameter = diameterOf(mesh);
    const bool flat = spaceDimOf(mesh) == 2;
    Defaults defaults{"1", "1", "0", "1,0.3"};
    if (setup.physics == Physics::convectionDiffusion)
        defaults.velocity = fmt::format("{:.3g},0{}", 100 / diameter, flat ? "" : ",0");
    if (setup.physics == Physics::elasticity) {
        defaults.source = isLoaded(setup) ? "0" : flat ? "0,-1" : "0,0,-1";
    } else if (places.outer().size() == 0 && setup.fixes.empty()) {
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

Integrator makeIntegrator(const Places& places, const ProblemSetup& setup, const Defaults& defaults, CellMedia& media) {
    const Mesh& mesh = places.mesh();
    growTo(media.stiffness, mesh.cells.size());
    growTo(media.peclet, setup.physics == Physics::convectionDiffusion ? mesh.cells.size() : 0);
    refuseOtherPhysics(setup, mesh);
    const ByRegion source(places, "--source", setup.sources, defaults.source, componentsOf(mesh, setup.physics));
    if (setup.physics == Physics::elasticity)
        return Elasticity{source, ByRegion(places, "--material", setup.materials, defaults.material, readMaterial),
                          mesh.dim, setup.planeStress, &media};
    return Transport{source, ByRegion(places, "--coefficient", setup.coefficients, defaults.coefficient, 1),
                     ByRegion(places, "--velocity", setup.velocities, defaults.velocity,
                              [dim = spaceDimOf(mesh)](const Assignment& given) { return readVelocity(given, dim); }),
                     defaults.reaction, &media};
}

} // namespace residua::fem
