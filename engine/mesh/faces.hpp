#pragma once

#include "engine/model/mesh.hpp"

namespace residua::fem {

/// Whether two facets that share the edge from node `a` to node `b` make no sharp edge there.
bool meetSmoothly(std::span<const Point> points, std::span<const Index> one, std::span<const Index> other, Index a,
                  Index b);

/// The facet of `outer` that is nearest to a point, and all that can be reached from it without crossing a sharp edge.
/// On a surface in space the face is a patch of the cells themselves, unless the point is at the surface's rim.
Cells faceAt(const Mesh& mesh, const Cells& outer, const Point& point);

} // namespace residua::fem
