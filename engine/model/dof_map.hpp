#pragma once

#include "engine/model/mesh.hpp"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace residua {

/// Where one field's unknowns lie on the nodes. A nodal field holds `components` values for each node, node by node.
struct NodeMap {
    static constexpr Index noUnknown = -1;

    int components = 1;
    std::vector<Index> unknownOf;    ///< for each nodal value; noUnknown where it is fixed or the field has none
    std::vector<double> fixedValues; ///< for each nodal value; read where it is fixed
    std::vector<double> weights;     ///< the integral of each node's shape function

    /// A solution as a nodal field, with the fixed values filled in.
    std::vector<double> solutionAtNodes(std::span<const double> x) const { return spread(x, true); }
    /// A residual or another difference as a nodal field, zero where the value is fixed.
    std::vector<double> differenceAtNodes(std::span<const double> r) const { return spread(r, false); }

private:
    std::vector<double> spread(std::span<const double> vector, bool withFixedValues) const {
        std::vector<double> field(unknownOf.size());
        for (std::size_t k = 0; k < field.size(); ++k)
            field[k] = unknownOf[k] != noUnknown ? vector[unknownOf[k]] : withFixedValues ? fixedValues[k] : 0;
        return field;
    }
};

/// One physical quantity among the unknowns, such as a velocity or a pressure.
struct DofField {
    std::string name; ///< empty if it is the only one
    NodeMap nodes;    ///< with no `unknownOf`, each row is a node
    /// The cells that it is drawn on, if not the problem's. The first points are the problem's mesh's own.
    std::shared_ptr<const Mesh> mesh;
};

/// What is known of a system's unknowns. All fields share one numbering of the nodes.
struct DofMap {
    /// Where the places of the nodes come from.
    enum class Places { none, layout, coordinates, mesh };

    Places places = Places::none;
    std::vector<DofField> fields = std::vector<DofField>(1); ///< in the order of LinearSystem::fieldOf
};

} // namespace residua
