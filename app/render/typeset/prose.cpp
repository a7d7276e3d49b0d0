#include "app/render/typeset/prose.hpp"

#include "engine/base/input_error.hpp"

#include <QRegularExpression>

#include <algorithm>
#include <numeric>

namespace residua {

std::vector<Passage> passagesOf(const QString& text) {
    static const QRegularExpression formula(
        R"(\\\$(*SKIP)(*FAIL)|(\$\$)(?:[^$\\]|\\.)++\$\$|\$(?!\s)(?:[^$\\\n]|\\.)++(?<!\s)\$(?!\d))");
    std::vector<Passage> passages;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : formula.globalMatch(text)) {
        passages.push_back({Passage::Kind::words, text.mid(done, match.capturedStart() - done)});
        passages.push_back(
            {match.hasCaptured(1) ? Passage::Kind::displayed : Passage::Kind::formula, match.captured()});
        done = match.capturedEnd();
    }
    passages.push_back({Passage::Kind::words, text.mid(done)});
    return passages;
}

Prose::Prose(const QString& text, double size, double width, Qt::Alignment alignment, Face face)
    : size_(size), width_(std::max(width, size)), alignment_(alignment), face_(face) {
    for (const Passage& passage : passagesOf(text.trimmed())) {
        if (passage.kind != Passage::Kind::words) {
            addFormula(passage);
            continue;
        }
        static const QRegularExpression unpaired(R"((?<![\\\d])\$(?!\d))");
        if (passage.typed.contains(unpaired))
            faults_
                << R"(A $ has no partner. Write a formula as $x$, with no space inside the signs, and a dollar as \$.)";
        addWords(QString(passage.typed).replace("\\$", "$"));
    }
    endWord();
    endLine(alignment_);
}

void Prose::addWords(const QString& typed) {
    // A word goes on up to white space, a hyphen or a length that no line is too short for.
    static const QRegularExpression token(
        R"([^ \t\r\n]{1,24}?(?:(?<=\w\w)-(?=\w\w)|(?=[ \t\r\n]|$))|[^ \t\r\n]{1,24}|\n|[ \t\r]+)");
    for (const QRegularExpressionMatch& match : token.globalMatch(typed)) {
        const QString text = match.captured();
        if (text == "\n") {
            endParagraph();
        } else if (text.front() <= u' ') {
            endWord();
            space_ = Box::of(" ", face_, size_).width;
        } else {
            word_.append(Box::of(text, face_, size_));
            if (match.capturedEnd() < typed.size())
                endWord();
        }
    }
}

void Prose::addFormula(const Passage& passage) {
    const bool displayed = passage.kind == Passage::Kind::displayed;
    std::vector<Box> pieces;
    try {
        pieces = setFormula(passage.tex(), size_, displayed);
    } catch (const InputError& error) {
        faults_ << "In " + passage.typed + ", " + error.what() + ".";
        addWords(passage.typed);
        return;
    }
    if (displayed) {
        endWord();
        endLine(alignment_);
    }
    for (const Box& piece : pieces) {
        // Short formulas read better whole.
        if (!displayed && &piece != &pieces.front() && word_.width + piece.width > 7 * size_)
            endWord();
        word_.append(piece);
    }
    if (displayed) {
        endWord();
        endLine(Qt::AlignHCenter, 0.3 * size_);
    }
}

void Prose::endWord() {
    if (word_.words.empty() && word_.strokes.empty())
        return;
    const Box word = word_.width > width_ ? word_.scaled(width_ / word_.width) : word_;
    if (line_.width + space_ + word.width > width_)
        endLine(alignment_);
    line_.place(word, {line_.width > 0 ? line_.width + space_ : 0, 0});
    word_ = {};
    space_ = 0;
}

void Prose::endLine(Qt::Alignment alignment, double padding) {
    if (line_.width <= 0)
        return;
    const double spare = width_ - line_.width;
    Box& line = lines_.emplace_back();
    line.place(line_, {alignment.testFlag(Qt::AlignHCenter) ? spare / 2
                       : alignment.testFlag(Qt::AlignRight) ? spare
                                                            : 0,
                       0});
    line.ascent = std::max(1.02 * size_, line.ascent + 0.06 * size_) + padding;
    line.descent = std::max(0.4 * size_, line.descent + 0.04 * size_) + padding;
    line_ = {};
}

void Prose::endParagraph() {
    endWord();
    if (line_.width > 0) {
        endLine(alignment_);
        lines_.back().descent += 0.5 * size_;
    }
}

double Prose::height() const {
    return std::accumulate(lines_.begin(), lines_.end(), 0.0,
                           [](double sum, const Box& line) { return sum + line.ascent + line.descent; });
}

void Prose::paint(QPainter& painter, QPointF corner) const {
    for (const Box& line : lines_) {
        line.paint(painter, corner + QPointF(0, line.ascent));
        corner.ry() += line.ascent + line.descent;
    }
}

} // namespace residua
