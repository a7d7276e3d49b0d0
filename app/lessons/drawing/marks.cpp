#include "app/lessons/drawing/marks.hpp"

#include "app/render/scene/shapes.hpp"
#include "app/render/typeset/prose.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace residua {
namespace {

void paintMark(QPainter& painter, QPointF at, const LegendEntry& entry) {
    if (entry.mark == LegendEntry::patch)
        painter.fillRect(QRectF(at - QPointF(6, 6), QSizeF(12, 12)), entry.colour);
    else if (entry.mark == LegendEntry::arrow)
        paintArrow(painter, at - QPointF(9, 0), at + QPointF(7, 0), entry.colour);
    else if (entry.mark == LegendEntry::token)
        paintToken(painter, at, 5, entry.shape, Qt::NoPen);
    else if (entry.mark == LegendEntry::disc)
        paintNode(painter, at, 6, entry.colour, Qt::NoPen);
    else
        paintNode(painter, at, 5, Qt::transparent, QPen(entry.colour, 2));
}

} // namespace

QColor inkOn(const QColor& ground) {
    const double brightness = 0.299 * ground.redF() + 0.587 * ground.greenF() + 0.114 * ground.blueF();
    return brightness > 0.55 ? lightTheme().text : QColor(Qt::white);
}

QColor wash(const QColor& colour, double strength, const Theme& theme) {
    return blend(theme.canvas, colour, strength);
}

void paintText(QPainter& painter, const QRectF& room, Qt::Alignment alignment, const QString& text, int pixels) {
    const Prose prose(text, pixels, room.width(), alignment);
    const double spare = room.height() - prose.height();
    const double share = alignment.testFlag(Qt::AlignVCenter) ? 0.5 : alignment.testFlag(Qt::AlignBottom) ? 1 : 0;
    prose.paint(painter, room.topLeft() + QPointF(0, share * spare));
}

void paintLabel(QPainter& painter, QPointF at, Qt::Alignment alignment, const QString& text, const QColor& colour,
                const QFont& font) {
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(QRectF(at, QSizeF(0, 0)), static_cast<int>(alignment) | Qt::TextDontClip | Qt::TextSingleLine,
                     text);
}

double labelWidth(const QString& text, const QFont& font) {
    return QFontMetricsF(font).horizontalAdvance(text);
}

void paintHeading(QPainter& painter, const QRectF& area, const QString& text, const Theme& theme) {
    painter.setFont(themeFont(12, QFont::Medium));
    painter.setPen(theme.text);
    painter.drawText(QRectF(area.left(), area.top() - headingHeight, area.width(), headingHeight - 3),
                     Qt::AlignCenter | Qt::TextDontClip, text);
}

void paintArrow(QPainter& painter, QPointF from, QPointF to, const QColor& colour, double width) {
    const double length = QLineF(from, to).length();
    if (!std::isnormal(length))
        return;
    const double head = std::min(4 + 2.4 * width, length);
    const QPointF along = (to - from) / length, across = QPointF(-along.y(), along.x()) * head * 0.42;
    const QPointF neck = to - along * head;
    painter.save();
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(from, neck + along * head * 0.2);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF{to, neck + across, neck - across});
    painter.restore();
}

void paintNode(QPainter& painter, QPointF centre, double radius, const QColor& fill, const QPen& rim,
               const QString& label, int pixels) {
    painter.setPen(rim);
    painter.setBrush(fill);
    painter.drawEllipse(centre, radius, radius);
    painter.setBrush(Qt::NoBrush);
    if (!label.isEmpty())
        paintLabel(painter, centre, Qt::AlignCenter, label, inkOn(fill), themeFont(pixels, QFont::Medium));
}

void paintToken(QPainter& painter, QPointF centre, double radius, const Token& token, const QPen& rim) {
    QPolygonF outline;
    for (int corner = 0; corner < token.corners; ++corner) {
        const auto reach = std::polar(token.size * radius, token.angle + 2 * std::numbers::pi * corner / token.corners);
        outline << centre + QPointF(reach.real(), reach.imag());
    }
    painter.setPen(rim);
    painter.setBrush(token.colour);
    painter.drawPolygon(outline);
    painter.setBrush(Qt::NoBrush);
}

void paintLegend(QPainter& painter, QSizeF size, const std::vector<LegendEntry>& entries, const Theme& theme) {
    constexpr double markWidth = 20, gap = 18;
    double width = -gap;
    for (const LegendEntry& entry : entries)
        width += markWidth + labelWidth(entry.label) + gap;
    const double shrink = std::min(1.0, (size.width() - 12) / width);
    painter.save();
    painter.translate(size.width() / 2, size.height() - legendHeight / 2);
    painter.scale(shrink, shrink);
    for (double x = -width / 2; const LegendEntry& entry : entries) {
        paintMark(painter, {x + 8, 0}, entry);
        paintLabel(painter, {x + markWidth, 0}, Qt::AlignLeft | Qt::AlignVCenter, entry.label, theme.muted);
        x += markWidth + labelWidth(entry.label) + gap;
    }
    painter.restore();
}

} // namespace residua
