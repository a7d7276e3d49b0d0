#pragma once

#include "engine/components/drawing.hpp"

#include <QColor>
#include <QImage>

#include <memory>

class QPainter;
class vtkRenderer; // NOLINT(readability-identifier-naming)

namespace residua {

struct ViewTransform;

/// `over` laid on `under` with so much opacity.
QColor blend(const QColor& under, const QColor& over, double opacity);

/// One sheet of flat, unlit shapes in a renderer. A higher sheet covers a lower one, and a later shape an earlier.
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
    /// The width is in device pixels.
    void show(double lineWidth = 1);
    /// The lines and polygons that are shown and fall in a view of this size, as vectors.
    void paint(QPainter& painter, const ViewTransform& transform, QSizeF size) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace residua
