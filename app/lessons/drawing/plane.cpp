#include "app/lessons/drawing/plane.hpp"

#include "app/render/charts/ticks.hpp"

namespace residua {

Plane::Plane(QSizeF size, const QRectF& range)
    : area_(QRectF({}, size).adjusted(52, 8, -12, -40)), centre_(range.center()),
      units_(std::max(area_.width(), 1.0) / range.width(), std::max(area_.height(), 1.0) / range.height()) {}

Plane::Plane(QSizeF size, double reach, QPointF centre)
    : Plane(size, QRectF(centre - QPointF(reach, reach), centre + QPointF(reach, reach))) {
    units_ = units_.boundedTo(units_.transposed());
}

QPointF Plane::placeOf(QPointF point) const {
    return area_.center() +
           QPointF((point.x() - centre_.x()) * units_.width(), (centre_.y() - point.y()) * units_.height());
}

QPointF Plane::pointAt(QPointF place) const {
    return centre_ + QPointF((place.x() - area_.center().x()) / units_.width(),
                             (area_.center().y() - place.y()) / units_.height());
}

void Plane::paintAxes(QPainter& painter, const QString& xTitle, const QString& yTitle, const Theme& theme) const {
    const QPointF least = pointAt(area_.bottomLeft()), most = pointAt(area_.topRight());
    const double side = std::max(std::min(area_.width(), area_.height()), 1.0);
    painter.save();
    painter.setPen(QPen(theme.border, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(area_);
    painter.setFont(themeFont(12));
    painter.setPen(theme.muted);
    for (const Tick& tick : linearTicks(least.x(), most.x(), roundStep(side / units_.width(), 6)))
        painter.drawText(QRectF(placeOf({tick.at, 0}).x() - 20, area_.bottom() + 3, 40, 16), Qt::AlignCenter,
                         tick.label);
    for (const Tick& tick : linearTicks(least.y(), most.y(), roundStep(side / units_.height(), 6)))
        painter.drawText(QRectF(area_.left() - 46, placeOf({0, tick.at}).y() - 8, 40, 16),
                         Qt::AlignRight | Qt::AlignVCenter, tick.label);
    paintText(painter, {area_.left(), area_.bottom() + 20, area_.width(), 18}, Qt::AlignCenter, xTitle);
    painter.translate(3, area_.bottom());
    painter.rotate(-90);
    paintText(painter, {0, 0, area_.height(), 18}, Qt::AlignCenter, yTitle);
    painter.restore();
}

} // namespace residua
