#pragma once

#include "engine/fem/physics.hpp"

namespace residua::fem {

/// A solution's stress or heat flux as a smooth field, and the error that its roughness shows.
struct Recovery {
    std::vector<double> fluxes; ///< at each node, six values of a stress or three of a heat flux
    /// Further fluxes, in no order: that of each material at each corner where several meet.
    std::vector<double> sideFluxes;
    /// At each node, the error's density of energy over the solution's mean one, to the power of a half.
    std::vector<double> errors;
    double energy = 0, errorEnergy = 0; ///< the squares of the energy norms
};

/// The patch recovery and the error estimate of Zienkiewicz and Zhu (1992). Around each corner, a polynomial of the
/// elements' degree is fitted to the flux of the cells, one material at a time. `values` is the whole nodal field.
Recovery recover(const Places& places, const Coefficients& given, std::span<const double> values, TaskControl& control);

} // namespace residua::fem
