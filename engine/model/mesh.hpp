#pragma once

#include "engine/model/cells.hpp"

#include <string>

namespace residua {

using Point = std::array<double, 3>;

/// A part of a mesh that the file singles out, by name, by number or both.
struct Boundary {
    std::string name; ///< empty if the file gives only a number
    int number = 0;
    Cells facets; ///< one dimension below the mesh; they may lie inside it
};

struct Region {
    std::string name;
    int number = 0;
    std::vector<Index> cells; ///< ascending; regions may overlap
};

/// The top-dimensional cells of a file, each once, and the corner nodes that they use, in the file's order.
struct Mesh {
    int dim = 0; ///< of the cells: 2 for a surface in space
    std::vector<Point> points;
    std::vector<std::int64_t> nodeIds; ///< each point's number in the file
    Cells cells;
    std::vector<Boundary> boundaries;
    std::vector<Region> regions;
    /// Mid-side and interior nodes of higher-order cells, which are counted and not kept.
    Index higherOrderNodes = 0;

    Index nodes() const { return static_cast<Index>(points.size()); }
};

} // namespace residua
