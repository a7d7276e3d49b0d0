#pragma once

#include "engine/mesh/topology.hpp"

namespace residua {

/// The facets on the outside of a mesh, from which each of many groups picks in a time that grows with its own size.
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
