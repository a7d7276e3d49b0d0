#include "app/render/charts/plot_labels.hpp"

#include "app/render/charts/markers.hpp"
#include "app/render/charts/words.hpp"

#include <QPainter>

#include <algorithm>
#include <ranges>

namespace residua {
namespace {

constexpr double inkSpacing = 4, labelGap = 6, legendPadding = 4;
/// How far the labels in the margin may reach above and below the axes.
constexpr double overhang = 8;

QPointF nearestIn(const QRectF& box, QPointF point) {
    return {std::clamp(point.x(), box.left(), box.right()), std::clamp(point.y(), box.top(), box.bottom())};
}

double distanceTo(const QRectF& box, QPointF point) {
    const QPointF way = nearestIn(box, point) - point;
    return std::sqrt(QPointF::dotProduct(way, way));
}

} // namespace

PlotLabels::PlotLabels(const Plot& plot, const PlotFrame& frame, Chart::Medium medium, bool labelsKeyed)
    : plot_(plot), frame_(frame), onPaper_(medium == Chart::Medium::paper) {
    for (const Plot::Curve& curve : plot.curves)
        trace(curve);
    for (const Plot::Level& level : plot.levels)
        for (int step = 0; step < frame.area.width() / (8 * inkSpacing); ++step) // sparse: hiding it matters less
            inked_.push_back({{frame.area.left() + step * 8 * inkSpacing, frame.heightOf(level.y)}, nullptr});

    for (const Plot::Curve& curve : plot.curves) {
        // A kind is named once: on paper by the legend.
        const bool isNamed =
            !curve.kind.isEmpty() && (onPaper_ || std::ranges::count(labels_, curve.kind, &Label::text) > 0);
        if (curve.label.isEmpty() || isNamed || (!labelsKeyed && !curve.key.isEmpty()))
            continue;
        const Plot::Curve& line = sampledCurve(curve, plot);
        const std::optional<QPointF> end = endOf(curve.key.isEmpty() || isDrawn(curve) ? curve : line);
        if (!end)
            continue;
        const bool isMinor = curve.faint || (curve.style == Plot::Style::line && curve.width <= 1);
        Label label{
            labelTextOf(curve), isMinor ? frame.rowFont(11) : frame.rowFont(12, QFont::Medium), {}, &curve, *end};
        label.hasSample =
            onPaper_ && isMainCurve(line) &&
            (line.marker >= Plot::Marker::square || std::ranges::any_of(plot.curves, [&](const auto& other) {
                 return isMainCurve(other) && other.dash != line.dash && !other.points.empty();
             }));
        if (frame.y.downwards)
            label.box = {*end + QPointF(4, -sizeOf(label).height() / 2), sizeOf(label)};
        else
            place(label);
        if (frame.margin > 0 && belongsInMargin(label) && sizeOf(forMargin(label)).width() <= frame.margin)
            label = forMargin(label);
        labels_.push_back(std::move(label));
    }
    stackInMargin();
}

/// Notes points a few pixels apart along what shows of the curve.
void PlotLabels::trace(const Plot::Curve& curve) {
    constexpr double mostSteps = 2000;
    const auto note = [&](QPointF at) {
        if (frame_.area.adjusted(-5, -5, 5, 5).contains(at))
            inked_.push_back({at, &curve});
    };
    const bool isJoined = curve.style == Plot::Style::line || curve.style == Plot::Style::bands;
    std::optional<QPointF> last;
    for (const QPointF point : frame_.placed(curve)) {
        if (last && isJoined) {
            const QLineF way(*last, frame_.pixelOf(point));
            const int steps = static_cast<int>(std::min(way.length() / inkSpacing, mostSteps));
            for (int step = 1; step <= steps; ++step)
                note(*(last = way.pointAt(1.0 * step / steps)));
            continue;
        }
        note(*(last = frame_.pixelOf(point)));
        if (!isJoined) // a mark is wider than a line
            for (const QPointF rim : {QPointF(4, 0), QPointF(-4, 0), QPointF(0, 4), QPointF(0, -4)})
                note(*last + rim);
    }
}

bool PlotLabels::isDrawn(const Plot::Curve& curve) const {
    return std::ranges::find(inked_, &curve, &Ink::curve) != inked_.end();
}

/// Its last point, or where it last leaves the plot.
std::optional<QPointF> PlotLabels::endOf(const Plot::Curve& curve) const {
    const QList<QPointF> points = frame_.placed(curve);
    if (points.empty())
        return std::nullopt;
    const QPointF last = frame_.pixelOf(points.back());
    if (frame_.shows(last))
        return last;
    for (const Ink& ink : inked_ | std::views::reverse)
        if (ink.curve == &curve)
            return nearestIn(frame_.area, ink.at);
    return curve.key.isEmpty() ? std::optional(nearestIn(frame_.area, last)) : std::nullopt;
}

QSizeF PlotLabels::sizeOf(const Label& label) const {
    const QSizeF words = sizeOfWords(label.font, label.text);
    return {words.width() + 4 + (label.hasSample ? sampleWidth + 3 : 0), std::min(words.height(), frame_.lineHeight)};
}

/// The labels and the notes that it overlaps.
std::ptrdiff_t PlotLabels::countWordsUnder(const QRectF& box) const {
    const auto overlaps = [&](const QRectF& other) { return other.intersects(box); };
    return std::ranges::count_if(labels_, overlaps, &Label::box) +
           std::ranges::count_if(frame_.notes, overlaps, &PlacedNote::box);
}

bool PlotLabels::belongsInMargin(const Label& label) const {
    return label.curve != nullptr && (!label.isClear || label.end.x() > frame_.area.right() - 1);
}

/// As it stands in the margin, with its remark below its name, and as yet with no place.
PlotLabels::Label PlotLabels::forMargin(Label label) {
    if (!label.curve->remark.isEmpty())
        label.text[label.curve->label.size()] = '\n';
    label.box = {};
    label.isClear = false;
    label.isInMargin = true;
    return label;
}

double PlotLabels::marginWanted(double most) const {
    QSizeF needed(0, 0);
    for (const Label& label : labels_) {
        const QSizeF size = belongsInMargin(label) ? sizeOf(forMargin(label)) : QSizeF(0, 0);
        needed = {std::max(needed.width(), size.width()), needed.height() + size.height()};
    }
    return needed.width() <= most && needed.height() <= frame_.area.height() + 2 * overhang ? needed.width() : 0;
}

/// In the order of their ends. Pushed apart downwards or upwards they would not overlap, and so neither do they midway.
void PlotLabels::stackInMargin() {
    std::vector<Label*> stack;
    for (Label& label : labels_)
        if (label.isInMargin)
            stack.push_back(&label);
    std::ranges::stable_sort(stack, {}, [](const Label* label) { return label->end.y(); });
    double height = 0;
    std::vector<double> shifts; // that would take each from a packed stack to its end
    for (Label* label : stack) {
        label->box = {{frame_.area.right() + 3 * labelGap, height}, sizeOf(*label)};
        height = label->box.bottom();
        shifts.push_back(label->end.y() - label->box.center().y());
    }
    for (std::size_t k = 0; k < stack.size(); ++k) {
        const double midway =
            (std::ranges::max(std::span(shifts).first(k + 1)) + std::ranges::min(std::span(shifts).subspan(k))) / 2;
        stack[k]->box.translate(
            0, std::max(std::min(midway, frame_.area.bottom() + overhang - height), frame_.area.top() - overhang));
    }
}

/// Finds the place near its end where a label hides the least, and is least likely to be taken for another curve's.
void PlotLabels::place(Label& label) const {
    constexpr double farthest = 24, margin = 4;
    const QSizeF size = sizeOf(label);
    const QRectF area = frame_.area.adjusted(2, plot_.framed ? 2 : -10, plot_.framed ? -2 : 12, -2);
    const QSizeF reach(size.width() + 2 * farthest, 6 * size.height() + farthest);
    const QRectF around(label.end - QPointF(reach.width(), reach.height()), 2 * reach);
    std::vector<Ink> near;
    std::ranges::copy_if(inked_, std::back_inserter(near), [&](const Ink& ink) { return around.contains(ink.at); });
    const QString& key = label.curve->key;
    const bool mustBeClear = !key.isEmpty() && isMainCurve(sampledCurve(*label.curve, plot_));
    std::vector<QPointF> rivals;
    for (const Ink& ink : near)
        if (mustBeClear && ink.curve != nullptr && !ink.curve->key.isEmpty() && ink.curve->key != key &&
            !ink.curve->faint)
            rivals.push_back(ink.at);

    double leastCost = HUGE_VAL;
    for (const double across : {labelGap, -size.width() / 2, labelGap - size.width(), -labelGap - size.width()}) {
        for (int shift = -8; shift <= 8; ++shift) {
            QRectF box(label.end + QPointF(across, (shift - 1) * size.height() / 2 + shift), size);
            box.moveTo(std::max(area.left(), std::min(box.left(), area.right() - size.width())),
                       std::max(area.top(), std::min(box.top(), area.bottom() - size.height())));
            const double own = distanceTo(box, label.end);
            const bool isDoubtful = mustBeClear && (own > farthest || std::ranges::any_of(rivals, [&](QPointF rival) {
                                                        return distanceTo(box, rival) < own + margin;
                                                    }));
            const auto overlaps = countWordsUnder(box.adjusted(-labelGap, -1, labelGap, 1));
            const double cost =
                QLineF(label.end, {nearestIn(box, label.end).x(), box.center().y()}).length() +
                (across == labelGap ? 0 : labelGap) + (isDoubtful ? 100 : 0) + 1000.0 * overlaps +
                20.0 * std::ranges::count_if(near, [&](const Ink& ink) { return box.contains(ink.at); });
            if (cost < leastCost) {
                leastCost = cost;
                label.box = box;
                label.isClear = key.isEmpty() || (!isDoubtful && overlaps == 0 && size.width() <= area.width());
            }
        }
    }
}

bool PlotLabels::areClear() const {
    return std::ranges::all_of(labels_, &Label::isClear);
}

bool PlotLabels::isFree(const QRectF& box, bool ofLevelsToo) const {
    return !box.intersects(legendBox_) && countWordsUnder(box) == 0 &&
           std::ranges::none_of(
               inked_, [&](const Ink& ink) { return (ofLevelsToo || ink.curve != nullptr) && box.contains(ink.at); });
}

bool PlotLabels::placeLegend(Legend legend, Plot::Naming corner) {
    using enum Plot::Naming;
    constexpr double inset = 4, step = 6;
    const QRectF area = frame_.area.adjusted(inset, inset, -inset, -inset);
    const QSizeF padding(2 * legendPadding, legendPadding);
    const bool isChosen = corner >= topLeft && corner <= bottomRight;
    QSizeF size = legend.layOut(area.width() - padding.width(), 1) + padding;
    for (std::size_t columns = 2; isChosen && size.height() > area.height() && columns < 5; ++columns)
        size = legend.layOut(area.width() - padding.width(), columns) + padding;
    const double slack = area.height() - size.height();
    // From each corner towards the middle, since a level may lie in the way.
    for (int moves = 0; moves == 0 || moves * step < slack / 2; ++moves) {
        for (const Plot::Naming each : {topRight, bottomLeft, topLeft, bottomRight}) {
            const QRectF box({each == topLeft || each == bottomLeft ? area.left() : area.right() - size.width(),
                              area.top() + (each == topLeft || each == topRight ? moves * step : slack - moves * step)},
                             size);
            const auto crosses = [&](const Plot::Level& level) {
                return frame_.heightOf(level.y) > box.top() - 2 && frame_.heightOf(level.y) < box.bottom() + 2;
            };
            if (isChosen ? each == corner
                         : slack >= 0 && isFree(box.adjusted(-inset, -inset, inset, inset), false) &&
                               std::ranges::none_of(plot_.levels, crosses)) {
                legend_ = std::move(legend);
                legendBox_ = box;
                return true;
            }
        }
    }
    return false;
}

/// Slides a box along a level to the first place that is well clear of curves and labels; if need be, below it.
QRectF PlotLabels::clearestRoom(QRectF room) const {
    const QRectF below = room.translated(0, room.height() + 6), &area = frame_.area;
    for (const auto& [margin, first] : {std::pair{60, room}, {40, room}, {20, room}, {0, room}, {0, below}})
        for (QRectF box = first; box.right() < area.right() && box.bottom() < area.bottom(); box.translate(10, 0))
            if (isFree(box.adjusted(-margin, 0, margin, 0)))
                return box;
    return room;
}

void PlotLabels::placeLevels() {
    for (const Plot::Level& level : plot_.levels) {
        if (level.label.isEmpty() || !frame_.shows({frame_.area.left(), frame_.heightOf(level.y)}))
            continue;
        Label label{level.label, themeFont(11), {}};
        const QSizeF size = sizeOf(label);
        label.box = clearestRoom({{frame_.area.left() + labelGap, frame_.heightOf(level.y) - size.height() - 2}, size});
        labels_.push_back(std::move(label));
    }
}

void PlotLabels::paint(QPainter& painter, const Theme& theme) const {
    QColor wash = theme.panel;
    wash.setAlpha(200);
    for (const Label& label : labels_) {
        const QColor ink = label.curve != nullptr ? inkOf(*label.curve, theme) : theme.muted;
        if (!label.isClear && distanceTo(label.box, label.end) > labelGap) { // a leader says whose it is
            painter.setPen(QPen(ink, 0.7));
            painter.drawLine(label.end, label.isInMargin ? QPointF(label.box.left(), label.box.center().y())
                                                         : nearestIn(label.box.adjusted(0, 2, 0, -2), label.end));
        }
        painter.fillRect(label.box, wash);
        if (label.hasSample)
            paintSample(painter, {label.box.left() + 2, label.box.center().y()}, sampledCurve(*label.curve, plot_),
                        theme);
        painter.setFont(label.font);
        painter.setPen(onPaper_ ? printable(ink) : ink);
        paintWords(painter, label.box.adjusted(label.hasSample ? sampleWidth + 3 : 0, 0, 0, 0),
                   label.isInMargin ? Qt::AlignVCenter : Qt::AlignCenter, label.text);
    }
    if (legend_.isEmpty())
        return;
    painter.setPen(QPen(theme.faint, 0.6));
    painter.setBrush(theme.panel);
    painter.drawRect(legendBox_);
    legend_.paint(painter, legendBox_.topLeft() + QPointF(legendPadding, legendPadding / 2), theme);
}

std::vector<QRectF> PlotLabels::boxes() const {
    std::vector<QRectF> all(labels_.size());
    std::ranges::transform(labels_, all.begin(), &Label::box);
    return all;
}

} // namespace residua
