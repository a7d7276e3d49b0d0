#pragma once

#include "app/lessons/drawing/marks.hpp"
#include "engine/lessons/numerics/two_unknowns.hpp"

namespace residua {

/// A plot area centred on the origin, with the same scale on both axes.
class Plane {
public:
    /// It shows at least `reach` in each direction.
    Plane(QSizeF size, double reach);

    QRectF area() const { return area_; }
    double unit() const { return unit_; }
    QPointF placeOf(QPointF point) const { return area_.center() + QPointF(point.x(), -point.y()) * unit_; }
    QPointF pointAt(QPointF place) const;
    /// Its frame, ticks and titles, which may hold formulas.
    void paintAxes(QPainter& painter, const QString& xTitle, const QString& yTitle, const Theme& theme) const;

private:
    QRectF area_;
    double unit_;
};

/// The contours of a system's energy, shaded where it is low, for a matrix of any kind.
void paintEnergy(QPainter& painter, const Plane& plane, const TwoByTwo& system, const Theme& theme);

} // namespace residua
