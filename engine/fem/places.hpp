#pragma once

#include "engine/mesh/element.hpp"
#include "engine/mesh/topology.hpp"

#include <map>

namespace residua::fem {

/// What the user calls a boundary or a region: its name, or else its number.
template <class Part>
std::string placeName(const Part& part) {
    return part.name.empty() ? std::to_string(part.number) : part.name;
}

/// Finds the parts of a mesh that an Assignment's place means. The mesh must outlive it.
/// An unknown place throws an InputError that starts with `label` and lists the known ones.
class Places {
public:
    explicit Places(const Mesh& mesh, TaskControl& control = TaskControl::none());

    const Mesh& mesh() const { return mesh_; }
    const CellsAtNodes& cellsAt() const { return cellsAt_; }
    /// The facets that belong to exactly one cell, but for those on the axis of a body of revolution.
    const Cells& outer() const { return outer_; }

    /// Of a boundary, of the face at "@X,Y,Z", or with no place all outer ones.
    Cells facets(const std::string& place, const std::string& label) const;
    std::vector<Index> cells(const std::string& region, const std::string& label) const;

    Sides sides(const Cells& facets) const { return sidesOf(mesh_, cellsAt_, facets); }
    /// Null if there is none of that name.
    const NodeSet* nodeSet(const std::string& name) const;
    /// All those of a node set, or else of facets(). Some may repeat.
    std::vector<Index> heldNodes(const std::string& place, const std::string& label) const;
    /// Those that a node set lists, or the one that is nearest to "@X,Y,Z".
    std::vector<Index> loadedNodes(const std::string& place, const std::string& label) const;
    bool isOnAxis(Index node) const { return mesh_.isAxisymmetric() && mesh_.points[node][0] <= axisWidth_; }
    /// The mean unit normal of one of the sides, which points out of its cell.
    Point outwardNormal(const Sides& sides, Index facet) const;

    /// The place of the face at a point: the name of a boundary that is just that face, or else "@X,Y,Z".
    std::string placeAt(const Point& point) const;

private:
    /// The positions of parts by their names in lower case, and by their numbers.
    using PartIndex = std::multimap<std::string, std::size_t>;

    Point pointOf(const std::string& place, const std::string& label) const;

    const Mesh& mesh_;
    CellsAtNodes cellsAt_;
    Cells outer_;
    double axisWidth_ = 0;
    PartIndex boundaries_, regions_, nodeSets_;
};

} // namespace residua::fem
