#include "app/views/field/warp.hpp"

#include "engine/mesh/geometry.hpp"

namespace residua {

using namespace fem; // for the arithmetic of points

Warp::Warp(const CutGeometry& shape, const ColourScale& scale, bool alongVectors, double largest, double amount)
    : geometry_(*shape.geometry), scale_(scale), alongVectors_(alongVectors), largest_(largest > 0 ? largest : 1),
      ground_(scale.logarithmic ? 0 : scale.shadeOf(0)) {
    const auto& cut = shape.cutting.cut;
    const bool curved =
        !geometry_.solid && !geometry_.flatAcross && !geometry_.skin.isLines() && !geometry_.skin.isDots();
    reach_ = amount * geometry_.diameter() * (alongVectors || curved ? 0.08 : 0.25);
    up_[cut ? cut->axis : geometry_.flatAcross.value_or(2)] = cut && !cut->keepsLower ? -1 : 1;
    if (!curved || alongVectors)
        return;
    normals_.resize(nodeCount(*geometry_.problem));
    for (Index piece = 0; piece < geometry_.skin.size(); ++piece) {
        const Point area = areaOf(geometry_.skin, piece);
        for (const Index point : geometry_.skin[piece]) {
            Point& normal = normals_[geometry_.skin.corners[point].from];
            normal = normal + area;
        }
    }
}

Point Warp::offsetAt(Index node, const NodalValues& values, float shade) const {
    if (!alongVectors_)
        return reach_ * (shade - ground_) * (normals_.empty() ? up_ : unit(normals_[node]));
    const Point vector = values.vectorAt(node);
    const double size = std::hypot(vector[0], vector[1], vector[2]);
    return std::isfinite(size) ? reach_ / std::max(size, largest_) * vector : Point{};
}

std::shared_ptr<const Surface> Warp::operator()(const std::shared_ptr<const Surface>& surface,
                                                const NodalValues& values, std::span<const float> shades) const {
    if (!surface || (!alongVectors_ && shades.empty()))
        return surface;
    auto warped = std::make_shared<Surface>(*surface);
    for (std::size_t k = 0; k < warped->points.size(); ++k) {
        const auto& [from, to, share] = warped->corners[k];
        const float shade = alongVectors_ ? 0 : shades[k];
        warped->points[k] =
            warped->points[k] + (1.0 - share) * offsetAt(from, values, shade) + share * offsetAt(to, values, shade);
    }
    return warped;
}

Point Warp::positionOf(Index node, const NodalValues& values) const {
    return geometry_.positionOf(node) + offsetAt(node, values, scale_.shadeOf(values(node)));
}

Bounds Warp::box() const {
    Bounds box = geometry_.box;
    for (int axis = 0; axis < 3; ++axis) {
        const double down = -ground_ * up_[axis], up = (1 - ground_) * up_[axis];
        const bool anyWay = !normals_.empty() || (alongVectors_ && geometry_.flatAcross != axis);
        box.low[axis] += reach_ * (anyWay ? -1 : alongVectors_ ? 0 : std::min(down, up));
        box.high[axis] += reach_ * (anyWay ? 1 : alongVectors_ ? 0 : std::max(down, up));
    }
    return box;
}

} // namespace residua
