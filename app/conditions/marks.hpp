#pragma once

#include "app/conditions/quantities.hpp"
#include "app/scene/surface.hpp"

namespace residua {

/// What shows an assignment on the mesh: the outline of its place, with cones where it is fixed or arrows along a load.
struct Mark {
    std::shared_ptr<const Surface> outline, glyphs;
};

Mark markOf(const fem::Places& places, const ProblemSetup& setup, const PlacedValue& value);

} // namespace residua
