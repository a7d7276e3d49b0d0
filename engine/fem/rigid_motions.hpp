#pragma once

#include "engine/model/problem.hpp"

namespace residua::fem {

/// The translations and the rotations of the nodes of a mesh, which must outlive it, in two or three dimensions.
class RigidMotions {
public:
    RigidMotions(const Mesh& mesh, int dim);

    int count() const;
    /// Writes one component of each motion at a node.
    void write(Index node, int component, double* values) const;

private:
    const Mesh& mesh_;
    int dim_;
    Point centre_{};
    double scale_;
};

/// The translations and rotations of a mesh with two or three values at a node, restricted to the unknowns.
/// It has no modes unless each of the `unknowns` lies on the mesh and those of a node are numbered one after another.
NearNullSpace rigidBodyModes(const Mesh& mesh, const NodeMap& map, Index unknowns);

/// The nodes of the connected parts that have fixed values and can still slide or turn.
std::vector<Index> looselyHeldNodes(const Mesh& mesh, const NodeMap& map, const std::vector<bool>& hasSupport);

} // namespace residua::fem
