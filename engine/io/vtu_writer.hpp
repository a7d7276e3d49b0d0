#pragma once

#include "engine/model/mesh.hpp"

#include <iosfwd>

namespace residua {

struct PointArray {
    std::string name;
    std::vector<double> values; ///< the same number of them for each node, node by node
};

/// Writes VTK's XML files of one mesh, which is packed once for all of them.
class VtuWriter {
public:
    /// Each of the `vertices` is a node that becomes a cell by itself, after the mesh's.
    explicit VtuWriter(const Mesh& mesh, std::span<const Index> vertices = {});

    /// There must be a first array, which is the active one. Vectors in the plane get a third component, so that they
    /// can warp the mesh.
    void write(std::ostream& out, std::span<const PointArray> arrays) const;

private:
    Index nodes_, cells_;
    std::string nodeIds_, geometry_;
};

} // namespace residua
