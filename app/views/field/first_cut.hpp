#pragma once

#include "app/views/field/surface.hpp"

namespace residua {

/// Where a solid is cut until the user says otherwise: through its largest middle section, unless that meets only thin
/// parts, in which a field that is held on the skin has no room. It then goes through the body's thickest place.
Cut firstCutOf(const Mesh& solid, const Surface& skin, const Bounds& box);

} // namespace residua
