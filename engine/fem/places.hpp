#pragma once

#include "engine/model/mesh.hpp"
#include "kernels/base/task_control.hpp"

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
    /// The facets that belong to exactly one cell.
    const Cells& outer() const { return outer_; }

    /// Of a boundary, of the face at "@X,Y,Z", or with no place all outer ones.
    Cells facets(const std::string& place, const std::string& label) const;
    std::vector<Index> cells(const std::string& region, const std::string& label) const;

    /// The place of the face at a point: the name of a boundary that is just that face, or else "@X,Y,Z".
    std::string placeAt(const Point& point) const;

private:
    const Mesh& mesh_;
    Cells outer_;
};

/// For each of some facets of a mesh, the unit normal that points out of its cell.
std::vector<Point> outwardNormals(const Mesh& mesh, const Cells& facets);

} // namespace residua::fem
