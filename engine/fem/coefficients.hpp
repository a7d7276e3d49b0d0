#pragma once

// The values that a set-up gives to each cell.

#include "engine/fem/formula.hpp"
#include "engine/fem/places.hpp"
#include "engine/model/problem_setup.hpp"

#include <functional>
#include <numbers>

namespace residua::fem {

/// The values that hold wherever a set-up gives none, as formulas.
struct Defaults {
    std::string source, coefficient, velocity, material, thickness = "1";
    /// The factor of u in the equation. It makes the problem on a closed surface solvable, and is zero elsewhere.
    double reaction = 0;
};

Defaults defaultsOf(const Places& places, const ProblemSetup& setup);

/// A set-up that ties the solution to no value holds all the outer facets that carry no flux.
inline bool holdsBoundaryByDefault(const ProblemSetup& setup) {
    return setup.fixes.empty() && setup.films.empty();
}

/// Values at each node. Throws InputError if the physics does not suit the mesh.
int componentsOf(const Mesh& mesh, Physics physics);

/// Reads the value of a flag's assignment, which must have `size` expressions or be a single 0.
Formula formulaOf(std::string_view flag, const Assignment& assignment, int size);

/// A formula for each cell.
class ByRegion {
public:
    using Reader = std::function<Formula(const Assignment&)>;

    ByRegion(const Places& places, std::string_view flag, const std::vector<Assignment>& assignments,
             const std::string& fallback, const Reader& read);
    ByRegion(const Places& places, std::string_view flag, const std::vector<Assignment>& assignments,
             const std::string& fallback, int size);

    const Formula& operator[](Index cell) const {
        return choice_->empty() || (*choice_)[cell] < 0 ? formulas_.back() : formulas_[(*choice_)[cell]];
    }

private:
    std::vector<Formula> formulas_; ///< the last holds outside all regions
    std::shared_ptr<const std::vector<int>> choice_;
};

/// An equation on a mesh, which must outlive it. A thread needs a copy of its own.
struct Coefficients {
    const Mesh* mesh;
    Physics physics;
    int components;
    bool hasIncompatibleModes;
    double reaction;
    ByRegion source;
    ByRegion medium; ///< the conductivity, or Young's modulus and Poisson's ratio
    ByRegion velocity, thickness;

    /// How much of the body a unit of the mesh stands for: its thickness, or the circumference.
    double depthAt(Index cell, const Point& position) const {
        if (mesh->isAxisymmetric())
            return 2 * std::numbers::pi * position[0];
        const double depth = thickness[cell](position)[0];
        if (depth <= 0)
            thickness[cell].failAt(position, "the thickness must be positive");
        return depth;
    }
    Element::Rule ruleFor(Index cell) const;
};

/// Throws InputError for a wrong name or value.
Coefficients coefficientsOf(const Places& places, const ProblemSetup& setup, const Defaults& defaults);

} // namespace residua::fem
