#pragma once

#include <QPainterPath>
#include <QString>

#include <vector>

class QPainter;

namespace residua {

/// The symbol faces have the letters that the text face lacks, or draws like Latin ones.
enum class Face { upright, italic, bold, boldItalic, symbol, symbolItalic, symbolBoldItalic };

/// A box as in TeX: text and strokes placed about a baseline that starts at (0, 0).
struct Box {
    struct Words {
        QPointF at;
        QString text;
        Face face;
        double size;
    };
    struct Stroke {
        QPainterPath path;
        double width;
    };

    double width = 0, ascent = 0, descent = 0;
    std::vector<Words> words = {};
    std::vector<Stroke> strokes = {};

    /// A box of text, whose ascent and descent are those of its glyphs.
    static Box of(const QString& text, Face face, double size);

    /// Adds another box at an offset, and grows to hold it.
    void place(const Box& other, QPointF at);
    void append(const Box& other) { place(other, {width, 0}); }
    void draw(const QPainterPath& path, double strokeWidth);
    Box scaled(double factor) const;

    /// Paints in the colour of the painter's pen. The words stay text in a PDF.
    void paint(QPainter& painter, QPointF at) const;
};

} // namespace residua
