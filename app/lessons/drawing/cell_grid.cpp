#include "app/lessons/drawing/cell_grid.hpp"

#include "app/render/figure_renderer.hpp"

#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace residua {

CellGrid::CellGrid(const QRectF& room, int columns, int rows)
    : columns_(columns), rows_(rows), side_(std::max(std::min(room.width() / columns, room.height() / rows), 1e-3)),
      corner_(room.center() - QPointF(columns, rows) * side_ / 2) {}

std::optional<QPoint> CellGrid::cellAt(QPointF place) const {
    const QPointF at = inCells(place);
    if (at.x() < 0 || at.y() < 0 || at.x() >= columns_ || at.y() >= rows_)
        return {};
    return QPoint(static_cast<int>(at.x()), static_cast<int>(at.y()));
}

void CellGrid::paint(QPainter& painter, const std::function<QColor(int, int)>& colourOf) const {
    QImage cells(columns_, rows_, QImage::Format_ARGB32);
    for (int row = 0; row < rows_; ++row)
        for (int column = 0; column < columns_; ++column)
            cells.setPixel(column, row, colourOf(column, row).rgba());
    // Readers of PDF would blur an image with a pixel to a cell.
    constexpr int sharpSide = 600;
    if (painter.device()->devType() == QInternal::Printer)
        cells = cells.scaled(cells.size() * std::max(sharpSide / std::max(columns_, rows_), 1));
    painter.save();
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    painter.drawImage(area(), cells);
    painter.restore();
}

void CellGrid::paint(QPainter& painter, std::span<const double> values, const ColourScale& scale) const {
    paint(painter,
          [&](int column, int row) { return colourAt(scale.map, scale.shadeOf(values[row * columns_ + column])); });
    if (!scale.hatched)
        return;
    constexpr float palest = 0.475F; // a cell that is as good as white has no sign to show
    QRegion below;
    for (int index = 0; index < columns_ * rows_; ++index)
        if (scale.shadeOf(values[index]) < palest)
            below += QRect(index % columns_, index / columns_, 1, 1);
    QPainterPath outline;
    outline.addRegion(below);
    paintHatching(painter, QTransform(side_, 0, 0, side_, corner_.x(), corner_.y()).map(outline));
}

void CellGrid::paintLines(QPainter& painter, const QColor& colour, double width) const {
    painter.save();
    painter.setPen(QPen(colour, width));
    for (int column = 0; column <= columns_; ++column)
        painter.drawLine(placeOf(QPointF(column, 0)), placeOf(QPointF(column, rows_)));
    for (int row = 0; row <= rows_; ++row)
        painter.drawLine(placeOf(QPointF(0, row)), placeOf(QPointF(columns_, row)));
    painter.restore();
}

CellGrid gridUnderHeading(const QRectF& room, int side) {
    return {room.adjusted(8, headingHeight, -8, -4), side, side};
}

void paintColumn(QPainter& painter, QSizeF size, std::span<const TitledField> fields, const ColourScale& scale,
                 const Theme& theme) {
    QRectF room(0, 0, size.width(), size.height() / static_cast<double>(fields.size()));
    for (const TitledField& field : fields) {
        field.paint(painter, room, scale, theme);
        room.translate(0, room.height());
    }
}

ColourScale errorScale(const Theme& theme, double largest) {
    return {.map = ColourMap::blueWhiteRed, .from = -largest, .to = largest, .hatched = &theme == &paperTheme()};
}

int TitledField::side() const {
    return static_cast<int>(std::lround(std::sqrt(values.size())));
}

CellGrid TitledField::paint(QPainter& painter, const QRectF& room, const ColourScale& scale, const Theme& theme) const {
    const CellGrid grid = gridUnderHeading(room, side());
    grid.paint(painter, values, scale);
    painter.setPen(QPen(theme.border, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(grid.area());
    paintHeading(painter, grid.area(), title, theme);
    return grid;
}

} // namespace residua
