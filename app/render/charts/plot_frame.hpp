#pragma once

#include "app/render/charts/ticks.hpp"

namespace residua {

/// A plot's axes with their ranges settled, and the pixels that they span.
struct PlotFrame {
    AxisScale x, y;
    QRectF area;
    double margin = 0;            ///< right of the area, for labels that find no place within it
    double lineHeight = HUGE_VAL; ///< the room for each line of a plot with named rows
    std::vector<PlacedNote> notes = {};

    /// Type that is too tall for its row would run into the next.
    QFont rowFont(int pixels, QFont::Weight weight = QFont::Normal) const {
        return themeFont(static_cast<int>(std::clamp<double>(lineHeight - 1, 6, pixels)), weight);
    }

    QPointF pixelOf(QPointF placed) const {
        return {area.left() + x.share(placed.x()) * area.width(), area.bottom() - y.share(placed.y()) * area.height()};
    }
    double heightOf(double value) const { return pixelOf({0, y.place(value)}).y(); }
    bool shows(QPointF pixel) const { return area.adjusted(-1, -1, 1, 1).contains(pixel); }

    /// The points that have a place on the axes, in their units.
    QList<QPointF> placed(const Plot::Curve& curve) const {
        QList<QPointF> points;
        for (const QPointF point : curve.points) {
            const QPointF at(x.place(point.x()), y.place(point.y()));
            if (std::isfinite(at.x()) && std::isfinite(at.y()))
                points << at;
        }
        return points;
    }
};

} // namespace residua
