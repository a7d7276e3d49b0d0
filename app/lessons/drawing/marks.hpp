#pragma once

// What all paintings are made of: inks, words, arrows and nodes, and the legend that explains them.

#include "app/render/scene/tokens.hpp"

#include <QPainter>

namespace residua {

/// Near black or white, whichever can be read on that ground.
QColor inkOn(const QColor& ground);
/// `colour` thinned with the canvas.
QColor wash(const QColor& colour, double strength, const Theme& theme);

/// Text with $formulas$, wrapped to the room and aligned in it, in the colour of the painter's pen.
void paintText(QPainter& painter, const QRectF& room, Qt::Alignment alignment, const QString& text, int pixels = 12);
/// One line, which is not wrapped, about a point.
void paintLabel(QPainter& painter, QPointF at, Qt::Alignment alignment, const QString& text, const QColor& colour,
                const QFont& font = themeFont(12));
double labelWidth(const QString& text, const QFont& font = themeFont(12));
constexpr double headingHeight = 24;
/// Just above an area.
void paintHeading(QPainter& painter, const QRectF& area, const QString& text, const Theme& theme);

/// Its tip is at `to`, and its head grows with its width.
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
/// In one row along the bottom of a painting, shrunk if it is too long.
void paintLegend(QPainter& painter, QSizeF size, const std::vector<LegendEntry>& entries, const Theme& theme);

} // namespace residua
