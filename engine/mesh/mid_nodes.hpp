#pragma once

#include "engine/mesh/reference_cell.hpp"
#include "engine/mesh/topology.hpp"

namespace residua::fem {

/// The nodes at the centres of a mesh's edges, faces and cells, which neighbours share: those that its cells have, and
/// new ones.
class MidNodes {
public:
    /// New nodes are appended to `points`, which must start as the mesh's. A cell may have `noNode` for a mid node.
    MidNodes(const Mesh& mesh, std::vector<Point>& points);

    /// The node at the centre of some of a cell's `corners`, made if there is none yet.
    Index at(std::span<const Index> corners, CornerSet chosen);

    /// That node, if it is a new one; otherwise `noNode`.
    Index madeAt(std::span<const Index> corners, CornerSet chosen) const;

private:
    struct Entry {
        FacetKey key;
        Index node, next;
    };

    std::size_t bucketOf(const FacetKey& key) const { return 3 * std::size_t(key[0]) + key[1]; }
    Index find(const FacetKey& key) const;
    void add(const FacetKey& key, Index node);

    std::vector<Point>& points_;
    Index oldNodes_;
    std::vector<Index> buckets_; ///< the first entry of each; near nodes have near buckets
    std::vector<Entry> entries_;
};

/// Gives the points that have no number those that follow the highest, or `last` if that is higher.
void numberNewNodes(Mesh& mesh, std::int64_t last = 0);

} // namespace residua::fem
