#pragma once

// The nodes, shape functions and quadrature rules of the reference cells. A type of cell has three elements, told apart
// by their numbers of nodes: the first-order one, the serendipity one with a node on each edge, and the complete one
// with a node in each quadrilateral and hexahedron too. For a simplex the last two are the same.

#include "engine/model/mesh.hpp"

namespace residua::fem {

constexpr int maxCorners = 8, maxNodes = 27;

/// Some of a cell's corners, as bits.
using CornerSet = Index;

/// Reads sets that are written as the digits of their corners, such as "0 01 0123".
std::vector<CornerSet> cornerSetsOf(std::string_view text);
/// For each node of the complete element, the corners that it is the centre of.
std::span<const CornerSet> nodeCornersOf(CellType type);
int serendipityNodesOf(CellType type);

/// The centre of some corners of the reference cell.
Point referenceCentre(CellType type, CornerSet corners);
/// The shape functions of an element with so many `nodes`, at a place in the reference cell.
std::array<double, maxNodes> shapeValuesAt(CellType type, int nodes, Point place);

/// The shape functions and their derivatives at a quadrature point. For a pyramid the coordinates are those of a cube
/// whose top is collapsed.
struct ReferencePoint {
    Point place{};
    double weight = 0;
    std::array<double, maxNodes> value{};
    std::array<Point, maxNodes> slope{};
    std::array<std::array<Point, 3>, maxNodes> hessian{};
};

/// Other cells than simplices have one Gauss point more in each direction than their order. Simplices are integrated
/// to degree 2, or to degree 4 if they are of second order and the rule `isFine`.
std::span<const ReferencePoint> ruleOf(CellType type, int nodes, bool isFine);

} // namespace residua::fem
