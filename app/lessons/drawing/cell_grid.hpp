#pragma once

#include "app/lessons/drawing/marks.hpp"
#include "app/render/scene/colour_scale.hpp"

#include <functional>
#include <optional>
#include <span>

namespace residua {

/// A grid of square cells, centred in a rectangle and as large as fits. Row 0 is at the top.
class CellGrid {
public:
    CellGrid(const QRectF& room, int columns, int rows);

    QRectF area() const { return {corner_, QSizeF(columns_, rows_) * side_}; }
    double side() const { return side_; }
    QRectF cell(int column, int row) const { return {placeOf(QPointF(column, row)), QSizeF(side_, side_)}; }
    /// From cells to the painting's units, and back. The middle of the first cell is (0.5, 0.5).
    QPointF placeOf(QPointF inCells) const { return corner_ + inCells * side_; }
    QPointF inCells(QPointF place) const { return (place - corner_) / side_; }
    /// The column and row of the cell at a point; unset outside the grid.
    std::optional<QPoint> cellAt(QPointF place) const;

    /// Fills every cell, with no seams, also on paper.
    void paint(QPainter& painter, const std::function<QColor(int column, int row)>& colourOf) const;
    /// The values go row by row.
    void paint(QPainter& painter, std::span<const double> values, const ColourScale& scale) const;
    /// The lines between the cells and around them.
    void paintLines(QPainter& painter, const QColor& colour, double width = 1) const;

private:
    int columns_, rows_;
    double side_;
    QPointF corner_;
};

/// For a signed field. On paper its negative values are hatched.
ColourScale errorScale(const Theme& theme, double largest = 1);

/// Values on a square grid, row by row from the top.
struct TitledField {
    QString title;
    std::vector<double> values;

    int side() const;
    /// Paints the values under the title, as large as fits.
    CellGrid paint(QPainter& painter, const QRectF& room, const ColourScale& scale, const Theme& theme) const;
};
/// Paints the fields one below the other.
void paintColumn(QPainter& painter, QSizeF size, std::span<const TitledField> fields, const ColourScale& scale,
                 const Theme& theme);
/// The grid that TitledField::paint() would use.
CellGrid gridUnderHeading(const QRectF& room, int side);

} // namespace residua
