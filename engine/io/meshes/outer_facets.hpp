#pragma once

#include "engine/mesh/topology.hpp"

namespace residua {

/// An index of a mesh's boundary facets, so that finding those of a node set takes time in proportion to the set.
class OuterFacets {
public:
    OuterFacets(const Mesh& mesh, TaskControl& control);

    /// Adds to `facets`, each once, those that have only `nodes` and those that are among `candidates`.
    void pick(std::span<const Index> nodes, const Cells& candidates, Cells& facets);

private:
    Cells all_;
    fem::CellsAtNodes atNodes_;
    std::vector<bool> isMember_; ///< for each node; false between two picks
};

} // namespace residua
