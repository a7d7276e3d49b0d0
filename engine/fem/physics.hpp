#pragma once

#include "engine/fem/assembly.hpp"
#include "engine/fem/formula.hpp"
#include "engine/fem/places.hpp"

#include <cmath>
#include <limits>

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

/// What the integrator met in each cell, as logarithms, since those fit single precision and so save memory.
struct CellMedia {
    static constexpr float ofFlatCell = -std::numeric_limits<float>::infinity();
    static float logOf(double value) { return static_cast<float>(std::log2(value)); }
    static double valueOf(float logarithm) { return std::exp2(double{logarithm}); }

    std::vector<float> stiffness; ///< the largest coefficient, or Young's modulus
    std::vector<float> peclet;    ///< |v| h / k, with h the cell's length along the flow; empty with no flow
};

/// Throws InputError for a wrong name or value; so does the integrator, for a formula that fails somewhere. It fills
/// `media`, which must outlive it.
Integrator makeIntegrator(const Places& places, const ProblemSetup& setup, const Defaults& defaults, CellMedia& media);

} // namespace residua::fem
