#pragma once

#include "engine/model/mesh.hpp"

namespace residua {

/// Cuts a simple polygon, which may be concave and may lie anywhere in space, into triangles by clipping its ears.
std::vector<std::array<Index, 3>> triangulate(std::span<const Index> corners, const std::vector<Point>& points);

} // namespace residua
