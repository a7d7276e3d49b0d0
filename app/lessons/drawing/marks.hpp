#pragma once

// The exhibits' drawing primitives: colours, text, arrows, nodes and legends.

#include "app/render/scene/tokens.hpp"

#include <QPainter>

namespace residua {

/// Near black or white, whichever can be read on that ground.
QColor inkOn(const QColor& ground);
/// `colour` blended with the canvas colour.
QColor wash(const QColor& colour, double strength, const Theme& theme);

/// Text with $formulas$, wrapped to the room and aligned in it, in the colour of the painter's pen.
void paintText(QPainter& painter, const QRectF& room, Qt::Alignment alignment, const QString& text, int pixels = 12);
/// One line, which is not wrapped, about a point.
void paintLabel(QPainter& painter, QPointF at, Qt::Alignment alignment, const QString& text, const QColor& colour,
                const QFont& font = themeFont(12));
double labelWidth(const QString& text, const QFont& font = themeFont(12));
constexpr double headingHeight = 24;
/// Paints a heading just above `area`.
void paintHeading(QPainter& painter, const QRectF& area, const QString& text, const Theme& theme);

/// An arrow with its tip at `to`. The head grows with the width.
void paintArrow(QPainter& painter, QPointF from, QPointF to, const QColor& colour, double width = 1.8);
void paintNode(QPainter& painter, QPointF centre, double radius, const QColor& fill, const QPen& rim,
               const QString& label = {}, int pixels = 13);
void paintToken(QPainter& painter, QPointF centre, double radius, const Token& token, const QPen& rim);

struct LegendEntry {
    QColor colour;
    QString label;
    enum { patch, disc, ring, arrow, token } mark = patch;
    Token shape = {}; ///< if it is a token
};
constexpr double legendHeight = 26;
/// Paints a legend in one row along the bottom, shrunk if it is too long.
void paintLegend(QPainter& painter, QSizeF size, const std::vector<LegendEntry>& entries, const Theme& theme);

} // namespace residua
