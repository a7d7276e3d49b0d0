#include "app/render/charts/notes.hpp"

#include "app/render/charts/words.hpp"

#include <QPainter>

#include <algorithm>

namespace residua {

void paintNote(QPainter& painter, const Note& note, const QRectF& room, const Theme& theme) {
    painter.setFont(themeFont(12));
    QRectF box({}, sizeOfWords(painter.font(), note.text, room.width() - 8) + QSizeF(4, 0));
    box.moveCenter(note.at);
    box.moveTo(std::max(room.left(), std::min(box.left(), room.right() - box.width())),
               std::max(room.top(), std::min(box.top(), room.bottom() - box.height())));
    if (note.target && !box.contains(*note.target)) {
        const QLineF back(*note.target, {std::clamp(note.target->x(), box.left(), box.right()),
                                         std::clamp(note.target->y(), box.top(), box.bottom())});
        const auto barb = [&](double turn) { return back.p1() + QLineF::fromPolar(7, back.angle() + turn).p2(); };
        painter.setPen(QPen(theme.text, 0.8));
        painter.setBrush(theme.text);
        painter.drawLine(back);
        painter.drawPolygon(QPolygonF({back.p1(), barb(18), barb(-18)}));
    }
    QColor wash = theme.panel;
    wash.setAlpha(220);
    painter.fillRect(box, wash);
    painter.setPen(theme.text);
    paintWords(painter, box, Qt::AlignCenter | Qt::TextWordWrap, note.text);
}

} // namespace residua
