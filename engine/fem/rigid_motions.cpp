#include "engine/fem/rigid_motions.hpp"

#include "engine/mesh/geometry.hpp"
#include "engine/mesh/measure.hpp"
#include "kernels/base/vectors.hpp"
#include "kernels/sparse/disjoint_sets.hpp"

#include <algorithm>
#include <map>

namespace residua::fem {
namespace {

using Motions = std::array<double, 6>;

int modesFor(int dim) {
    return dim == 2 ? 3 : 6;
}

/// One component of each unit motion at an offset from the centre: the translations, then the rotations.
Motions motionsAt(const Point& offset, int component, int dim) {
    Motions motions{};
    motions[component] = 1;
    for (int turn = 0; dim + turn < modesFor(dim); ++turn) {
        Point axis{};
        axis[2 - turn] = 1;
        motions[dim + turn] = cross(axis, offset)[component];
    }
    return motions;
}

/// For each node, the lowest node that cells connect it to.
std::vector<Index> connectedParts(const Mesh& mesh) {
    DisjointSets parts(mesh.nodes());
    for (Index cell = 0; cell < mesh.cells.size(); ++cell)
        for (const Index node : mesh.cells.nodesOf(cell))
            parts.join(node, mesh.cells[cell][0]);
    return std::move(parts).labels();
}

/// The motions that a part's fixed values stop, as an orthonormal basis.
class StoppedMotions {
public:
    void add(Motions motion) {

        for (int pass = 0; pass < 2; ++pass)
            for (const Motions& known : basis_) {
                const double share = dotOf(known, motion);
                for (std::size_t k = 0; k < motion.size(); ++k)
                    motion[k] -= share * known[k];
            }
        if (const double rest = std::sqrt(dotOf(motion, motion)); rest > 1e-7) {
            for (double& value : motion)
                value /= rest;
            basis_.push_back(motion);
        }
    }
    int count() const { return static_cast<int>(basis_.size()); }

private:
    std::vector<Motions> basis_;
};

} // namespace

RigidMotions::RigidMotions(const Mesh& mesh, int dim) : mesh_(mesh), dim_(dim), scale_(1 / diameterOf(mesh)) {
    if (!std::isfinite(scale_))
        scale_ = 0;
    for (const Point& point : mesh.points)
        centre_ = centre_ + 1.0 / mesh.nodes() * point;
}

int RigidMotions::count() const {
    return modesFor(dim_);
}

void RigidMotions::write(Index node, int component, double* values) const {
    std::copy_n(motionsAt(scale_ * (mesh_.points[node] - centre_), component, dim_).begin(), count(), values);
}

NearNullSpace rigidBodyModes(const Mesh& mesh, const NodeMap& map, Index unknowns) {
    const int dim = map.components;
    std::vector<Index> valueOf(unknowns, -1);
    for (Index value = 0; value < std::ssize(map.unknownOf); ++value)
        if (map.unknownOf[value] != NodeMap::noUnknown)
            valueOf[map.unknownOf[value]] = value;

    const RigidMotions motions(mesh, dim);
    NearNullSpace space{motions.count(), std::vector<double>(valueOf.size() * motions.count()), {}};
    std::vector<bool> started(mesh.nodes());
    for (Index unknown = 0; unknown < unknowns; ++unknown) {
        if (valueOf[unknown] < 0)
            return {};
        const Index node = valueOf[unknown] / dim;
        if (unknown == 0 || valueOf[unknown - 1] / dim != node) {
            if (started[node])
                return {};
            started[node] = true;
            space.nodeStart.push_back(unknown);
        }
        motions.write(node, valueOf[unknown] % dim, &space.values[std::int64_t{unknown} * space.modes]);
    }
    space.nodeStart.push_back(unknowns);
    return space;
}

std::vector<Index> looselyHeldNodes(const Mesh& mesh, const NodeMap& map, const std::vector<bool>& hasSupport) {
    const int dim = map.components;
    const double scale = 1 / diameterOf(mesh);
    const std::vector<Index> partOf = connectedParts(mesh);
    std::map<Index, StoppedMotions> stopped;
    for (Index value = 0; value < std::ssize(map.unknownOf); ++value)
        if (const Index node = value / dim; map.unknownOf[value] == NodeMap::noUnknown && hasSupport[node])
            stopped[partOf[node]].add(
                motionsAt(scale * (mesh.points[node] - mesh.points[partOf[node]]), value % dim, dim));

    // A ring can neither widen nor tilt without strain.
    for (auto& [part, motions] : stopped)
        if (mesh.isAxisymmetric()) {
            motions.add({1, 0, 0});
            motions.add({0, 0, 1});
        }

    std::vector<Index> loose;
    for (Index node = 0; node < mesh.nodes(); ++node)
        if (const auto part = stopped.find(partOf[node]); part != stopped.end() && part->second.count() < modesFor(dim))
            loose.push_back(node);
    return loose;
}

} // namespace residua::fem
