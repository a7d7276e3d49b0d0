#pragma once

#include "engine/fem/physics.hpp"
#include "engine/model/dof_map.hpp"

namespace residua::fem {

/// The force or the heat that enters the body where it is held.
struct Reaction {
    std::string place; ///< empty for the whole boundary, or what is held of it by default
    Point total{};
};

struct Balance {
    std::vector<double> nodal;       ///< the reaction at each nodal value; zero where it is free
    std::vector<Reaction> reactions; ///< a value that two places hold counts for the one that wins
    Point load{}; ///< the sum of all else that enters, by sources, fluxes, films, point loads and flow
};

/// `values` is the whole nodal field.
Balance balanceOf(const Places& places, const ProblemSetup& setup, const Coefficients& given, const NodeMap& map,
                  std::span<const double> values, TaskControl& control);

} // namespace residua::fem
