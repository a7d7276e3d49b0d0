#include "app/render/charts/notes.hpp"

#include "app/render/charts/words.hpp"

#include <QPainter>

#include <algorithm>

namespace residua {

PlacedNote::PlacedNote(const Note& note, const QRectF& room, const std::function<QPointF(QPointF)>& pixelOf)
    : text_(note.text), box_({}, sizeOfWords(themeFont(12), note.text, room.width() - 8) + QSizeF(4, 0)) {
    box_.moveCenter(pixelOf(note.at));
    box_.moveTo(std::max(room.left(), std::min(box_.left(), room.right() - box_.width())),
                std::max(room.top(), std::min(box_.top(), room.bottom() - box_.height())));
    if (note.target)
        target_ = pixelOf(*note.target);
}

PlacedNote::PlacedNote(const Note& note, const QRectF& pane)
    : PlacedNote(note, pane, [&](QPointF share) {
          return pane.bottomLeft() + QPointF(share.x() * pane.width(), -share.y() * pane.height());
      }) {}

void PlacedNote::paint(QPainter& painter, const Theme& theme) const {
    if (target_ && !box_.contains(*target_)) {
        const QLineF back(*target_, {std::clamp(target_->x(), box_.left(), box_.right()),
                                     std::clamp(target_->y(), box_.top(), box_.bottom())});
        const auto barb = [&](double turn) { return back.p1() + QLineF::fromPolar(7, back.angle() + turn).p2(); };
        painter.setPen(QPen(theme.text, 0.8));
        painter.setBrush(theme.text);
        painter.drawLine(back);
        painter.drawPolygon(QPolygonF({back.p1(), barb(18), barb(-18)}));
    }
    QColor wash = theme.panel;
    wash.setAlpha(220);
    painter.fillRect(box_, wash);
    painter.setFont(themeFont(12));
    painter.setPen(theme.text);
    paintWords(painter, box_, Qt::AlignCenter | Qt::TextWordWrap, text_);
}

} // namespace residua
