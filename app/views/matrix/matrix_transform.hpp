#pragma once

#include "app/ui/theme.hpp"
#include "engine/analysis/pattern.hpp"

#include <QRectF>

class QPainter;

namespace residua {

/// The part of a matrix that is in view, independent of the view's size.
struct MatrixCamera {
    QPointF centre; ///< a column and a row, as positions
    double span;    ///< positions along the view's shorter side
};

/// From the positions in a matrix to the pixels of a view, and back. A point's x is the column.
class MatrixTransform {
public:
    /// The matrix covers `whole`, of which only the part within `room` is seen.
    MatrixTransform(QSize matrix, const QRectF& whole, const QRectF& room);
    /// The transform for a camera, clamped to the matrix; with no camera, for the whole matrix.
    static MatrixTransform through(const std::optional<MatrixCamera>& camera, QSize matrix, const QRectF& room);

    /// The pixels of the part that is seen.
    const QRectF& frame() const { return frame_; }
    /// Pixels to a position.
    double scale() const { return scale_; }
    QPointF pixelOf(double row, double column) const { return whole_.topLeft() + scale_ * QPointF(column, row); }
    QPointF positionAt(QPointF pixel) const { return (pixel - whole_.topLeft()) / scale_; }
    QRectF pixelsOf(const CellWindow& window) const;
    /// Cells of two pixels or more, so that a single entry shows, which cover the frame.
    CellWindow window() const;

    /// The camera that magnifies about a pixel and then moves the picture; none if that shows the whole.
    std::optional<MatrixCamera> moved(QPointF about, double factor, QPointF shift) const;

    void paintDiagonal(QPainter& painter, const Theme& theme) const;
    /// The border, and lines through the row and the column at a selected position.
    void paintGuides(QPainter& painter, std::optional<Index> selected, const Theme& theme) const;

private:
    QSize matrix_;
    QRectF whole_, room_, frame_;
    double scale_;
};

} // namespace residua
