#pragma once

#include "engine/fem/assembly.hpp"
#include "engine/fem/formula.hpp"
#include "engine/fem/places.hpp"

namespace residua::fem {

/// The values that hold wherever a set-up gives none, as formulas.
struct Defaults {
    std::string source, coefficient, velocity, material;
    /// The factor of u in the equation. It makes the problem on a closed surface solvable, and is zero elsewhere.
    double reaction = 0;
};

Defaults defaultsOf(const Places& places, const ProblemSetup& setup);

/// Values at each node. Throws InputError if the physics does not suit the mesh.
int componentsOf(const Mesh& mesh, Physics physics);

/// Reads the value of a flag's assignment, which must have `size` expressions or be a single 0.
Formula formulaOf(std::string_view flag, const Assignment& assignment, int size);

/// What the integrator met in each cell; zero in a flat one.
struct CellMedia {
    std::vector<double> stiffness; ///< the largest coefficient, or Young's modulus
    std::vector<double> peclet;    ///< |v| h / k, with h the cell's length along the flow; empty with no flow
};

/// Throws InputError for a wrong name or value; so does the integrator, for a formula that fails somewhere. It fills
/// `media`, which must outlive it.
Integrator makeIntegrator(const Places& places, const ProblemSetup& setup, const Defaults& defaults, CellMedia& media);

} // namespace residua::fem
