#pragma once

// Where the nodes and links of a network lie in a painting.

#include <QLineF>
#include <QPolygonF>
#include <QRectF>

#include <complex>
#include <span>

namespace residua {

/// Maps points of a plane whose y axis points up into a rectangle, centred and as large as fits.
class Placement {
public:
    using Spot = std::complex<double>;

    /// `places` is not empty.
    Placement(std::span<const Spot> places, const QRectF& room);

    double scale() const { return scale_; }
    QPointF operator()(Spot place) const;
    Spot placeAt(QPointF point) const;

private:
    Spot middle_;
    QPointF centre_;
    double scale_;
};

/// The line from the rim of one node to that of another, shifted left by `aside` so that two can run side by side.
QLineF linkBetween(QPointF from, QPointF to, double radius, double aside = 0);
/// A parabola between the line's ends, whose middle lies `bulge` to its left.
QPolygonF arcOver(const QLineF& line, double bulge);
double distanceTo(const QLineF& line, QPointF point);
double distanceTo(const QPolygonF& course, QPointF point);

} // namespace residua
