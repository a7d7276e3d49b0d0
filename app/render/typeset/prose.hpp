#pragma once

#include "app/render/typeset/box.hpp"

#include <QStringList>

namespace residua {

/// A stretch of a text, as it was typed.
struct Passage {
    enum class Kind { words, formula, displayed };

    Kind kind;
    QString typed; ///< with a formula's dollar signs

    QString tex() const { return kind == Kind::displayed ? typed.mid(2).chopped(2) : typed.mid(1).chopped(1); }
};

/// A $formula$ has no space inside its signs and no digit after them, so prices stay prices. \$ is always a dollar.
std::vector<Passage> passagesOf(const QString& text);

/// Plain text with formulas, broken into lines. A faulty formula is shown as typed.
class Prose {
public:
    Prose(const QString& text, double size, double width, Qt::Alignment alignment = Qt::AlignLeft,
          Face face = Face::upright);

    /// Each is as high as the room that it takes.
    const std::vector<Box>& lines() const { return lines_; }
    double height() const;
    /// A sentence for each faulty formula.
    const QStringList& faults() const { return faults_; }

    /// From the top left corner, in the colour of the painter's pen.
    void paint(QPainter& painter, QPointF corner) const;

private:
    void addWords(const QString& typed);
    void addFormula(const Passage& passage);
    void endWord();
    void endLine(Qt::Alignment alignment, double padding = 0);
    void endParagraph();

    double size_, width_;
    Qt::Alignment alignment_;
    Face face_;
    std::vector<Box> lines_;
    QStringList faults_;
    Box line_, word_;  ///< in the making; a word is all that must not be broken
    double space_ = 0; ///< before that word
};

} // namespace residua
