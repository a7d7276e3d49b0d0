#include "app/render/charts/words.hpp"

#include "app/render/typeset/prose.hpp"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>

namespace residua {
namespace {

bool hasFormula(const QString& words) {
    return words.contains('$') && passagesOf(words).size() > 1;
}

Prose proseOf(const QFont& font, const QString& words, double width, Qt::Alignment alignment = Qt::AlignLeft) {
    return {words, static_cast<double>(font.pixelSize()), width, alignment,
            font.weight() > QFont::Normal ? Face::bold : Face::upright};
}

} // namespace

QSizeF sizeOfWords(const QFont& font, const QString& words, double width) {
    if (!hasFormula(words))
        return QFontMetricsF(font).boundingRect(QRectF(0, 0, width, 1e6), Qt::TextWordWrap, words).size();
    const Prose prose = proseOf(font, words, width);
    double widest = 0;
    for (const Box& line : prose.lines())
        widest = std::max(widest, line.width);
    return {widest, prose.height()};
}

void paintWords(QPainter& painter, const QRectF& room, int flags, const QString& words) {
    const QFont font = painter.font();
    if (!hasFormula(words)) {
        painter.drawText(room, flags | Qt::TextDontClip,
                         (flags & Qt::TextSingleLine) != 0
                             ? QFontMetricsF(font).elidedText(words, Qt::ElideMiddle, room.width())
                             : words);
        return;
    }
    const bool isCentred = (flags & Qt::AlignHCenter) != 0;
    const double width = (flags & Qt::TextWordWrap) != 0 ? room.width() : sizeOfWords(font, words).width() + 1;
    const Prose prose = proseOf(font, words, width, isCentred ? Qt::AlignHCenter : Qt::AlignLeft);
    const double share = (flags & Qt::AlignBottom) != 0 ? 1 : (flags & Qt::AlignVCenter) != 0 ? 0.5 : 0;
    prose.paint(painter, room.topLeft() + QPointF(isCentred ? (room.width() - width) / 2 : 0,
                                                  share * (room.height() - prose.height())));
}

} // namespace residua
