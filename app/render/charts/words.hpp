#pragma once

// The words of a figure, in which an author may write $formulas$.

#include <QFont>
#include <QRectF>

class QPainter;

namespace residua {

/// Their size when broken into lines of at most that width.
QSizeF sizeOfWords(const QFont& font, const QString& words, double width = 1e6);

/// As QPainter::drawText(), and never clipped. Words with no formula are cut short in the middle if `flags` asks for a
/// single line.
void paintWords(QPainter& painter, const QRectF& room, int flags, const QString& words);

} // namespace residua
