#pragma once

#include <QPainterPath>
#include <QString>

#include <vector>

class QPainter;

namespace residua {

enum class Face { upright, italic, bold, symbol };

/// Something typeset: words and strokes about a baseline that starts at (0, 0). Sizes need not be whole.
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

    /// As high and as deep as its ink.
    static Box of(const QString& text, Face face, double size);

    /// Takes in another, and grows to hold it.
    void place(const Box& other, QPointF at);
    void append(const Box& other) { place(other, {width, 0}); }
    void draw(const QPainterPath& path, double strokeWidth);
    Box scaled(double factor) const;

    /// In the colour of the painter's pen. The words stay text in a PDF.
    void paint(QPainter& painter, QPointF at) const;
};

} // namespace residua
