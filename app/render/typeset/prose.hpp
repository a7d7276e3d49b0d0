#pragma once

#include "app/render/typeset/box.hpp"

#include <QStringList>

namespace residua {

/// Sets a formula in the subset of TeX that docs/lessons.md lists. A line may break between the pieces, of which each
/// but the last ends in a relation and its space. Throws InputError.
std::vector<Box> setFormula(const QString& tex, double size, bool displayed);

/// A piece of a text: plain words, an inline formula or a displayed one.
struct Passage {
    enum class Kind { words, formula, displayed };

    Kind kind;
    QString typed; ///< with a formula's dollar signs

    QString tex() const { return kind == Kind::displayed ? typed.mid(2).chopped(2) : typed.mid(1).chopped(1); }
};

/// Splits a text at its formulas. A $formula$ has no space next to its signs on the inside and no digit after them, so
/// prices stay prices. \$ is always a dollar.
std::vector<Passage> passagesOf(const QString& text);

/// Plain text with formulas, broken into lines. A faulty formula is shown as typed.
class Prose {
public:
    Prose(const QString& text, double size, double width, Qt::Alignment alignment = Qt::AlignLeft,
          Face face = Face::upright);

    /// The typeset lines. Each box's height includes its line spacing.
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
