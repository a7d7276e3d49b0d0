// The keys below a drawing and beside it.

#include "app/views/components/drawing_scene.hpp"

#include "app/render/scene/tokens.hpp"
#include "app/ui/wording.hpp"

#include <QPainter>

#include <numbers>

namespace residua {

void DrawingScene::paintColourKey(QPainter& painter, QSizeF size, const Theme& theme) const {
    constexpr double pitch = 20;
    const double left = size.width() - colourBarWidth;
    painter.fillRect(QRectF(left, 0, colourBarWidth, size.height() - legendHeight), theme.canvas);
    if (colouring_.scale) {
        paintColourBar(painter, size, *colouring_.scale, colouring_.title, theme);
        return;
    }
    double y = (size.height() - pitch * static_cast<double>(colouring_.legend.size() + 1)) / 2;
    const auto write = [&](double indent, const QString& text, QFont::Weight weight) {
        painter.setFont(themeFont(12, weight));
        painter.setPen(theme.text);
        painter.drawText(QPointF(left + indent, y + 4),
                         QFontMetricsF(painter.font()).elidedText(text, Qt::ElideRight, colourBarWidth - indent - 2));
        y += pitch;
    };
    write(4, colouring_.title, QFont::Medium);
    for (const auto& [kind, colour] : colouring_.legend) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawEllipse(QPointF(left + 8, y), 4, 4);
        write(17, kind, QFont::Normal);
    }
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
    const auto line = [&](const QColor& colour, const QString& text) {
        painter.setPen(QPen(colour, 2));
        painter.drawLine(at - QPointF(7, 0), at + QPointF(5, 0));
        entry({0, 0, 0, colour}, text);
    };
    if (!drawing_->prefix.empty()) {
        const QString prefix =
            "Names follow “" +
            painter.fontMetrics().elidedText(toQt(drawing_->prefix), Qt::ElideLeft, size.width() / 3) + "”";
        painter.setPen(theme.muted);
        painter.drawText(strip.adjusted(0, 0, -10, -2), Qt::AlignRight | Qt::AlignVCenter, prefix);
        size.rwidth() -= painter.fontMetrics().horizontalAdvance(prefix) + 24;
    }
    if (std::ranges::any_of(drawing_->links, [&](const Drawing::Link& link) { return isCut(link); }))
        line(theme.bad, "to cut");
    if (emphasis_.vertex && emphasis_.trip == RoundTrip()) {
        line(theme.text, "out");
        line(theme.warning, "in");
    }
    if (!colouring_.title.isEmpty())
        return;
    if (drawing_->inRows) {
        const auto isAlone = [&](const Drawing::Group& group) { return components().sizeOf(group.component) == 1; };
        if (const auto tangled = std::ranges::find_if_not(drawing_->groups, isAlone); tangled != drawing_->groups.end())
            entry(dot(QColor(components().colours[tangled->component])), "on a cycle");
        if (std::ranges::any_of(drawing_->groups, isAlone))
            entry(dot(QColor(singletonColour)), "single vertex");
        return;
    }
    const bool isBrief = narrow || at.x() > 20 || !drawing_->prefix.empty();
    entry({3, 0, 1.5, theme.muted}, isBrief ? "source" : "source: nothing leads in");
    entry({4, std::numbers::pi / 4, 1.45, theme.muted}, isBrief ? "sink" : "sink: nothing leads out");
    entry(dot(QColor(singletonColour)), "single vertex");
    const auto isolated = [&](const Drawing::Group& group) {
        const Index c = group.component;
        return components().sizeOf(c) == 1 && components().isSource(c) && components().isSink(c);
    };
    if (std::ranges::any_of(drawing_->groups, isolated))
        entry(dot(QColor(singletonColour)), "isolated", true);
}

} // namespace residua
