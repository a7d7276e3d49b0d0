#pragma once

#include "app/ui/theme.hpp"
#include "app/views/field/quantities.hpp"
#include "app/views/field/surface.hpp"

namespace residua {

/// The glyphs of one condition or regional value: the outline of its place, with cones where it is fixed or arrows
/// along a load.
struct Mark {
    std::shared_ptr<const Surface> outline, glyphs;
};

/// The colour of the nth of placedValuesOf(), on the mesh and in the panel.
QColor markColour(std::size_t n, const Theme& in = theme());

/// One for each of placedValuesOf(). Throws Cancelled.
std::vector<Mark> marksOf(const fem::Places& places, const ProblemSetup& setup, TaskControl& control);

} // namespace residua
