// The text over a drawing: as many names as there is room for, and the legend.

#include "app/views/components/drawing_scene.hpp"

#include "app/render/scene/tokens.hpp"
#include "app/ui/wording.hpp"
#include "engine/components/exports.hpp"

#include <QPainter>

#include <numbers>

namespace residua {
namespace {

/// Writes labels beside their nodes where they cover nothing else.
class LabelPlacer {
public:
    LabelPlacer(QPainter& painter, QRectF room, const Theme& theme) : painter_(painter), room_(room), theme_(theme) {}

    void keepClear(QPointF centre, double radius) {
        taken_.emplace_back(centre - QPointF(radius, radius), 2 * QSizeF(radius, radius));
    }

    /// `outward` is the direction to try first. A label that `must` show takes the first place if none is free.
    void place(const QString& text, const QFont& font, QPointF at, double radius, QPointF outward, bool must) {
        const QFontMetricsF metrics(font);
        const QString shown = metrics.elidedText(text.simplified(), Qt::ElideMiddle, must ? 320 : 130);
        const QSizeF size(metrics.horizontalAdvance(shown) + 2, metrics.capHeight() + 5);
        std::array<QPointF, 8> ways{
            {{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {0.8, 0.8}, {-0.8, 0.8}, {0.8, -0.8}, {-0.8, -0.8}}};
        std::ranges::stable_sort(ways, std::greater{}, [&](QPointF way) { return QPointF::dotProduct(way, outward); });
        const auto boxFor = [&](QPointF way) {
            QRectF box({}, size);
            box.moveCenter(at + QPointF(way.x() * (radius + 3 + size.width() / 2),
                                        way.y() * (radius + 3 + size.height() / 2) * (way.x() == 0 ? 1 : 1.25)));
            return box;
        };
        const auto* way = std::ranges::find_if(ways, [&](QPointF tried) { return isFree(boxFor(tried)); });
        if (way == ways.end() && !must)
            return;
        const QRectF box = boxFor(way == ways.end() ? ways[0] : *way);
        taken_.push_back(box.adjusted(-2, 0, 2, 0));
        const QPointF baseline(box.left() + 1, box.bottom() - 3);
        QColor wash = theme_.canvas;
        wash.setAlpha(190);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(wash);
        painter_.drawRoundedRect(box, 4, 4);
        painter_.setFont(font);
        painter_.setPen(theme_.text);
        painter_.drawText(baseline, shown);
    }

private:
    bool isFree(const QRectF& box) const {
        return room_.contains(box) &&
               std::ranges::none_of(taken_, [&](const QRectF& other) { return other.intersects(box); });
    }

    QPainter& painter_;
    QRectF room_;
    const Theme& theme_;
    std::vector<QRectF> taken_;
};

constexpr double legendHeight = 26;

} // namespace

void DrawingScene::paintOverlay(QPainter& painter, QSizeF size, const Theme& theme) const {
    if (!drawing_)
        return;
    paintNames(painter, size, theme);
    paintLegend(painter, size, theme);
    if (caption_.isEmpty())
        return;
    painter.fillRect(QRectF(0, 0, size.width(), captionHeight), theme.canvas);
    painter.setFont(themeFont(12));
    painter.setPen(theme.text);
    painter.drawText(QRectF(8, 4, size.width() - 16, captionHeight), Qt::TextWordWrap | Qt::TextDontClip, caption_);
}

/// All that are in view, components first; none while they are too many to read.
std::vector<Index> DrawingScene::nodesToName(const ViewTransform& transform, QSizeF size) const {
    constexpr std::size_t mostNames = 260;
    std::vector<Index> visible;
    for (Index node = 0; node < std::ssize(drawing_->nodes) && visible.size() <= mostNames; ++node)
        if (QRectF({}, size).contains(transform.pixelOf(drawing_->nodes[node].at)))
            visible.push_back(node);
    if (visible.size() > mostNames || (visible.size() > mostNames / 3 && transform.scale < 16))
        return {};
    std::ranges::stable_sort(visible, std::greater{},
                             [&](Index node) { return components().sizeOf(componentOf(drawing_->nodes[node])); });
    return visible;
}

void DrawingScene::paintNames(QPainter& painter, QSizeF size, const Theme& theme) const {
    const ViewTransform transform(*this, size);
    const Graph& graph = *decomposition_->graph;
    const QRectF room = QRectF({}, size).adjusted(2, caption_.isEmpty() ? 2 : captionHeight, -2, 2 - legendHeight);
    LabelPlacer placer(painter, room, theme);
    const std::vector<Index> visible = nodesToName(transform, size);
    for (const Index node : visible)
        placer.keepClear(transform.pixelOf(drawing_->nodes[node].at),
                         radiusOf(drawing_->nodes[node]) * transform.scale);

    if (!visible.empty())
        for (const Badge& badge : badges())
            placer.keepClear(transform.pixelOf(badge.at), nodeRadius_ * transform.scale);

    const int pixels = transform.scale > 45 ? 13 : transform.scale > 24 ? 12 : 11;
    std::vector<bool> named(drawing_->nodes.size());
    const auto name = [&](Index index, bool must) {
        if (index == Drawing::none || named[index])
            return;
        named[index] = true;
        const Drawing::Node& node = drawing_->nodes[index];
        const Spot outward = node.at - drawing_->groups[node.group].centre;
        const std::string text = node.vertex == Drawing::none ? componentLabel(graph, components(), componentOf(node))
                                                              : graph.nameOf(node.vertex);
        placer.place(toQt(text), themeFont(pixels, must ? QFont::DemiBold : QFont::Normal), transform.pixelOf(node.at),
                     radiusOf(node) * transform.scale,
                     drawing_->layered ? QPointF(outward.real() / 3, -outward.imag()) : QPointF(), must);
    };
    for (const std::optional<Index>& vertex : {hovered_, emphasis_.vertex})
        if (vertex)
            name(drawing_->nodeOf[*vertex], true);
    for (const std::vector<Index>* path : {&emphasis_.trip.there, &emphasis_.trip.back})
        for (std::size_t k = 0; k < path->size() && path->size() <= 20; ++k)
            name(drawing_->nodeOf[(*path)[k]], true);
    for (const Index node : visible)
        name(node, false);
    for (const Drawing::Group& group : drawing_->groups)
        if (visible.empty() && drawing_->layered && group.nodes > 1 && group.radius * transform.scale > 30)
            placer.place(countText(group.nodes) + " vertices", themeFont(12, QFont::Medium),
                         transform.pixelOf(group.centre), group.radius * transform.scale + 2, {0, -1}, false);
}

void DrawingScene::paintLegend(QPainter& painter, QSizeF size, const Theme& theme) const {
    const QRectF strip(0, size.height() - legendHeight, size.width(), legendHeight);
    painter.fillRect(strip, theme.canvas);
    const bool narrow = size.width() < 480;
    painter.setFont(themeFont(narrow ? 11 : 12));
    QPointF at(narrow ? 13 : 18, strip.center().y() - 1);
    const auto entry = [&](const Token& token, const QString& text, bool hollow = false) {
        const double width = painter.fontMetrics().horizontalAdvance(text);
        if (at.x() + 7 + width > size.width())
            return;
        QPolygonF outline;
        for (int k = 0; k < token.corners; ++k) {
            const Spot corner = std::polar(3.8 * token.size, token.angle + 2 * std::numbers::pi * k / token.corners);
            outline << at + QPointF(corner.real(), -corner.imag());
        }
        painter.setPen(hollow ? QPen(token.colour, 1.6) : Qt::NoPen);
        painter.setBrush(hollow ? Qt::NoBrush : QBrush(token.colour));
        painter.drawPolygon(outline);
        painter.setPen(theme.muted);
        painter.drawText(at + QPointF(narrow ? 7 : 10, 4), text);
        at.rx() += width + (narrow ? 18 : 27);
    };
    const auto dot = [](const QColor& colour) { return Token{24, 0, 1.1, colour}; };
    if (emphasis_.moment) {
        entry(tokenOf({.pivot = true}, theme), "pivot");
        entry(tokenOf({.forward = true}, theme), "forward");
        entry(tokenOf({.backward = true}, theme), "backward");
        entry(tokenOf({.forward = true, .backward = true}, theme), "both");
        entry(dot(blend(theme.canvas, QColor(singletonColour), 0.4)), "done");
        entry(dot(theme.text), narrow ? "now" : "this step", true);
        entry(patchOf(3, 1, theme), "part");
        return;
    }
    entry({3, 0, 1.5, theme.muted}, narrow ? "source" : "source: nothing leads in");
    entry({4, std::numbers::pi / 4, 1.45, theme.muted}, narrow ? "sink" : "sink: nothing leads out");
    entry(dot(QColor(singletonColour)), "single vertex");
    const auto isolated = [&](const Drawing::Group& group) {
        const Index c = group.component;
        return components().sizeOf(c) == 1 && components().isSource(c) && components().isSink(c);
    };
    if (std::ranges::any_of(drawing_->groups, isolated))
        entry(dot(QColor(singletonColour)), "isolated", true);
}

} // namespace residua
