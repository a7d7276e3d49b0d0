#include "app/lessons/drawing/plane.hpp"

#include "app/render/charts/ticks.hpp"

namespace residua {

Plane::Plane(QSizeF size, double reach)
    : area_(QRectF({}, size).adjusted(52, 8, -12, -40)),
      unit_(std::max(std::min(area_.width(), area_.height()), 1.0) / (2 * reach)) {}

QPointF Plane::pointAt(QPointF place) const {
    return QPointF(place.x() - area_.center().x(), area_.center().y() - place.y()) / unit_;
}

void Plane::paintAxes(QPainter& painter, const QString& xTitle, const QString& yTitle, const Theme& theme) const {
    const QPointF corner = pointAt(area_.topRight());
    const double step = roundStep(2 * std::min(corner.x(), corner.y()), 6);
    painter.save();
    painter.setPen(QPen(theme.border, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(area_);
    painter.setFont(themeFont(12));
    painter.setPen(theme.muted);
    for (const Tick& tick : linearTicks(-corner.x(), corner.x(), step))
        painter.drawText(QRectF(placeOf({tick.at, 0}).x() - 20, area_.bottom() + 3, 40, 16), Qt::AlignCenter,
                         tick.label);
    for (const Tick& tick : linearTicks(-corner.y(), corner.y(), step))
        painter.drawText(QRectF(area_.left() - 46, placeOf({0, tick.at}).y() - 8, 40, 16),
                         Qt::AlignRight | Qt::AlignVCenter, tick.label);
    paintText(painter, {area_.left(), area_.bottom() + 20, area_.width(), 18}, Qt::AlignCenter, xTitle);
    painter.translate(3, area_.bottom());
    painter.rotate(-90);
    paintText(painter, {0, 0, area_.height(), 18}, Qt::AlignCenter, yTitle);
    painter.restore();
}

} // namespace residua
