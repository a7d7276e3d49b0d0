#pragma once

// The shape on which a problem's fields are drawn.

#include "app/views/field/grid_surface.hpp"
#include "engine/model/nodes.hpp"

namespace residua {

/// The mesh's surface and bounds, built once for each problem and each mesh of its fields.
struct FieldGeometry {
    std::shared_ptr<const Problem> problem;
    std::shared_ptr<const Mesh> mesh;
    std::optional<GridShape> grid; ///< if there is no mesh
    Index detail = fullDetail;
    Surface skin;
    std::shared_ptr<const Surface> creases;
    Bounds box;
    double spacing = 0;            ///< of dots; 0 if it has cells
    std::optional<int> flatAcross; ///< the axis along which it has no extent
    bool solid = false;
    Cut bestCut; ///< of a solid

    Point positionOf(Index node) const { return grid ? positionIn(*grid, node) : meshOfNodes(*problem).points[node]; }
    double diameter() const;
    /// Whether the mesh has more faces than a reduced `detail` can show.
    bool isTooFine() const {
        return !grid && !skin.isDots() && detail < fullDetail && skin.size() > 2 * detail * detail;
    }
};
/// Of the problem's own mesh, or of that of a DofField.
std::shared_ptr<const FieldGeometry> makeFieldGeometry(std::shared_ptr<const Problem> problem,
                                                       Index detail = fullDetail,
                                                       std::optional<std::size_t> field = {});
/// That of a DofField: the `known` one, which may be null, if it still serves.
std::shared_ptr<const FieldGeometry> geometryOfField(std::shared_ptr<const FieldGeometry> known,
                                                     const std::shared_ptr<const Problem>& problem, std::size_t field,
                                                     Index detail = fullDetail);

/// How a FieldGeometry is clipped and simplified for display.
struct CutOptions {
    std::optional<Cut> cut; ///< only of a solid
    bool slices = false;    ///< keeps only the cut's face
    std::size_t field = 0;  ///< the DofField whose held nodes count
    bool showsHeldValues = false;
    bool showsHeldPart = false; ///< whatever its values
    bool simplifies = false;
    std::optional<Index> focus; ///< the node around which it is neither sampled nor simplified

    bool operator==(const CutOptions&) const = default;
};

/// The surfaces of a FieldGeometry after clipping. Any of them may be null.
struct CutGeometry {
    std::shared_ptr<const FieldGeometry> geometry;
    CutOptions cutting;
    std::shared_ptr<const Surface> skin, section;
    std::shared_ptr<const Surface> held;    ///< the part of a solid's skin on which the field is zero by definition
    std::shared_ptr<const Surface> removed; ///< the skin that was cut away
};
CutGeometry cutGeometry(const std::shared_ptr<const FieldGeometry>& geometry, const CutOptions& cutting);

} // namespace residua
