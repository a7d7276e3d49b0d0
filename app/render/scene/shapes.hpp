#pragma once

#include "app/render/scene/scene.hpp"
#include "engine/components/drawing.hpp"

#include <QColor>
#include <QImage>

#include <memory>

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

/// `over` laid on `under` with so much opacity.
QColor blend(const QColor& under, const QColor& over, double opacity);

/// One layer of flat, unlit shapes in a renderer. A higher layer covers a lower one, and a later shape an earlier.
class Shapes {
public:
    Shapes(vtkRenderer& renderer, int height);
    ~Shapes();

    /// Starts anew. Nothing changes in the picture until show().
    void clear();
    void addPolygon(std::span<const Spot> convex, const QColor& colour);
    /// A regular polygon with a corner at `angle`; with many corners, a disc.
    void addRegular(Spot centre, double radius, int corners, const QColor& colour, double angle = 0);
    void addLine(std::span<const Spot> points, const QColor& colour);
    /// Instead of shapes: a picture with square pixels, between its top left and bottom right corners.
    void setPicture(const QImage& picture, Spot topLeft, Spot bottomRight);
    /// Makes framing take in a point where nothing is drawn.
    void include(Spot point);
    /// Displays what has been added. The width is in device pixels.
    void show(double lineWidth = 1);
    /// The lines and polygons that are shown and fall in a view of this size, as vectors.
    void paint(QPainter& painter, const ViewTransform& transform, QSizeF size) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace residua
