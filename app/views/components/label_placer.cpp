#include "app/views/components/label_placer.hpp"

#include <QPainter>

namespace residua {
namespace {

constexpr double labelCell = 2; ///< pixels

} // namespace

LabelPlacer::LabelPlacer(QPainter& painter, QRectF room, const Theme& theme)
    : painter_(painter), room_(room), theme_(theme), grid_((room.size() / labelCell).toSize().expandedTo({1, 1})),
      cells_(static_cast<std::size_t>(grid_.width()) * grid_.height()) {}

QRect LabelPlacer::cellsOf(const QRectF& box) const {
    const QRectF within = (box & room_).translated(-room_.topLeft());
    return QRect((within.topLeft() / labelCell).toPoint(), (within.bottomRight() / labelCell).toPoint() - QPoint(1, 1))
        .intersected({{}, grid_});
}

bool LabelPlacer::covers(const QRectF& box, Use use) const {
    const QRect cells = cellsOf(box);
    for (int y = cells.top(); y <= cells.bottom(); ++y)
        for (int x = cells.left(); x <= cells.right(); ++x)
            if (cells_[y * grid_.width() + x] == use)
                return true;
    return false;
}

void LabelPlacer::take(const QRectF& box, Use use) {
    const QRect cells = cellsOf(box);
    for (int y = cells.top(); y <= cells.bottom(); ++y)
        for (int x = cells.left(); x <= cells.right(); ++x)
            cells_[y * grid_.width() + x] = use;
}

void LabelPlacer::keepClear(QPointF centre, double radius) {
    radius = std::max(radius, labelCell / 2);
    take({centre - QPointF(radius, radius), 2 * QSizeF(radius, radius)}, byMark);
}

bool LabelPlacer::place(const Label& label) {
    const QFontMetricsF metrics(label.font);
    const QString shown =
        metrics.elidedText(label.text.simplified(), Qt::ElideLeft, std::min(label.widest, room_.width() / 2));
    const QSizeF size(metrics.horizontalAdvance(shown) + 2, metrics.capHeight() + 5);
    std::array<QPointF, 8> ways{{{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {0.8, 0.8}, {-0.8, 0.8}, {0.8, -0.8}, {-0.8, -0.8}}};
    std::ranges::stable_sort(ways, std::greater{}, [&](QPointF way) {
        return QPointF::dotProduct(way, label.way) / std::hypot(way.x(), way.y());
    });
    const auto boxFor = [&](QPointF way) {
        QRectF box({}, size);
        box.moveCenter(label.at +
                       QPointF(way.x() * (label.radius + 3 + size.width() / 2),
                               way.y() * (label.radius + 3 + size.height() / 2) * (way.x() == 0 ? 1 : 1.25)));
        return box;
    };
    const auto hasRoom = [&](QPointF tried) {
        return room_.contains(boxFor(tried)) && !covers(boxFor(tried), byLabel);
    };
    // A label that just fits between two marks could be either's.
    const auto isClear = [&](QPointF tried) {
        return hasRoom(tried) && !covers(boxFor(tried) | boxFor(tried).translated(3 * tried), byMark);
    };
    const auto* way = std::ranges::find_if(ways, isClear);
    if (way == ways.end() && label.coversMarks)
        way = std::ranges::find_if(ways, hasRoom);
    if (way == ways.end() || shown.isEmpty())
        return false;
    const QRectF box = boxFor(*way);
    QColor wash = theme_.canvas;
    wash.setAlpha(covers(box, byMark) ? 235 : 190);
    take(box.adjusted(-3, 0, 3, 0), byLabel);
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(wash);
    painter_.drawRoundedRect(box, 4, 4);
    painter_.setFont(label.font);
    painter_.setPen(label.colour);
    painter_.drawText(QPointF(box.left() + 1, box.bottom() - 3), shown);
    return true;
}

} // namespace residua
