#pragma once

#include "app/render/scene/scene.hpp"
#include "app/render/scene/shapes.hpp"

namespace residua {

/// From a flat scene's plane to the pixels of a view, and back.
struct ViewTransform {
    QPointF origin;
    double scale; ///< pixels to a unit

    ViewTransform(const Scene& scene, QSizeF size)
        : origin(scene.project({0, 0, 0}, size)), scale(scene.project({1, 0, 0}, size).x() - origin.x()) {}
    QPointF pixelOf(Spot spot) const { return origin + scale * QPointF(spot.real(), -spot.imag()); }
    Spot spotAt(QPointF pixel) const { return Spot(pixel.x() - origin.x(), origin.y() - pixel.y()) / scale; }
};

} // namespace residua
