#include "engine/mesh/element.hpp"

#include "engine/mesh/geometry.hpp"

namespace residua::fem {
namespace {

/// Shape functions and their derivatives at a quadrature point of the reference cell.
struct ReferencePoint {
    double weight = 0;
    std::array<double, maxCorners> value{};
    std::array<Point, maxCorners> slope{};
};
using Rule = std::vector<ReferencePoint>;

Rule simplexRule(int dim) {
    const double minor = (1 - 1 / std::sqrt(dim + 2.0)) / (dim + 1);
    const double volume = dim == 1 ? 1 : dim == 2 ? 1.0 / 2 : 1.0 / 6;
    Rule rule(dim + 1);
    for (int q = 0; q <= dim; ++q) {
        rule[q].weight = volume / (dim + 1);
        for (int corner = 0; corner <= dim; ++corner)
            rule[q].value[corner] = corner == q ? 1 - dim * minor : minor;
        for (int axis = 0; axis < dim; ++axis) {
            rule[q].slope[0][axis] = -1;
            rule[q].slope[axis + 1][axis] = 1;
        }
    }
    return rule;
}

/// Sweeps a cell along `axis`. Its corners become `lower` and `upper`; those that coincide share a shape function.
Rule sweptRule(const Rule& base, int axis, const std::vector<int>& lower, const std::vector<int>& upper) {
    Rule rule;
    for (const ReferencePoint& along : simplexRule(1))
        for (const ReferencePoint& across : base) {
            ReferencePoint& point = rule.emplace_back();
            point.weight = along.weight * across.weight;
            for (int end = 0; end < 2; ++end)
                for (std::size_t k = 0; k < lower.size(); ++k) {
                    const int corner = end == 0 ? lower[k] : upper[k];
                    point.value[corner] += along.value[end] * across.value[k];
                    point.slope[corner] = point.slope[corner] + along.value[end] * across.slope[k];
                    point.slope[corner][axis] += along.slope[end][0] * across.value[k];
                }
        }
    return rule;
}

const Rule& ruleOf(CellType type) {
    static const Rule quad = sweptRule(simplexRule(1), 1, {0, 1}, {3, 2});
    static const std::array rules{simplexRule(1),
                                  simplexRule(2),
                                  quad,
                                  simplexRule(3),
                                  sweptRule(quad, 2, {0, 1, 2, 3}, {4, 4, 4, 4}),
                                  sweptRule(simplexRule(2), 2, {0, 1, 2}, {3, 4, 5}),
                                  sweptRule(quad, 2, {0, 1, 2, 3}, {4, 5, 6, 7})};
    return rules[static_cast<std::size_t>(type)];
}

/// The map from the reference cell at one point.
struct Jacobian {
    double size = 0;     ///< the absolute determinant; zero if the cell is flat there
    Point orientation{}; ///< turns round where the cell folds
    Point normal{};
    std::array<Point, 3> dual{}; ///< the gradients of the reference coordinates
};

Jacobian jacobianAt(const ReferencePoint& point, std::span<const Point> corners, int dim) {
    std::array<Point, 3> tangent{};
    double sides = 1;
    for (int axis = 0; axis < dim; ++axis) {
        for (std::size_t k = 0; k < corners.size(); ++k)
            tangent[axis] = tangent[axis] + point.slope[k][axis] * corners[k];
        sides *= length(tangent[axis]);
    }
    Jacobian map;
    if (dim == 1) {
        map.orientation = map.dual[0] = 1 / (sides * sides) * tangent[0];
        map.normal = unit({tangent[0][1], -tangent[0][0], 0});
        map.size = std::isnormal(sides * sides) ? sides : 0;
        return map;
    }
    if (dim == 2)
        map.normal = tangent[2] = unit(cross(tangent[0], tangent[1]));
    const double determinant = dot(cross(tangent[0], tangent[1]), tangent[2]);
    if (!(std::abs(determinant) > 1e-12 * sides))
        return map;
    map.size = std::abs(determinant);
    map.orientation = dim == 2 ? map.normal : Point{determinant / map.size, 0, 0};
    for (int axis = 0; axis < dim; ++axis)
        map.dual[axis] = 1 / determinant * cross(tangent[(axis + 1) % 3], tangent[(axis + 2) % 3]);
    return map;
}

} // namespace

Element::Element(std::span<const Point> points, const Cells& cells, Index cell)
    : corners_(shapeOf(cells.types[cell]).corners) {
    const int dim = shapeOf(cells.types[cell]).dim;
    const bool affine = corners_ == dim + 1;
    // Offsets from a corner keep their digits in a mesh that lies far from the origin.
    const Point origin = points[cells[cell][0]];
    std::array<Point, maxCorners> offsets;
    for (int k = 0; k < corners_; ++k)
        offsets[k] = points[cells[cell][k]] - origin;

    Jacobian map;
    Point orientation{};
    for (const ReferencePoint& point : ruleOf(cells.types[cell])) {
        if (count_ == 0 || !affine)
            map = jacobianAt(point, std::span(offsets).first(corners_), dim);
        if (map.size == 0)
            continue;
        if (count_ == 0)
            orientation = map.orientation;
        Sample& sample = samples_[count_++];
        sample.position = origin;
        sample.weight = point.weight * map.size;
        sample.value = point.value;
        sample.normal = map.normal;
        for (int k = 0; k < corners_; ++k) {
            const Point& slope = point.slope[k];
            sample.position = sample.position + point.value[k] * offsets[k];
            sample.gradient[k] = slope[0] * map.dual[0] + slope[1] * map.dual[1] + slope[2] * map.dual[2];
        }
        const bool folded = dot(orientation, map.orientation) < 0;
        measure_ += folded ? -sample.weight : sample.weight;
        if (folded)
            shape_ = Shape::tangled;
    }
    measure_ = std::abs(measure_);
    if (count_ == 0)
        shape_ = Shape::flat;
    else
        handedness_ = orientation[dim == 2 ? 2 : 0] > 0 ? 1 : -1;
}

} // namespace residua::fem
