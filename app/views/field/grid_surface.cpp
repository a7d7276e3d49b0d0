#include "app/views/field/grid_surface.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// At most `most` + 1 evenly spread cells from `first` to `last`, and at least two.
std::vector<Index> sampled(Index first, Index last, Index most) {
    const Index steps = std::clamp(last - first, 1, most);
    std::vector<Index> cells(steps + 1);
    for (Index k = 0; k <= steps; ++k)
        cells[k] = first + static_cast<Index>(std::int64_t{last - first} * k / steps);
    return cells;
}

/// Along each axis, the cells that are drawn of what a cut leaves.
std::array<std::vector<Index>, 3> sampledCells(const GridSampling& sampling, const Cut* cut) {
    const std::array size{sampling.grid.nx, sampling.grid.ny, sampling.grid.nz};
    const Index detail = size[2] > 1 ? sampling.detail / 3 : sampling.detail;
    std::array<std::vector<Index>, 3> cells;
    for (int axis = 0; axis < 3; ++axis) {
        Index first = 0, last = size[axis] - 1;
        if (cut != nullptr && cut->axis == axis)
            (cut->keepsLower ? last : first) = static_cast<Index>(std::lround(cut->share * last));
        std::vector<Index>& along = cells[axis] = sampled(first, last, detail);
        if (!sampling.focus || last - first <= detail)
            continue;
        const auto middle = static_cast<Index>(positionIn(sampling.grid, *sampling.focus)[axis]);
        for (Index cell = std::max(first, middle - detail / 5); cell <= std::min(last, middle + detail / 5); ++cell)
            along.push_back(cell);
        std::ranges::sort(along);
        along.erase(std::ranges::unique(along).begin(), along.end());
    }
    return cells;
}

void addGridFace(Surface& surface, GridShape grid, const std::array<std::vector<Index>, 3>& cells, int axis,
                 Index level) {
    const int across = (axis + 1) % 3, up = (axis + 2) % 3;
    const auto width = static_cast<Index>(cells[across].size());
    for (Index row = 0; row < std::ssize(cells[up]); ++row) {
        for (Index column = 0; column < width; ++column) {
            std::array<Index, 3> at{};
            at[axis] = level;
            at[across] = cells[across][column];
            at[up] = cells[up][row];
            const Index node = (at[2] * grid.ny + at[1]) * grid.nx + at[0];
            const auto point = static_cast<Index>(surface.points.size());
            surface.points.push_back({1.0 * at[0], 1.0 * at[1], 1.0 * at[2]});
            surface.corners.push_back({node, node, 0});
            if (row == 0 || column == 0)
                continue;
            surface.members.insert(surface.members.end(), {point - width - 1, point - width, point, point - 1});
            surface.start.push_back(static_cast<Index>(surface.members.size()));
            surface.cells.push_back(node);
        }
    }
}

} // namespace

Point positionIn(GridShape grid, Index cell) {
    const Index row = cell / grid.nx, layer = row / grid.ny;
    return {1.0 * (cell % grid.nx), 1.0 * (row % grid.ny), 1.0 * layer};
}

Surface facesOf(const GridSampling& sampling, const Cut* cut) {
    const bool solid = sampling.grid.nz > 1;
    const auto cells = sampledCells(sampling, cut);
    Surface surface;
    for (int axis = solid ? 0 : 2; axis < 3; ++axis) {
        addGridFace(surface, sampling.grid, cells, axis, cells[axis].front());
        if (solid)
            addGridFace(surface, sampling.grid, cells, axis, cells[axis].back());
    }
    return surface;
}

Surface sectionOf(const GridSampling& sampling, const Cut& cut) {
    const auto cells = sampledCells(sampling, &cut);
    Surface surface;
    addGridFace(surface, sampling.grid, cells, cut.axis,
                cut.keepsLower ? cells[cut.axis].back() : cells[cut.axis].front());
    return surface;
}

} // namespace residua
