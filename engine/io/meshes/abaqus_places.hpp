#pragma once

#include "engine/io/meshes/abaqus_model.hpp"
#include "engine/mesh/topology.hpp"

namespace residua {

/// Turns what the lines of a step name into places of the mesh, to which it adds the parts that it lacks. New
/// boundaries and regions have only numbers. All fail at the line for something that is not defined or not in the mesh.
class AbaqusPlaces {
public:
    AbaqusPlaces(const AbaqusContents& deck, Mesh& mesh);

    /// Of the element or the set in a field; all of them if that is blank.
    std::vector<Index> cells(const std::string& prefix, std::string_view field,
                             const std::function<void(const std::string&)>& fail);
    /// The node set for the line's first field. One that takes a load must have all its nodes in the mesh.
    std::string nodes(const std::string& prefix, const AbaqusLine& line, bool isLoaded);
    /// The boundary of the surface in the line's first field. Empty if there is no such surface.
    std::string surface(const std::string& prefix, const AbaqusLine& line);
    /// Adds to `facets` one face, counted from 1, of each element in the line's first field.
    void addFaces(const std::string& prefix, const AbaqusLine& line, int face, Cells& facets);
    /// Whether facets lie on the outside of the body, so that a pressure has a direction.
    bool areOuter(const Cells& facets);
    const Cells& facetsOf(const std::string& boundary) const {
        return mesh_.boundaries[boundaries_.at(lowercase(boundary))].facets;
    }

    std::string addBoundary(Cells facets);
    /// One assignment for each value, which is given cell by cell; none for those that are `usual`.
    std::vector<Assignment> byRegion(const std::vector<Point>& values, int size, const std::optional<Point>& usual);
    /// Joins the sets of single nodes that follow each other with one value, as decks list them by the thousand.
    void joinSingleNodes(std::vector<Assignment>& assignments);

private:
    std::string addNodeSet(NodeSet set);

    const AbaqusContents& deck_;
    Mesh& mesh_;
    int lastNumber_ = 0;
    std::map<std::string, std::size_t> boundaries_, nodeSets_; ///< by their names in lower case
    std::map<std::string, Index> singleNodes_;                 ///< by their places, which the mesh does not have yet
    std::vector<fem::FacetKey> outerKeys_;
};

} // namespace residua
