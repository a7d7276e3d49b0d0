#include "app/render/charts/greyscale.hpp"

#include <QPainter>

#include <algorithm>
#include <array>

namespace residua {

namespace {

bool isMain(const Plot::Curve& curve) {
    constexpr double thinnest = 1.2; // a thinner one accompanies another
    return curve.style == Plot::Style::line && curve.width > thinnest && !curve.faint;
}

} // namespace

bool needsShape(const Plot::Curve& curve, const Plot& plot) {
    return isMain(curve) && std::ranges::any_of(plot.curves, [&](const Plot::Curve& other) {
               return isMain(other) && other.dash == curve.dash && other.colour != curve.colour;
           });
}

bool needsSample(const Plot::Curve& curve, const Plot& plot) {
    return isMain(curve) && !needsShape(curve, plot) && std::ranges::any_of(plot.curves, [&](const Plot::Curve& other) {
               return isMain(other) && other.dash != curve.dash;
           });
}

void paintShape(QPainter& painter, QPointF at, int series, const Theme& theme) {
    struct Star {
        int corners;
        double turn, radius, waist;
    };
    constexpr std::array<Star, Theme::seriesCount> stars{{{4, 0.125, 4.2, 0},
                                                          {3, 0.75, 4.8, 0},
                                                          {4, 0, 4.6, 0},
                                                          {3, 0.25, 4.8, 0},
                                                          {5, 0.75, 5.2, 2.3},
                                                          {4, 0.125, 5.4, 1.9},
                                                          {4, 0, 5.4, 1.9}}};
    const Star& star = stars[series % Theme::seriesCount];
    QPolygonF outline;
    for (int k = 0; k < 2 * star.corners; ++k)
        if (const double radius = k % 2 == 0 ? star.radius : star.waist; radius > 0)
            outline << at + QLineF::fromPolar(radius, -360 * (star.turn + 0.5 * k / star.corners)).p2();
    painter.setPen(QPen(theme.panel, 0.6));
    painter.setBrush(theme.series(series));
    painter.drawPolygon(outline);
}

QColor printable(QColor colour) {
    constexpr int lightest = 105;
    return colour.darker(std::max(100, 100 * qGray(colour.rgb()) / lightest));
}

} // namespace residua
