// The product's typefaces have no script capitals, so these are drawn, as a pen would.

#include "app/render/typeset/notation.hpp"

#include <array>
#include <sstream>

namespace residua::notation {
namespace {

/// As in SVG, with M, L and C, before they are slanted. The baseline is at y = 0, and capitals reach up to 10.
constexpr std::array<const char*, 26> penStrokes{
    "M -.5 1.3 C 0 -.8 2 -.2 3 2.5 C 4 5 4.6 8 5.2 10 C 5.6 6 6 3 6.6 .6 C 6.8 -.2 7.6 0 8.2 .6 M 2.2 3 L 6.1 3",
    "M .2 8.6 C 1 9.6 2.4 10 4 10 C 7.4 10 7 6.4 3.4 5.5 C 8.4 5.8 8.4 0 4.4 0 C 3.6 0 3 .3 2.6 .8 M 2 9.6 C 2.2 6 2.2 "
    "3 "
    "1.2 0",
    "M 5 7.4 C 6.6 10.6 2.6 10.8 1.2 7.6 C -.2 4 .8 -.1 3.8 -.1 C 5 -.1 6 .8 6.8 2",
    "M -.4 8.4 C .6 9.6 2 10 3.4 10 C 9.4 10 9.4 0 2.4 0 L .8 0 M 2.2 9.8 C 2.4 6 2.4 3 1.6 0",
    "M 5.2 8.2 C 6 10.6 1 10.6 1 7.8 C 1 6.2 2.6 5.6 4 5.6 C -.4 5.4 0 -.1 3.6 -.1 C 5 -.1 6 .8 6.6 1.8",
    "M -.2 8.8 C .6 10.4 4 9.8 7.8 10 M 3.2 9.9 C 3.4 6 3.4 3 2.4 1 C 1.8 -.3 .6 -.2 0 .8 M 3.3 5.2 L 6.6 5.2",
    "M 5 7.8 C 6.4 10.6 2.4 10.8 1 7.6 C -.6 3.4 3 .2 6.4 5 C 6.6 1 6.2 -1.6 3.8 -1.6 C 2.8 -1.6 2 -1.2 1.4 -.6",
    "M -.6 8.4 C 0 9.8 1.2 10.2 2 9.8 C 2.2 6 2.2 3 1.4 0 M 7 10 C 6.6 7 6.6 4 7 1 C 7.2 -.3 8.2 -.1 8.8 .7 M .6 4.8 L "
    "6.7 5.2",
    "M 0 8.6 C .8 10.2 3 10 5.8 10 M 3.2 10 C 3.4 6 3.4 3 2.6 0 M 0 0 L 4.4 0 C 5.2 0 5.8 .4 6.2 1",
    "M 1 7.6 C 1.2 9.8 3.6 10 7.2 10 M 5 10 C 5 6 5.6 3 4.8 .6 C 4 -1.8 .4 -1.8 .4 1.4",
    "M -.2 9 C .4 9.9 1.2 10.1 1.8 9.9 C 2 6 2 3 1.2 0 M 7 9.2 C 7 11 3.4 8.4 2 5.6 C 3.6 4.4 4.6 0 6.8 0 C 7.4 0 8 .5 "
    "8.3 1.2",
    "M 5.4 8.2 C 5.6 10.6 2.4 10.6 2.2 7.4 C 2 4.6 2.4 2 .6 0 C 2.4 1 4 -.1 5.6 -.1 C 6.4 -.1 7 .5 7.4 1.4",
    "M -.5 .8 C .2 -.6 1.4 -.2 1.8 2.5 C 2.2 5 2.2 8 2.2 10 C 3 7 4 3.6 5.4 1 C 6.6 3.6 7.6 7 8.4 10 C 8.6 7 8.8 3.6 "
    "9.4 "
    ".8 C 9.6 -.2 10.4 0 11 .6",
    "M -.5 .8 C .2 -.6 1.4 -.2 1.8 2.5 C 2 5 2 8 1.8 10 C 3.4 7 5 3 6.8 0 C 6.6 3 6.6 6 6.8 8.6 C 7 10.2 7.8 10.6 8.8 "
    "10.4",
    "M 3.6 10 C -.6 9 -.4 -.1 3.8 -.1 C 8 -.1 8.4 10 4.8 9.6 C 3.8 9.4 3.2 8.4 3.1 7.2",
    "M -.2 8.4 C .8 9.6 2.2 10 3.8 10 C 8.2 10 8 4.4 3.2 4 M 2.2 9.7 C 2.4 6 2.4 3 1.6 0",
    "M 3.4 10 C -.6 8.6 0 1.8 3.8 1.8 M 3.4 10 C 8.6 10.6 8.6 .6 1.6 .2 C 4 .4 5.4 -1.2 7 -1.2 C 7.8 -1.2 8.4 -.6 8.6 "
    "0",
    "M -.2 8.4 C .8 9.6 2.2 10 3.8 10 C 7.8 10 7.4 5.4 3.4 5 C 5 4 5.4 0 7.2 0 C 7.8 0 8.4 .5 8.7 1.2 M 2.2 9.7 C 2.4 "
    "6 "
    "2.4 3 1.6 0",
    "M 5.6 8 C 6.2 10.6 1.2 10.6 1.2 7.8 C 1.2 5.4 6.4 5.6 6.4 2.6 C 6.4 -.8 .4 -.8 .4 2.4",
    "M -.4 7.8 C -.2 10.2 3 9.8 5 9.9 C 6 9.9 7 10 7.8 10.4 M 3.8 9.9 C 4 6 4 3 3.2 0",
    "M -.6 8.8 C .2 10.2 1.6 10.4 1.4 8.4 C 1.2 5 .4 -.1 3 -.1 C 5 -.1 6.2 4 6.4 10 C 6.3 6 6.3 3 6.6 .8 C 6.8 -.2 7.6 "
    "0 "
    "8.2 .6",
    "M -.6 9.4 C 1.6 11.4 3 6 3.4 0 C 5.4 2.6 7 6 6.8 8.6 C 6.7 9.6 6.2 10 5.6 10",
    "M -.6 9.4 C 1.4 11.4 2.4 6 2.6 0 C 3.8 3 4.8 6.4 5.2 9.6 C 6 6.4 6.8 3 7.2 0 C 9 2.6 10.4 6 10.2 8.6 C 10.1 9.6 "
    "9.6 10 9 10",
    "M .2 9.2 C 1 10.2 2 10.2 2.6 8.6 L 5 1.4 C 5.6 -.2 6.8 -.2 7.6 .8 M 7 9.2 C 7 11.6 2.6 4 .8 1.4 C .2 .4 .4 0 1 0",
    "M -.6 9.2 C 1.8 11.6 3.4 6 4 1.4 M 6 10 C 8 9.6 6.4 5 4 1.4 C 2.6 -.8 1.4 -2 .4 -.6",
    "M .6 8.6 C 1.2 10.6 4 9.4 6.4 10 L .6 0 C 2.6 .8 4 -.1 5.6 -.1 C 6.4 -.1 7 .6 7.3 1.6 M 1.8 5.1 L 5.4 5.1"};

QPainterPath penPath(const char* strokes) {
    std::istringstream words(strokes);
    const auto point = [&] {
        double x = 0, y = 0;
        words >> x >> y;
        return QPointF(x, y);
    };
    QPainterPath path;
    for (char verb = 0; words >> verb;) {
        const QPointF first = point();
        if (verb == 'C') {
            const QPointF second = point();
            path.cubicTo(first, second, point());
        } else {
            verb == 'M' ? path.moveTo(first) : path.lineTo(first);
        }
    }
    return path;
}

} // namespace

Box calligraphic(QChar capital, double size, bool isBold) {
    constexpr double slant = 0.24;
    const double unit = 0.066 * size, margin = 0.06 * size;
    QPainterPath path =
        QTransform(unit, 0, slant * unit, -unit, 0, -0.02 * size).map(penPath(penStrokes.at(capital.unicode() - u'A')));
    path.translate(margin - path.boundingRect().left(), 0);
    Box box;
    box.draw(path, (isBold ? 0.115 : 0.068) * size);
    box.width += margin;
    return box;
}

} // namespace residua::notation
