#include "app/lessons/step_text.hpp"

#include <QEvent>
#include <QPainter>
#include <QScrollBar>

namespace residua {
namespace {

constexpr double margin = 20, smallest = 12;
// As shares of the type's size.
constexpr double remarkInset = 0.85, remarkPadding = 0.4, leadHeight = 1.15;

} // namespace

StepText::StepText() {
    setAccessibleName("Step's text");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::TabFocus);
    setWidget(new QWidget);
    widget()->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);
}

void StepText::setWords(const Words& words) {
    if (words == words_)
        return;
    if (words.title != words_.title || words.answer.isEmpty() != words_.answer.isEmpty()) {
        size_ = 0;
        verticalScrollBar()->setValue(0);
    }
    words_ = words;
    setAccessibleDescription(
        QStringList{words.title, words.text, words.verdict, words.answer, words.tryThis, words.notice}.join('\n'));
    fit();
}

/// Returns the height that it takes.
double StepText::set(double size) {
    const double room = width() - 2 * margin;
    blocks_ = {{Prose(QString(words_.title).replace("$", "\\$"), 1.35 * size, room, Qt::AlignLeft, Face::bold),
                {margin, 0.1 * size}}};
    double top = blocks_.back().prose.height() + 0.45 * size;
    blocks_.push_back({Prose(words_.text, size, room), {margin, top}});
    top += blocks_.back().prose.height() + 0.2 * size;
    for (const auto& [text, lead, colour] : {std::tuple(words_.answer, words_.verdict, &Theme::warning),
                                             {words_.tryThis, "Try", &Theme::accent},
                                             {words_.notice, "Notice", &Theme::good}}) {
        if (text.trimmed().isEmpty())
            continue;
        top += (0.55 + remarkPadding + leadHeight) * size;
        blocks_.push_back(
            {Prose(text, size, room - 1.5 * remarkInset * size), {margin + remarkInset * size, top}, lead, colour});
        top += blocks_.back().prose.height() + remarkPadding * size;
    }
    return top + 0.5 * size;
}

void StepText::fit() {
    if (size_ == 0)
        size_ = std::round(std::max(width(), 300) / 19.0);
    double needed = set(size_);
    while (needed > height() && size_ > smallest)
        needed = set(size_ -= 0.5);
    widget()->resize(width(), qRound(needed));
    widget()->update();
}

void StepText::paint(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Block& block : blocks_) {
        if (block.colour != nullptr) {
            const QColor ink =
                theme().dark && block.colour == &Theme::accent ? theme().series(0) : theme().*block.colour;
            const QRectF ground(margin, block.corner.y() - (remarkPadding + leadHeight) * size_, width() - 2 * margin,
                                block.prose.height() + (2 * remarkPadding + leadHeight) * size_);
            QPainterPath outline;
            outline.addRoundedRect(ground, 5, 5);
            painter.fillPath(outline, QColor(ink.red(), ink.green(), ink.blue(), 22));
            painter.save();
            painter.setClipRect(QRectF(ground.topLeft(), QSizeF(3, ground.height())));
            painter.fillPath(outline, ink);
            painter.restore();
            painter.setPen(ink);
            Box::of(block.lead, Face::bold, 0.88 * size_).paint(painter, block.corner - QPointF(0, 0.18 * size_));
        }
        painter.setPen(theme().text);
        block.prose.paint(painter, block.corner);
    }
}

bool StepText::eventFilter(QObject* watched, QEvent* event) {
    if (watched == widget() && event->type() == QEvent::Paint) {
        QPainter painter(widget());
        paint(painter);
    }
    return QScrollArea::eventFilter(watched, event);
}

void StepText::resizeEvent(QResizeEvent* event) {
    QScrollArea::resizeEvent(event);
    size_ = 0;
    fit();
}

} // namespace residua
