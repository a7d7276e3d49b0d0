#pragma once

// What follows from a solution of a problem that was assembled on a mesh. `x` has a value for each unknown.

#include "engine/fem/reactions.hpp"
#include "engine/model/problem.hpp"
#include <cmath>

namespace residua {

/// The fields that are derived from a solution, node by node.
struct DerivedFields {
    std::vector<double> flux;  ///< the stress, as xx, yy, zz, xy, yz, xz; or the heat flux
    std::vector<double> error; ///< the discretisation's, as a share of the solution's root mean square in energy
};

struct ModelSummary {
    int components = 1; ///< of the reactions and the load
    std::vector<fem::Reaction> reactions;
    Point load{};
    // These are NaN if the mesh is too large for them to be found unasked.
    double largestFlux = NAN;   ///< the von Mises stress, or the heat flux's magnitude
    double error = NAN;         ///< of the discretisation, relative and in the energy norm
    double residualFloor = NAN; ///< the relative residual below which the solver's error is small beside that
    double residual = 0;        ///< of the run that all this is from
};

DerivedFields deriveFields(const Problem& problem, std::span<const double> x,
                           TaskControl& control = TaskControl::none());
/// For each nodal value.
std::vector<double> nodalReactions(const Problem& problem, std::span<const double> x,
                                   TaskControl& control = TaskControl::none());
ModelSummary summariseModel(const Problem& problem, std::span<const double> x,
                            TaskControl& control = TaskControl::none());

/// Of a stress, its von Mises equivalent; of anything else, its length.
double magnitudeOfFlux(std::span<const double> components);

} // namespace residua
