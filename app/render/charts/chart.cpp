#include "app/render/charts/chart.hpp"

#include "app/render/charts/greyscale.hpp"
#include "app/render/charts/ticks.hpp"

#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

void showScale(QCategoryAxis& axis, const AxisScale& scale, const Theme& theme) {
    QStringList labels;
    for (const Tick& tick : scale.ticks)
        labels << tick.label.toHtmlEscaped(); // Qt Charts reads markup
    if (labels != axis.categoriesLabels() || axis.min() != scale.from) {
        for (const QString& label : axis.categoriesLabels())
            axis.remove(label);
        axis.setStartValue(scale.from - (scale.to - scale.from));
        for (const Tick& tick : scale.ticks)
            axis.append(tick.label.toHtmlEscaped(), std::clamp(tick.at, scale.from, scale.to));
    }
    axis.setRange(scale.from, scale.to);
    axis.setLabelsColor(theme.muted);
    axis.setGridLinePen(QPen(theme.grid, 1));
    axis.setLinePen(QPen(theme.border, 1));
}

/// The place near `end` where a label hides the least, of the curves and of the labels that are placed already.
QRectF placeLabel(QSizeF size, QPointF end, const QRectF& area, const std::vector<QRectF>& taken,
                  const std::vector<QPointF>& inked) {
    constexpr double gap = 6;
    QRectF best;
    double leastCost = HUGE_VAL;
    for (const double across : {gap, -size.width() / 2, gap - size.width(), -gap - size.width()}) {
        for (int shift = -8; shift <= 8; ++shift) {
            QRectF box(end + QPointF(across, (shift - 1) * size.height() / 2 + shift), size);
            box.moveTo(std::max(area.left(), std::min(box.left(), area.right() - size.width())),
                       std::max(area.top(), std::min(box.top(), area.bottom() - size.height())));
            const QPointF nearest(std::clamp(end.x(), box.left(), box.right()), box.center().y());
            const double cost =
                QLineF(end, nearest).length() + (across == gap ? 0 : gap) +
                20.0 * std::ranges::count_if(inked, [&](QPointF point) { return box.contains(point); }) +
                1000.0 * std::ranges::count_if(taken, [&](const QRectF& other) {
                    return other.adjusted(-gap, -1, gap, 1).intersects(box);
                });
            if (cost < leastCost) {
                leastCost = cost;
                best = box;
            }
        }
    }
    return best;
}

QColor colourOf(const Plot::Curve& curve, const Theme& theme) {
    // Opaque, or a line would be darker where its pieces overlap.
    const QColor full = theme.series(curve.colour), ground = theme.panel;
    const float share = curve.faint ? 0.4F : 1;
    return QColor::fromRgbF(std::lerp(ground.redF(), full.redF(), share),
                            std::lerp(ground.greenF(), full.greenF(), share),
                            std::lerp(ground.blueF(), full.blueF(), share));
}

} // namespace

struct Chart::Parts {
    bool onPaper = false;
    QGraphicsScene scene;
    QChart* chart = new QChart;
    QCategoryAxis* xAxis = new QCategoryAxis;
    QCategoryAxis* yAxis = new QCategoryAxis;
    std::vector<QLineSeries*> lines;
    AxisScale x, y;
    QRectF area;
    std::vector<QRectF> labels;
    double lineHeight = HUGE_VAL; ///< the room for each line of a plot with named rows

    /// Type that is too tall for its row would run into the next.
    QFont rowFont(int pixels, QFont::Weight weight = QFont::Normal) const {
        return themeFont(static_cast<int>(std::clamp<double>(lineHeight - 1, 6, pixels)), weight);
    }

    QPointF pixelOf(QPointF placed) const {
        return {area.left() + x.share(placed.x()) * area.width(), area.bottom() - y.share(placed.y()) * area.height()};
    }

    QList<QPointF> placed(const Plot::Curve& curve) const {
        QList<QPointF> points;
        for (const QPointF point : curve.points) {
            const QPointF at(x.place(point.x()), y.place(point.y()));
            if (std::isfinite(at.x()) && std::isfinite(at.y()))
                points << at;
        }
        return points;
    }

    void fit(QSizeF size, const Plot& plot) {
        std::vector<double> xs, ys;
        for (const Plot::Curve& curve : plot.curves) {
            for (const QPointF point : curve.points) {
                xs.push_back(point.x());
                ys.push_back(point.y());
            }
            if (curve.style == Plot::Style::bars && !curve.points.empty()) // room below the bars
                ys.push_back(plot.y.logarithmic ? 0.5 : 0);
        }
        for (const Plot::Level& level : plot.levels)
            ys.push_back(level.y);
        x = fitScale(plot.x, xs, std::clamp(static_cast<int>(size.width() / 70), 3, 8));
        y = fitScale(plot.y, ys, std::clamp(static_cast<int>(size.height() / 42), 3, 8));

        constexpr double above = 12, below = 46;
        lineHeight = plot.y.names.empty() ? HUGE_VAL : (size.height() - above - below) / linesOf(plot);
        double labelWidth = 26;
        for (const Tick& tick : y.ticks)
            labelWidth = std::max(labelWidth, QFontMetricsF(yAxis->labelsFont()).horizontalAdvance(tick.label));
        for (const QString& name : plot.y.names)
            labelWidth = std::max(labelWidth, QFontMetricsF(rowFont(12)).horizontalAdvance(name));
        area = QRectF({}, size).adjusted(std::ceil(labelWidth) + (plot.y.names.empty() ? 40 : 22), above, -24, -below);
    }

    void showLines(const Plot& plot, const Theme& theme) {
        while (lines.size() < plot.curves.size()) {
            QLineSeries* line = lines.emplace_back(new QLineSeries);
            chart->addSeries(line);
            line->attachAxis(xAxis);
            line->attachAxis(yAxis);
        }
        for (QLineSeries* line : lines)
            line->clear();
        showScale(*xAxis, x, theme);
        showScale(*yAxis, y, theme);
        chart->layout()->invalidate();
        chart->layout()->activate();
        for (std::size_t k = 0; k < plot.curves.size(); ++k) {
            const Plot::Curve& curve = plot.curves[k];
            lines[k]->setPen(QPen(colourOf(curve, theme), curve.width, curve.dash, Qt::RoundCap, Qt::BevelJoin));
            if (curve.style == Plot::Style::line)
                lines[k]->replace(placed(curve));
        }
    }

    void paintMarks(QPainter& painter, const Plot::Curve& curve, const Theme& theme) const {
        const QColor colour = theme.series(curve.colour);
        const QList<QPointF> points = placed(curve);
        const double barWidth = std::clamp(area.width() / (2.5 * points.size() + 1), 2.0, 12.0);
        for (const QPointF point : points) {
            const QPointF at = pixelOf(point);
            if (!area.adjusted(-1, -1, 1, 1).contains(at))
                continue;
            if (curve.style == Plot::Style::bars) {
                painter.fillRect(QRectF(at.x() - barWidth / 2, at.y(), barWidth, area.bottom() - at.y()), colour);
            } else if (curve.style == Plot::Style::crosses) {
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
    }

    void paintBands(QPainter& painter, const Plot::Curve& curve, const Theme& theme) const {
        const QList<QPointF> points = placed(curve);
        const double height = std::min(curve.width, 0.75 * lineHeight);
        for (qsizetype k = 1; k < points.size(); k += 2) {
            const QPointF from = pixelOf(points[k - 1]);
            const double length = std::max(1.2, pixelOf(points[k]).x() - from.x());
            painter.fillRect(QRectF(from.x(), from.y() - height / 2, length, height), colourOf(curve, theme));
        }
    }

    /// Evenly along a curve's way to the right or down, and staggered so that curves which coincide show them all.
    void paintShapes(QPainter& painter, const Plot::Curve& curve, const Theme& theme) const {
        constexpr double spacing = 56;
        double due = spacing * (0.3 + std::fmod(0.41 * curve.colour, 1)), gone = 0;
        const QList<QPointF> points = placed(curve);
        for (qsizetype k = 1; k < points.size(); ++k) {
            const QLineF way(pixelOf(points[k - 1]), pixelOf(points[k]));
            const double length = std::min(way.length(), 3 * std::abs(way.dx())); // a jagged curve gets no more
            while (due < gone + length) {
                if (const QPointF at = way.pointAt((due - gone) / length); area.contains(at))
                    paintShape(painter, at, curve.colour, theme);
                due += spacing;
            }
            gone += length;
        }
    }

    /// Points a few pixels apart along all that is drawn.
    std::vector<QPointF> ink(const Plot& plot) const {
        constexpr double spacing = 4, mostSteps = 400;
        std::vector<QPointF> inked;
        const auto walk = [&](QPointF to) {
            const QLineF way(inked.back(), to);
            const int steps = static_cast<int>(std::min(way.length() / spacing, mostSteps));
            for (int step = 1; step <= steps; ++step)
                inked.push_back(way.pointAt(1.0 * step / steps));
        };
        for (const Plot::Curve& curve : plot.curves) {
            for (bool joined = false; const QPointF point : placed(curve)) {
                joined ? walk(pixelOf(point)) : inked.push_back(pixelOf(point));
                joined = curve.style == Plot::Style::line || curve.style == Plot::Style::bands;
                if (!joined) // a mark is wider than a line
                    for (const QPointF rim : {QPointF(4, 0), QPointF(-4, 0), QPointF(0, 4), QPointF(0, -4)})
                        inked.push_back(pixelOf(point) + rim);
            }
        }
        for (const Plot::Level& level : plot.levels)
            for (int step = 0; step < area.width() / (8 * spacing); ++step) // sparse, since hiding it matters less
                inked.push_back({area.left() + step * 8 * spacing, pixelOf({0, y.place(level.y)}).y()});
        return inked;
    }

    void paintLabels(QPainter& painter, const Plot& plot, const Theme& theme) {
        const std::vector<QPointF> inked = ink(plot);
        labels.clear();
        const auto write = [&](const QString& text, QPointF end, const QColor& colour, double indent = 0,
                               bool inRow = false) {
            QSizeF size = QFontMetricsF(painter.font()).size(0, text) + QSizeF(4 + indent, 0);
            size.setHeight(std::min(size.height(), lineHeight));
            const QRectF box =
                labels.emplace_back(inRow ? QRectF(end + QPointF(4, -size.height() / 2), size)
                                          : placeLabel(size, end, area.adjusted(2, -10, 12, -2), labels, inked));
            QColor wash = theme.panel;
            wash.setAlpha(200);
            painter.fillRect(box, wash);
            painter.setPen(onPaper ? printable(colour) : colour);
            painter.drawText(box.adjusted(indent, 0, 0, 0), Qt::AlignCenter | Qt::TextDontClip, text);
        };
        const auto heightOf = [&](const Plot::Level& level) { return pixelOf({0, y.place(level.y)}).y(); };
        painter.setPen(QPen(theme.muted, 1, Qt::DashLine));
        for (const Plot::Level& level : plot.levels)
            painter.drawLine(QPointF(area.left(), heightOf(level)), QPointF(area.right(), heightOf(level)));
        if (plot.reference) {
            const double across = pixelOf({x.place(*plot.reference), 0}).x();
            painter.drawLine(QPointF(across, area.top()), QPointF(across, area.bottom()));
        }
        for (const Plot::Curve& curve : plot.curves) {
            const bool isMinor = curve.faint || (curve.style == Plot::Style::line && curve.width <= 1);
            painter.setFont(isMinor ? rowFont(11) : rowFont(12, QFont::Medium));
            const auto points = curve.label.isEmpty() ? QList<QPointF>() : placed(curve);
            if (points.empty())
                continue;
            // Marks that follow a line may carry its label.
            const bool followsLine = curve.style == Plot::Style::marks && &curve != &plot.curves.front() &&
                                     (&curve - 1)->colour == curve.colour;
            const Plot::Curve& line = followsLine ? *(&curve - 1) : curve;
            const bool shaped = onPaper && needsShape(line, plot), sampled = onPaper && needsSample(line, plot);
            constexpr double sampleLength = 20;
            write(curve.label, pixelOf({points.back().x(), std::clamp(points.back().y(), y.from, y.to)}),
                  theme.series(curve.colour),
                  shaped    ? 11
                  : sampled ? sampleLength + 3
                            : 0,
                  y.downwards);
            const QPointF key(labels.back().left() + 2, labels.back().center().y());
            if (shaped)
                paintShape(painter, key + QPointF(4, 0), curve.colour, theme);
            if (sampled) {
                painter.setPen(QPen(theme.series(line.colour), 1.5, line.dash, Qt::FlatCap));
                painter.drawLine(key, key + QPointF(sampleLength, 0));
            }
        }
        painter.setFont(themeFont(11));
        for (const Plot::Level& level : plot.levels) {
            const QRectF room = clearestRoom({area.left(), heightOf(level) - 18, 70, 15}, inked);
            write(level.label, {room.left(), room.center().y()}, theme.muted);
        }
    }

    /// Slides a box along a level to the first place that is well clear of curves and labels; if need be, below it.
    QRectF clearestRoom(QRectF room, const std::vector<QPointF>& inked) const {
        const QRectF below = room.translated(0, room.height() + 6);
        for (const auto& [margin, first] : {std::pair{60, room}, {40, room}, {20, room}, {0, room}, {0, below}}) {
            for (QRectF box = first; box.right() < area.right() && box.bottom() < area.bottom(); box.translate(10, 0)) {
                const QRectF around = box.adjusted(-margin, 0, margin, 0);
                if (std::ranges::none_of(inked, [&](QPointF point) { return around.contains(point); }) &&
                    std::ranges::none_of(labels, [&](const QRectF& label) { return around.intersects(label); }))
                    return box;
            }
        }
        return room;
    }

    void paintTitles(QPainter& painter, const Plot& plot, const Theme& theme) const {
        painter.setFont(themeFont(12));
        painter.setPen(theme.muted);
        painter.drawText(QRectF(0, area.bottom() + 25, area.left() + area.right(), 18), Qt::AlignCenter, plot.x.title);
        painter.setFont(rowFont(12));
        for (qsizetype row = 0; row < plot.y.names.size(); ++row)
            painter.drawText(QRectF(0, pixelOf({0, y.place(row)}).y() - 9, area.left() - 8, 18),
                             Qt::AlignRight | Qt::AlignVCenter, plot.y.names[row]);
        painter.setFont(themeFont(12));
        painter.translate(8, area.bottom() + area.top());
        painter.rotate(-90);
        painter.drawText(QRectF(0, 0, area.bottom() + area.top(), 18), Qt::AlignCenter, plot.y.title);
    }
};

Chart::Chart(Medium medium) : parts_(std::make_unique<Parts>()) {
    parts_->onPaper = medium == Medium::paper;
    QChart& chart = *parts_->chart;
    parts_->scene.addItem(&chart);
    parts_->scene.setItemIndexMethod(QGraphicsScene::NoIndex);
    chart.legend()->hide();
    chart.setBackgroundVisible(false);
    chart.setMargins({});
    chart.layout()->setContentsMargins(0, 0, 0, 0);
    chart.addAxis(parts_->xAxis, Qt::AlignBottom);
    chart.addAxis(parts_->yAxis, Qt::AlignLeft);
    for (QCategoryAxis* axis : {parts_->xAxis, parts_->yAxis}) {
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setLabelsFont(themeFont(12));
        axis->setTruncateLabels(false);
    }
}

Chart::~Chart() = default;

void Chart::paint(QPainter& painter, QSizeF size, const Plot& plot, const Theme& theme) {
    Parts& parts = *parts_;
    const QRectF whole({}, size);
    parts.fit(size, plot);
    parts.chart->setGeometry(whole);
    parts.chart->setPlotArea(parts.area);
    parts.showLines(plot, theme);

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(whole, theme.panel);
    parts.scene.render(&painter, whole, whole);
    for (const Plot::Curve& curve : plot.curves) {
        if (curve.style == Plot::Style::bands)
            parts.paintBands(painter, curve, theme);
        else if (curve.style != Plot::Style::line)
            parts.paintMarks(painter, curve, theme);
        if (parts.onPaper && needsShape(curve, plot))
            parts.paintShapes(painter, curve, theme);
    }
    if (plot.cursor)
        paintCursor(painter, *plot.cursor, theme);
    parts.paintLabels(painter, plot, theme);
    parts.paintTitles(painter, plot, theme);
    painter.restore();
}

void Chart::paintCursor(QPainter& painter, double x, const Theme& theme) const {
    const double at = pixelOf(x), top = plotArea().top();
    painter.setPen(QPen(theme.muted, 1));
    painter.setBrush(theme.muted);
    painter.drawLine(QPointF(at, top), QPointF(at, plotArea().bottom()));
    painter.drawPolygon(QPolygonF({{at - 4, top - 6}, {at + 4, top - 6}, {at, top}}));
}

QRectF Chart::plotArea() const {
    return parts_->area;
}

std::span<const QRectF> Chart::labelBoxes() const {
    return parts_->labels;
}

double Chart::pixelOf(double x) const {
    const AxisScale& scale = parts_->x;
    return parts_->pixelOf({std::clamp(scale.place(x), scale.from, scale.to), 0}).x();
}

double Chart::valueAt(double pixel) const {
    const AxisScale& scale = parts_->x;
    const double share = std::min((pixel - parts_->area.left()) / parts_->area.width(), 1.0);
    const double placed = scale.from + share * (scale.to - scale.from);
    return scale.logarithmic ? std::pow(10, placed) : placed;
}

std::vector<QPointF> thinned(std::span<const double> values, bool logarithmicX) {
    constexpr double stretches = 400;
    const double growth = std::pow(static_cast<double>(values.size()), 1 / stretches) - 1;
    std::vector<QPointF> points;
    const auto keep = [&](std::size_t k) {
        if (points.empty() || points.back().x() < k)
            points.emplace_back(k, values[k]);
    };
    for (std::size_t begin = 0; begin < values.size();) {
        const double length = logarithmicX ? begin * growth : values.size() / stretches;
        const std::size_t end =
            std::min(values.size(), begin + (begin == 0 ? 1 : static_cast<std::size_t>(length) + 1));
        const auto [least, most] = std::minmax_element(values.begin() + begin, values.begin() + end);
        keep(std::min(least, most) - values.begin());
        keep(std::max(least, most) - values.begin());
        begin = end;
    }
    if (!values.empty())
        keep(values.size() - 1);
    return points;
}

} // namespace residua
