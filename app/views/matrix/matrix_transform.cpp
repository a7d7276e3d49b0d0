#include "app/views/matrix/matrix_transform.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

constexpr double fewestPositions = 4;

double shorterSide(const QRectF& room) {
    return std::min(room.width(), room.height());
}

double fittingScale(QSize matrix, const QRectF& room) {
    return std::min(room.width() / matrix.width(), room.height() / matrix.height());
}

/// A matrix that fits stays within the room, and one that does not leaves no gap.
double startOf(double wanted, double length, double roomStart, double roomLength) {
    const double flush = roomStart + roomLength - length;
    return std::clamp(wanted, std::min(roomStart, flush), std::max(roomStart, flush));
}

} // namespace

MatrixTransform::MatrixTransform(QSize matrix, const QRectF& whole, const QRectF& room)
    : matrix_(matrix), whole_(whole), room_(room), frame_(whole & room), scale_(whole.width() / matrix.width()) {}

MatrixTransform MatrixTransform::through(const std::optional<MatrixCamera>& camera, QSize matrix, const QRectF& room) {
    const double scale =
        std::max(fittingScale(matrix, room), camera ? shorterSide(room) / std::max(fewestPositions, camera->span) : 0);
    const QSizeF size = scale * QSizeF(matrix);
    const QPointF wanted =
        room.center() - scale * (camera ? camera->centre : QPointF(matrix.width(), matrix.height()) / 2);
    return {matrix,
            {QPointF(startOf(wanted.x(), size.width(), room.left(), room.width()),
                     startOf(wanted.y(), size.height(), room.top(), room.height())),
             size},
            room};
}

QRectF MatrixTransform::pixelsOf(const CellWindow& window) const {
    const double step = window.step;
    return {pixelOf(window.top * step, window.left * step), scale_ * step * QSizeF(window.width, window.height)};
}

CellWindow MatrixTransform::window() const {
    const double step = std::ceil(2 / scale_);
    const QPointF from = positionAt(frame_.topLeft()), to = positionAt(frame_.bottomRight());
    const auto first = [&](double position) { return static_cast<Index>(std::max(0.0, position) / step); };
    const auto end = [&](double position, double size) {
        return static_cast<Index>(std::ceil(std::min(position, size) / step));
    };
    return {static_cast<Index>(step), first(from.y()), first(from.x()), end(to.y(), matrix_.height()) - first(from.y()),
            end(to.x(), matrix_.width()) - first(from.x())};
}

std::optional<MatrixCamera> MatrixTransform::moved(QPointF about, double factor, QPointF shift) const {
    const double scale = std::min(scale_ * factor, shorterSide(room_) / fewestPositions);
    if (scale <= 1.001 * fittingScale(matrix_, room_))
        return std::nullopt;
    // Zooming at the diagonal stays on it; a pixel's error would soon be a thousand rows.
    QPointF kept = positionAt(about);
    if (factor > 1 && std::abs(kept.x() - kept.y()) * scale_ < 5)
        kept.setX(kept.y());
    return MatrixCamera{kept + (room_.center() - about - shift) / scale, shorterSide(room_) / scale};
}

void MatrixTransform::paintDiagonal(QPainter& painter, const Theme& theme) const {
    const double shift = whole_.top() - whole_.left();
    const double from = std::max(frame_.left(), frame_.top() - shift),
                 to = std::min(frame_.right(), frame_.bottom() - shift);
    painter.setPen(QPen(theme.faint, 1, Qt::DotLine));
    if (from < to)
        painter.drawLine(QPointF(from, from + shift), QPointF(to, to + shift));
}

void MatrixTransform::paintGuides(QPainter& painter, std::optional<Index> selected, const Theme& theme) const {
    painter.save();
    painter.setBrush(Qt::NoBrush);
    painter.setPen(theme.border);
    painter.drawRect(frame_.adjusted(-0.5, -0.5, 0.5, 0.5));
    painter.setClipRect(frame_, Qt::IntersectClip);
    if (selected) {
        const QPointF at = pixelOf(*selected + 0.5, *selected + 0.5);
        const double half = scale_ < 6 ? 0 : scale_ / 2;
        painter.setPen(QPen(theme.accent, 1.2));
        for (const double side : {-half, half}) {
            if (const double y = at.y() + side; y >= frame_.top() && y <= frame_.bottom())
                painter.drawLine(QPointF(frame_.left(), y), QPointF(frame_.right(), y));
            if (const double x = at.x() + side; x >= frame_.left() && x <= frame_.right())
                painter.drawLine(QPointF(x, frame_.top()), QPointF(x, frame_.bottom()));
        }
    }
    painter.restore();
}

} // namespace residua
