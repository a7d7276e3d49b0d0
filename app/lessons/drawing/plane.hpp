#pragma once

#include "app/lessons/drawing/marks.hpp"
#include "engine/lessons/numerics/two_unknowns.hpp"

namespace residua {

/// A plot area with linear axes, whose places a painting and the mouse agree on.
class Plane {
public:
    /// With the same scale on both axes. It shows at least `reach` in each direction.
    Plane(QSizeF size, double reach, QPointF centre = {});
    /// It shows just this range.
    Plane(QSizeF size, const QRectF& range);

    QRectF area() const { return area_; }
    /// The length of 1 along x.
    double unit() const { return units_.width(); }
    QPointF placeOf(QPointF point) const;
    QPointF pointAt(QPointF place) const;
    /// Its frame, ticks and titles, which may hold formulas.
    void paintAxes(QPainter& painter, const QString& xTitle, const QString& yTitle, const Theme& theme) const;

private:
    QRectF area_;
    QPointF centre_;
    QSizeF units_;
};

/// The contours of a system's energy, shaded where it is low, for a matrix of any kind.
void paintEnergy(QPainter& painter, const Plane& plane, const TwoByTwo& system, const Theme& theme);

} // namespace residua
