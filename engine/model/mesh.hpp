#pragma once

#include "engine/model/cells.hpp"

#include <optional>
#include <string>

namespace residua {

using Point = std::array<double, 3>;

/// A part of a mesh that the file singles out, by name, by number or both.
struct Boundary {
    std::string name; ///< empty if the file gives only a number
    int number = 0;
    Cells facets; ///< one dimension below the mesh, by their corners; they may lie inside it
};

struct Region {
    std::string name;
    int number = 0;
    std::vector<Index> cells; ///< ascending; regions may overlap
};

struct NodeSet {
    std::string name;
    std::vector<Index> nodes;
    Index listed = 0;                ///< how many the file lists; more than there are if some are not in the mesh
    std::vector<Index> between = {}; ///< those that a refinement or a higher degree has put between them
    /// For each component that a support holds on the set, a number for its value. Refining needs it to make bridges.
    std::array<std::optional<int>, 3> heldAt = {};
    bool isJoined = false; ///< from single nodes that only share a value, and so need not make up a line
};

/// A new node between those of different supports. One of its components is held at their mean, as it was before
/// there was a node.
struct Bridge {
    Index node, component;
    std::array<Index, 4> ends; ///< if there are two, each stands twice
};

/// The body that a flat mesh stands for. A body of revolution has x as its radius and y as its axis.
enum class Idealisation { planeStrain, planeStress, axisymmetric };

/// The top-dimensional cells of a file, each once, and the nodes that they use, in the file's order.
struct Mesh {
    int dim = 0; ///< of the cells: 2 for a surface in space
    std::vector<Point> points;
    std::vector<std::int64_t> nodeIds; ///< each point's number in the file
    Cells cells;
    std::vector<Boundary> boundaries;
    std::vector<Region> regions;
    /// Further nodes of the file's cells, which are counted and not kept.
    Index higherOrderNodes = 0;
    std::vector<NodeSet> nodeSets = {};
    std::vector<Bridge> bridges = {}; ///< each after those that it rests on
    Idealisation idealisation = Idealisation::planeStrain;

    int degree() const { return cells.areSecondOrder() ? 2 : 1; }
    bool isAxisymmetric() const { return idealisation == Idealisation::axisymmetric; }
    Index nodes() const { return static_cast<Index>(points.size()); }
};

} // namespace residua
