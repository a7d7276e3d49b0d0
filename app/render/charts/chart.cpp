#include "app/render/charts/chart.hpp"

#include "app/render/charts/markers.hpp"
#include "app/render/charts/plot_labels.hpp"
#include "app/render/charts/words.hpp"

#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <ranges>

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

void cutCurves(Plot& plot) {
    const auto isAbove = [&](QPointF point) { return !(point.y() <= *plot.y.to); };
    for (Plot::Curve& curve : plot.curves) {
        std::vector<QPointF>& points = curve.points;
        while (points.size() > 1 && isAbove(points.back()) && isAbove(points[points.size() - 2]))
            points.pop_back();
        for (QPointF& point : points)
            point.setY(std::clamp(point.y(), *plot.y.from / 1e6, *plot.y.to * 1e6));
    }
}

} // namespace

struct Chart::Parts : PlotFrame {
    Medium medium = Medium::screen;
    QGraphicsScene scene;
    QChart* chart = new QChart;
    QCategoryAxis* xAxis = new QCategoryAxis;
    QCategoryAxis* yAxis = new QCategoryAxis;
    std::vector<QLineSeries*> lines;
    std::vector<QRectF> labelBoxes;
    bool usedLegend = false;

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
        x = fitScale(plot.x, xs, std::clamp(static_cast<int>((size.width() - margin) / 70), margin > 0 ? 2 : 3, 8));
        y = fitScale(plot.y, ys, std::clamp(static_cast<int>(size.height() / 42), 3, 8));

        const double above = 12, below = plot.x.title.isEmpty() ? 28 : 46;
        lineHeight = plot.y.names.empty() ? HUGE_VAL : (size.height() - above - below) / linesOf(plot);
        double labelWidth = 26;
        for (const Tick& tick : y.ticks)
            labelWidth = std::max(labelWidth, QFontMetricsF(yAxis->labelsFont()).horizontalAdvance(tick.label));
        for (const QString& name : plot.y.names)
            labelWidth = std::max(labelWidth, QFontMetricsF(rowFont(12)).horizontalAdvance(name));
        area = QRectF({}, size).adjusted(std::ceil(labelWidth) + (plot.y.names.empty() ? 40 : 22), above, -24 - margin,
                                         -below);
    }

    /// One that lies off the axes stands at their edge.
    void placeNotes(QSizeF size, const Plot& plot) {
        const auto pixelAt = [&](QPointF value) {
            return pixelOf({std::fmin(std::fmax(x.place(value.x()), x.from), x.to),
                            std::fmin(std::fmax(y.place(value.y()), y.from), y.to)});
        };
        notes.clear();
        for (const Note& note : plot.notes)
            notes.push_back(note.inShares ? PlacedNote(note, {{}, size}) : PlacedNote(note, area, pixelAt));
    }

    /// The words of a plot, and the legend that goes below it, if any.
    struct Words {
        std::unique_ptr<PlotLabels> labels;
        Legend foot = {};
        QRectF footBox = {};
    };

    /// Fits the axes, and places the labels or else a legend.
    Words arrange(QSizeF size, const Plot& plot, bool atEnds) {
        using enum Plot::Naming;
        fit(size, plot);
        placeNotes(size, plot);
        Words words{std::make_unique<PlotLabels>(plot, *this, medium, atEnds)};
        Legend legend;
        if (medium == Medium::paper && plot.naming != none) {
            legend.add(plot,
                       atEnds                  ? Legend::Content::undrawn
                       : plot.naming == shared ? Legend::Content::failures
                                               : Legend::Content::all,
                       [&](const Plot::Curve& curve) { return words.labels->isDrawn(curve); });
            if (plot.naming != shared)
                legend.addCompanions(plot);
        }
        if (!legend.isEmpty() && (plot.naming == below || !words.labels->placeLegend(legend, plot.naming))) {
            const QSizeF room = legend.layOut(size.width() - 16);
            const double height = std::min(room.height() + 4, 0.65 * size.height());
            fit(size - QSizeF(0, height), plot);
            placeNotes(size, plot);
            const double left = std::min(area.center().x() - room.width() / 2, size.width() - 8 - room.width());
            words = {std::make_unique<PlotLabels>(plot, *this, medium, atEnds), legend,
                     QRectF({std::max(8.0, left), size.height() - height}, room)};
        }
        words.labels->placeLevels();
        usedLegend = !atEnds;
        return words;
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
        for (QCategoryAxis* axis : {xAxis, yAxis})
            axis->setGridLineVisible(plot.hasGrid);
        chart->layout()->invalidate();
        chart->layout()->activate();
        for (std::size_t k = 0; k < plot.curves.size(); ++k) {
            const Plot::Curve& curve = plot.curves[k];
            lines[k]->setPen(QPen(lineColourOf(curve, theme), curve.width, curve.dash, Qt::RoundCap, Qt::BevelJoin));
            if (curve.style == Plot::Style::line)
                lines[k]->replace(placed(curve));
        }
    }

    void paintMarks(QPainter& painter, const Plot::Curve& curve, const Theme& theme) const {
        const QList<QPointF> points = placed(curve);
        const double barWidth = std::clamp(area.width() / (2.5 * points.size() + 1), 2.0, 12.0);
        for (const QPointF point : points) {
            const QPointF at = pixelOf(point);
            if (!shows(at))
                continue;
            if (curve.style == Plot::Style::bars)
                painter.fillRect(QRectF(at.x() - barWidth / 2, at.y(), barWidth, area.bottom() - at.y()),
                                 inkOf(curve, theme));
            else
                paintMark(painter, at, curve, theme);
        }
    }

    void paintBands(QPainter& painter, const Plot::Curve& curve, const Theme& theme) const {
        const QList<QPointF> points = placed(curve);
        const double height = std::min(curve.width, 0.75 * lineHeight);
        for (qsizetype k = 1; k < points.size(); k += 2) {
            const QPointF from = pixelOf(points[k - 1]);
            const double length = std::max(1.2, pixelOf(points[k]).x() - from.x());
            painter.fillRect(QRectF(from.x(), from.y() - height / 2, length, height), lineColourOf(curve, theme));
        }
    }

    /// On the curve's own points, about evenly along its way to the right or down, and staggered so that curves which
    /// coincide show them all.
    void paintMarkers(QPainter& painter, const Plot::Curve& curve, const Theme& theme) const {
        constexpr double spacing = 48;
        double due = spacing * (0.2 + std::fmod(0.382 * static_cast<int>(curve.marker), 1));
        std::optional<QPointF> last;
        bool isMarked = false;
        for (const QPointF point : placed(curve)) {
            const QPointF at = pixelOf(point);
            if (!shows(at))
                continue;
            const QLineF way(last.value_or(at), at);
            due -= std::min(way.length(), 6 * std::abs(way.dx())); // a jagged curve gets no more
            last = at;
            if (due <= 0 || curve.marksEveryPoint) {
                paintMarker(painter, at, curve, theme);
                due = std::max(due + spacing, spacing / 2);
                isMarked = true;
            }
        }
        if (last && !isMarked)
            paintMarker(painter, *last, curve, theme);
    }

    void paintGuides(QPainter& painter, const Plot& plot, const Theme& theme) const {
        painter.setPen(QPen(theme.muted, 1, Qt::DashLine));
        for (const Plot::Level& level : plot.levels)
            if (const QPointF left(area.left(), heightOf(level.y)); shows(left))
                painter.drawLine(left, QPointF(area.right(), left.y()));
        if (const QPointF top(pixelOf({x.place(plot.reference.value_or(NAN)), 0}).x(), area.top());
            plot.reference && shows(top))
            painter.drawLine(top, QPointF(top.x(), area.bottom()));
        painter.setPen(QPen(theme.border, 1));
        painter.setBrush(Qt::NoBrush);
        if (plot.framed)
            painter.drawRect(area);
    }

    void paintTitles(QPainter& painter, const Plot& plot, const Theme& theme) const {
        painter.setFont(themeFont(12));
        painter.setPen(theme.muted);
        paintWords(painter, QRectF(0, area.bottom() + 25, area.left() + area.right(), 18), Qt::AlignCenter,
                   plot.x.title);
        painter.setFont(rowFont(12));
        for (qsizetype row = 0; row < plot.y.names.size(); ++row)
            painter.drawText(QRectF(0, pixelOf({0, y.place(row)}).y() - 9, area.left() - 8, 18),
                             Qt::AlignRight | Qt::AlignVCenter, plot.y.names[row]);
        painter.setFont(themeFont(12));
        painter.translate(8, area.bottom() + area.top());
        painter.rotate(-90);
        paintWords(painter, QRectF(0, 0, area.bottom() + area.top(), 18), Qt::AlignCenter, plot.y.title);
    }
};

Chart::Chart(Medium medium) : parts_(std::make_unique<Parts>()) {
    parts_->medium = medium;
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

void Chart::paint(QPainter& painter, QSizeF size, const Plot& given, const Theme& colours) {
    Parts& parts = *parts_;
    Plot plot = given;
    if (plot.cutsCurves)
        cutCurves(plot);
    assignMarkers(std::array{&plot}, parts.medium);
    Theme theme = colours;
    if (plot.framed)
        theme.border = theme.muted = theme.text;

    parts.margin = 0;
    Parts::Words words = parts.arrange(size, plot, plot.naming <= Plot::Naming::ends);
    if (plot.naming <= Plot::Naming::ends && parts.medium == Medium::paper && !words.labels->areClear()) {
        const bool staysAtEnds = plot.naming == Plot::Naming::ends;
        parts.margin = staysAtEnds ? words.labels->marginWanted(0.4 * size.width()) : 0;
        words = parts.arrange(size, plot, staysAtEnds);
    }
    parts.labelBoxes = words.labels->boxes();
    const QRectF whole({}, size);
    parts.chart->setGeometry(whole);
    parts.chart->setPlotArea(parts.area);
    parts.showLines(plot, theme);

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(whole, theme.panel);
    parts.scene.render(&painter, whole, whole);
    parts.paintGuides(painter, plot, theme);
    for (const Plot::Curve& curve : plot.curves) {
        if (curve.style == Plot::Style::bands)
            parts.paintBands(painter, curve, theme);
        else if (curve.style != Plot::Style::line)
            parts.paintMarks(painter, curve, theme);
    }
    for (const Plot::Curve& curve : plot.curves)
        if (curve.marker >= Plot::Marker::square)
            parts.paintMarkers(painter, curve, theme);
    if (plot.cursor)
        paintCursor(painter, *plot.cursor, theme);
    words.labels->paint(painter, theme);
    words.foot.paint(painter, words.footBox.topLeft(), theme);
    for (const PlacedNote& note : parts.notes)
        note.paint(painter, theme);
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
    return parts_->labelBoxes;
}

bool Chart::usedLegend() const {
    return parts_->usedLegend;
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
        auto known =
            std::views::iota(begin, end) | std::views::filter([&](std::size_t k) { return !std::isnan(values[k]); });
        if (!known.empty()) {
            const auto [least, most] = std::ranges::minmax(known, {}, [&](std::size_t k) { return values[k]; });
            keep(std::min(least, most));
            keep(std::max(least, most));
        }
        begin = end;
    }
    if (!values.empty())
        keep(values.size() - 1);
    return points;
}

} // namespace residua
