#include "engine/mesh/element.hpp"

#include "engine/mesh/geometry.hpp"

namespace residua::fem {
namespace {

/// The map from the reference cell at one point.
struct Jacobian {
    double size = 0;     ///< the absolute determinant; zero if the cell is flat there
    Point orientation{}; ///< turns round where the cell folds
    Point normal{};
    std::array<Point, 3> dual{}; ///< the gradients of the reference coordinates
};

Jacobian jacobianOf(std::array<Point, 3> tangent, int dim) {
    double sides = 1;
    for (int axis = 0; axis < dim; ++axis)
        sides *= length(tangent[axis]);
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

std::array<Point, 3> tangentsAt(const ReferencePoint& point, std::span<const Point> nodes) {
    std::array<Point, 3> tangent{};
    for (std::size_t k = 0; k < nodes.size(); ++k)
        for (int axis = 0; axis < 3; ++axis)
            tangent[axis] = tangent[axis] + point.slope[k][axis] * nodes[k];
    return tangent;
}

} // namespace

Element::Element(std::span<const Point> points, const Cells& cells, Index cell, Rule rule)
    : type_(cells.types[cell]), nodes_(static_cast<int>(cells.nodesOf(cell).size())) {
    const int dim = shapeOf(type_).dim;
    const Point origin = points[cells.nodesOf(cell)[0]];
    for (int k = 0; k < nodes_; ++k)
        offsets_[k] = points[cells.nodesOf(cell)[k]] - origin;

    const bool affine = isAffine();
    Jacobian map;
    if (affine)
        map = jacobianOf({offsets_[1], dim > 1 ? offsets_[2] : Point{}, dim > 2 ? offsets_[3] : Point{}}, dim);
    Point orientation{};
    for (const ReferencePoint& point : ruleOf(type_, nodes_, rule == Rule::fine || !affine)) {
        if (!affine)
            map = jacobianOf(tangentsAt(point, std::span(offsets_).first(nodes_)), dim);
        if (map.size == 0)
            continue;
        if (count_ == 0)
            orientation = map.orientation;
        Sample& sample = samples_[count_++];
        sample.weight = point.weight * map.size;
        sample.reference = &point;
        sample.value = point.value.data();
        sample.normal = map.normal;
        sample.dual = map.dual;
        Point position = origin;
        for (int k = 0; k < nodes_; ++k) {
            const Point& slope = point.slope[k];
            position = position + point.value[k] * offsets_[k];
            sample.gradient[k] = slope[0] * map.dual[0] + slope[1] * map.dual[1] + slope[2] * map.dual[2];
        }
        sample.position = position;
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

bool Element::isAffine() const {
    if (corners() != shapeOf(type_).dim + 1)
        return false;
    constexpr std::array<std::array<int, 2>, 6> edges{{{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}}};
    for (int node = corners(); node < nodes_; ++node) {
        const Point &from = offsets_[edges[node - corners()][0]], &to = offsets_[edges[node - corners()][1]];
        const Point bulge = offsets_[node] - 0.5 * (from + to);
        if (dot(bulge, bulge) > 1e-22 * dot(to - from, to - from))
            return false;
    }
    return true;
}

std::array<double, maxNodes> Element::laplaciansAt(const Sample& at) const {
    std::array<double, maxNodes> laplacians{};
    Point ofMap{};
    for (int node = 0; node < nodes_; ++node) {
        for (int a = 0; a < 3; ++a)
            for (int b = 0; b < 3; ++b)
                laplacians[node] += at.reference->hessian[node][a][b] * dot(at.dual[a], at.dual[b]);
        ofMap = ofMap + laplacians[node] * offsets_[node];
    }
    for (int node = 0; node < nodes_; ++node)
        laplacians[node] -= dot(at.gradient[node], ofMap);
    return laplacians;
}

} // namespace residua::fem
