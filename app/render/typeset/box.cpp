#include "app/render/typeset/box.hpp"

#include "app/ui/theme.hpp"

#include <QPainter>

#include <algorithm>

namespace residua {
namespace {

/// Type is measured and drawn at this size, and scaled, so that lines break alike at any resolution.
constexpr int designSize = 48;

QFont fontOf(Face face) {
    const bool isHeavy = face == Face::boldItalic || face == Face::symbolBoldItalic;
    QFont font = themeFont(designSize, isHeavy ? QFont::Bold : face == Face::bold ? QFont::Medium : QFont::Normal);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setItalic(isHeavy || face == Face::italic || face == Face::symbolItalic);
    if (face >= Face::symbol)
        font.setFamilies({"DejaVu Sans"});
    return font;
}

} // namespace

Box Box::of(const QString& text, Face face, double size) {
    const QFontMetricsF metrics(fontOf(face));
    const QRectF ink = metrics.tightBoundingRect(text);
    const double scale = size / designSize;
    return {.width = metrics.horizontalAdvance(text) * scale,
            .ascent = std::max(-ink.top(), 0.0) * scale,
            .descent = std::max(ink.bottom(), 0.0) * scale,
            .words = {{{}, text, face, size}}};
}

void Box::place(const Box& other, QPointF at) {
    for (const Words& each : other.words)
        words.push_back({each.at + at, each.text, each.face, each.size});
    for (const Stroke& stroke : other.strokes)
        strokes.push_back({stroke.path.translated(at), stroke.width});
    width = std::max(width, at.x() + other.width);
    ascent = std::max(ascent, other.ascent - at.y());
    descent = std::max(descent, other.descent + at.y());
}

void Box::draw(const QPainterPath& path, double strokeWidth) {
    const QRectF ink = path.boundingRect();
    place({ink.right(), -ink.top(), ink.bottom(), {}, {{path, strokeWidth}}}, {});
}

Box Box::scaled(double factor) const {
    Box box{width * factor, ascent * factor, descent * factor};
    for (const Words& each : words)
        box.words.push_back({each.at * factor, each.text, each.face, each.size * factor});
    for (const Stroke& stroke : strokes)
        box.strokes.push_back({QTransform::fromScale(factor, factor).map(stroke.path), stroke.width * factor});
    return box;
}

void Box::paint(QPainter& painter, QPointF at) const {
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.translate(at);
    for (const Stroke& stroke : strokes)
        painter.strokePath(stroke.path,
                           QPen(painter.pen().color(), stroke.width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    const QTransform origin = painter.transform();
    for (const Words& each : words) {
        const double scale = each.size / designSize;
        painter.setTransform(QTransform(scale, 0, 0, scale, each.at.x(), each.at.y()) * origin);
        painter.setFont(fontOf(each.face));
        painter.drawText(QPointF(), each.text);
    }
    painter.restore();
}

} // namespace residua
