#pragma once

#include "engine/model/mesh.hpp"

namespace residua {

struct ArrangedCells {
    /// Those of the mesh's dimension have their mid nodes in VTK's order, with `noNode` for one that is absent. All
    /// others have only their corners.
    Cells cells;
    bool areSecondOrder = false;
    bool haveCentres = false; ///< every quadrilateral and hexahedron has a node at its centre
    bool wereHigher = false;  ///< some were of third or higher order, and have lost their further nodes
};

/// Formats list mid nodes in one of three orders, and converters often keep another format's. For each kind of cell,
/// this takes the order that puts the nodes nearest to their places. The first corner stands in for an absent node.
ArrangedCells arrangeMidNodes(const Cells& listed, std::span<const Point> points, int dim);

} // namespace residua
