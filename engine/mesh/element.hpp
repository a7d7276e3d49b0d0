#pragma once

#include "engine/model/mesh.hpp"

namespace residua::fem {

constexpr int maxCorners = 8;

/// A cell's shape functions at one of its quadrature points.
struct Sample {
    Point position;
    double weight; ///< the length, area or volume that the point stands for
    std::array<double, maxCorners> value;
    std::array<Point, maxCorners> gradient; ///< along the cell, if that is a line or a surface
    Point normal;                           ///< of a surface, or of a line within the x-y plane; its sign is arbitrary
};

/// A first-order isoparametric Lagrange element. Simplices use rules of degree 2 and the others two Gauss points in
/// each direction. A pyramid is a hexahedron with its top collapsed, which joins both tetrahedra and hexahedra.
class Element {
public:
    enum class Shape { sound, flat, tangled };

    Element(std::span<const Point> points, const Cells& cells, Index cell);

    int corners() const { return corners_; }
    /// None for a flat cell.
    std::span<const Sample> samples() const { return {samples_.data(), count_}; }
    double measure() const { return measure_; }
    /// A tangled cell folds over itself.
    Shape shape() const { return shape_; }
    /// 1 or -1 by the order of the corners, for a solid or a cell in the x-y plane; 0 for a flat cell.
    int handedness() const { return handedness_; }

private:
    int corners_;
    std::size_t count_ = 0;
    double measure_ = 0;
    int handedness_ = 0;
    Shape shape_ = Shape::sound;
    std::array<Sample, 8> samples_;
};

} // namespace residua::fem
