#pragma once

// The polygons by which a grid is drawn.

#include "app/views/field/surface.hpp"
#include "kernels/sparse/grid.hpp"

namespace residua {

constexpr Index fullDetail = 512;
/// How a large grid is subsampled: to `detail` cells a side, or a third of that if it is solid, except around `focus`.
struct GridSampling {
    GridShape grid;
    Index detail = fullDetail;
    std::optional<Index> focus = {};
};
/// The position of a grid's cell, with a spacing of 1.
Point positionIn(GridShape grid, Index cell);
/// The faces of a grid, or of what a cut leaves of it.
Surface facesOf(const GridSampling& sampling, const Cut* cut);
/// The cross-section of a solid grid at the cut.
Surface sectionOf(const GridSampling& sampling, const Cut& cut);

} // namespace residua
