#pragma once

#include "kernels/base/portable.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace residua {

/// The shapes of cells, with their corners in VTK's order. In a prism, corners 3, 4 and 5 lie over 0, 1 and 2.
enum class CellType : std::uint8_t { line, triangle, quad, tetra, pyramid, prism, hexahedron };

struct CellShape {
    std::string_view name;
    int dim;
    int corners;
};

inline constexpr std::array<CellShape, 7> cellShapes{{{"line", 1, 2},
                                                      {"triangle", 2, 3},
                                                      {"quad", 2, 4},
                                                      {"tetra", 3, 4},
                                                      {"pyramid", 3, 5},
                                                      {"prism", 3, 6},
                                                      {"hexahedron", 3, 8}}};

constexpr const CellShape& shapeOf(CellType type) {
    return cellShapes[static_cast<std::size_t>(type)];
}

/// A list of cells of any types. Those of second order list their mid nodes after their corners, in VTK's order.
struct Cells {
    std::vector<CellType> types;
    std::vector<Index> start{0}; ///< size() + 1 positions in `nodes`
    std::vector<Index> nodes;

    Index size() const { return static_cast<Index>(types.size()); }
    /// A cell's corners.
    std::span<const Index> operator[](Index cell) const {
        return nodesOf(cell).first(std::min<Index>(start[cell + 1] - start[cell], shapeOf(types[cell]).corners));
    }
    std::span<const Index> nodesOf(Index cell) const {
        return {nodes.data() + start[cell], nodes.data() + start[cell + 1]};
    }
    /// The cells of a mesh are all of one order.
    bool areSecondOrder() const { return size() > 0 && start[1] > shapeOf(types[0]).corners; }
    void add(CellType type, std::span<const Index> itsNodes) {
        types.push_back(type);
        nodes.insert(nodes.end(), itsNodes.begin(), itsNodes.end());
        start.push_back(static_cast<Index>(nodes.size()));
    }
};

} // namespace residua
