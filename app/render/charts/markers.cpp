#include "app/render/charts/markers.hpp"

#include <QPainter>

#include <algorithm>
#include <array>

namespace residua {
namespace {

struct MarkerShape {
    int corners;
    double turn, radius, waist = 0;
    bool isOpen = false;
};

/// In the order of Plot::Marker, from the square on.
constexpr std::array<MarkerShape, 12> markerShapes{{{4, 0.125, 4.2},
                                                    {3, 0.75, 4.8},
                                                    {4, 0, 4.6},
                                                    {3, 0.25, 4.8},
                                                    {5, 0.75, 5.4, 2.3},
                                                    {4, 0.125, 5.6, 1.7},
                                                    {4, 0, 5.6, 1.7},
                                                    {24, 0, 3.4},
                                                    {4, 0.125, 4.2, 0, true},
                                                    {3, 0.75, 4.8, 0, true},
                                                    {4, 0, 4.4, 0, true},
                                                    {3, 0.25, 4.8, 0, true}}};

Plot::Marker markerNumbered(std::size_t shape) {
    return static_cast<Plot::Marker>(static_cast<std::size_t>(Plot::Marker::square) + shape % markerShapes.size());
}

bool isSameSeries(const Plot::Curve& one, const Plot::Curve& other) {
    return one.key == other.key && (!one.key.isEmpty() || (one.colour == other.colour && one.dash == other.dash));
}

bool needsMarker(const Plot::Curve& curve, std::span<Plot::Curve* const> series) {
    constexpr std::size_t mostDashes = 3; // that the eye tells apart at a glance
    return (!curve.key.isEmpty() && series.size() > mostDashes) ||
           std::ranges::any_of(series, [&](const auto* other) { return other != &curve && other->dash == curve.dash; });
}

} // namespace

bool isMainCurve(const Plot::Curve& curve) {
    constexpr double thinnest = 1.2;
    return curve.style == Plot::Style::line && curve.width > thinnest && !curve.faint;
}

void assignMarkers(std::span<Plot* const> plots, Chart::Medium medium) {
    std::vector<Plot::Curve*> series;
    std::vector<std::pair<Plot::Curve*, const Plot::Curve*>> followers;
    bool marksPoints = false;
    for (Plot* plot : plots) {
        for (Plot::Curve& curve : plot->curves) {
            const bool isCompanion = !curve.kind.isEmpty();
            if ((!isMainCurve(curve) && !isCompanion) || curve.points.empty())
                continue;
            const auto first =
                std::ranges::find_if(series, [&](const auto* each) { return isSameSeries(*each, curve); });
            if (first != series.end())
                followers.emplace_back(&curve, *first);
            else if (!isCompanion)
                series.push_back(&curve);
            marksPoints = marksPoints || (curve.marksEveryPoint && !isCompanion);
        }
    }
    for (Plot::Curve* curve : series) {
        if (curve->marker != Plot::Marker::automatic)
            continue;
        std::size_t shape = curve->colour % Theme::seriesCount; // so that a method keeps its shape where it can
        for (std::size_t tried = 0; tried < markerShapes.size(); ++tried, ++shape)
            if (std::ranges::count(series, markerNumbered(shape), &Plot::Curve::marker) == 0)
                break;
        const bool isMarked = marksPoints || (medium == Chart::Medium::paper && needsMarker(*curve, series));
        curve->marker = isMarked ? markerNumbered(shape) : Plot::Marker::none;
    }
    for (const auto& [curve, first] : followers) {
        const bool needsDots =
            !curve->kind.isEmpty() && first->marker == Plot::Marker::none && medium == Chart::Medium::paper;
        if (curve->marker == Plot::Marker::automatic)
            curve->marker = needsDots ? Plot::Marker::circle : first->marker;
    }
}

QColor inkOf(const Plot::Curve& curve, const Theme& theme) {
    return curve.ink.value_or(theme.series(curve.colour));
}

QColor lineColourOf(const Plot::Curve& curve, const Theme& theme) {
    // Opaque, or a line would be darker where its pieces overlap.
    const QColor full = inkOf(curve, theme), ground = theme.panel;
    const float share = curve.faint ? 0.4F : 1;
    return QColor::fromRgbF(std::lerp(ground.redF(), full.redF(), share),
                            std::lerp(ground.greenF(), full.greenF(), share),
                            std::lerp(ground.blueF(), full.blueF(), share));
}

QColor printable(QColor colour) {
    constexpr int lightest = 105;
    return colour.darker(std::max(100, 100 * qGray(colour.rgb()) / lightest));
}

void paintMarker(QPainter& painter, QPointF at, const Plot::Curve& curve, const Theme& theme) {
    if (curve.marker < Plot::Marker::square)
        return;
    const MarkerShape& shape = markerShapes.at(static_cast<int>(curve.marker) - static_cast<int>(Plot::Marker::square));
    const double scale = curve.kind.isEmpty() ? 1 : 0.6;
    QPolygonF outline;
    for (int k = 0; k < 2 * shape.corners; ++k)
        if (const double radius = k % 2 == 0 ? shape.radius : shape.waist; radius > 0)
            outline << at + QLineF::fromPolar(scale * radius, -360 * (shape.turn + 0.5 * k / shape.corners)).p2();
    // A pale colour prints as a pale grey, which needs an edge.
    const QColor ink = inkOf(curve, theme), edge = theme.dark ? ink : printable(ink);
    painter.setPen(QPen(edge, shape.isOpen ? 1.2 : 0.6, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    painter.setBrush(shape.isOpen ? theme.panel : ink);
    painter.drawPolygon(outline);
}

void paintMark(QPainter& painter, QPointF at, const Plot::Curve& curve, const Theme& theme) {
    const QColor colour = inkOf(curve, theme);
    if (curve.style == Plot::Style::crosses) {
        painter.setPen(QPen(colour, 1.5));
        painter.drawLine(at - QPointF(3, 3), at + QPointF(3, 3));
        painter.drawLine(at - QPointF(3, -3), at + QPointF(3, -3));
    } else if (curve.width > 6) { // a mark that is wider than a ring is a full dot
        painter.setPen(QPen(theme.panel, 1));
        painter.setBrush(colour);
        painter.drawEllipse(at, curve.width / 2, curve.width / 2);
    } else {
        painter.setPen(QPen(colour, 1.5));
        painter.setBrush(theme.panel);
        painter.drawEllipse(at, 3, 3);
    }
}

void paintSample(QPainter& painter, QPointF left, const Plot::Curve& curve, const Theme& theme) {
    const QPointF middle = left + QPointF(sampleWidth / 2, 0);
    if (curve.style != Plot::Style::line) {
        paintMark(painter, middle, curve, theme);
        return;
    }
    painter.setPen(QPen(lineColourOf(curve, theme), std::min(curve.width, 1.5), curve.dash, Qt::FlatCap));
    painter.drawLine(left, left + QPointF(sampleWidth, 0));
    paintMarker(painter, middle, curve, theme);
}

} // namespace residua
