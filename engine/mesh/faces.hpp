#pragma once

#include "engine/model/mesh.hpp"

namespace residua::fem {

/// The facet of `outer` that is nearest to a point, and all that can be reached from it without crossing a sharp edge.
/// On a surface in space the face is a patch of the cells themselves, unless the point is at the surface's rim.
Cells faceAt(const Mesh& mesh, const Cells& outer, const Point& point);

} // namespace residua::fem
