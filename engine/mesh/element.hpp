#pragma once

#include "engine/mesh/reference_cell.hpp"

namespace residua::fem {

/// A cell's shape functions at one of its quadrature points.
struct Sample {
    Point position;
    double weight; ///< the length, area or volume that the point stands for
    const ReferencePoint* reference;
    const double* value;                  ///< for each node
    Point normal;                         ///< of a surface, or of a line within the x-y plane; its sign is arbitrary
    std::array<Point, 3> dual;            ///< the gradients of the reference coordinates
    std::array<Point, maxNodes> gradient; ///< along the cell, if that is a line or a surface
};

/// An isoparametric element of first or second order.
class Element {
public:
    enum class Shape { sound, flat, tangled };
    /// The quick rule is exact for a stiffness matrix with constant coefficients. A curved cell always has the fine
    /// one.
    enum class Rule { quick, fine };

    Element(std::span<const Point> points, const Cells& cells, Index cell, Rule rule = Rule::fine);

    CellType type() const { return type_; }
    int corners() const { return shapeOf(type_).corners; }
    int nodes() const { return nodes_; }
    /// None for a flat cell.
    std::span<const Sample> samples() const { return {samples_.data(), count_}; }
    /// Of the shape functions.
    std::array<double, maxNodes> laplaciansAt(const Sample& at) const;
    double measure() const { return measure_; }
    /// A tangled cell folds over itself.
    Shape shape() const { return shape_; }
    /// 1 or -1 by the order of the corners, for a solid or a cell in the x-y plane; 0 for a flat cell.
    int handedness() const { return handedness_; }

private:
    bool isAffine() const;

    CellType type_;
    int nodes_;
    std::size_t count_ = 0;
    double measure_ = 0;
    int handedness_ = 0;
    Shape shape_ = Shape::sound;
    /// Of the nodes from the first. They keep their digits in a mesh that lies far from the origin.
    std::array<Point, maxNodes> offsets_;
    std::array<Sample, maxNodes> samples_;
};

} // namespace residua::fem
