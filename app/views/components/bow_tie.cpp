#include "app/views/components/bow_tie.hpp"

#include "app/render/scene/shapes.hpp"
#include "app/ui/wording.hpp"

#include <QPainter>

#include <cmath>

namespace residua {

QString partName(BowTiePart part) {
    constexpr std::array<const char*, bowTieParts> names{"In", "Core", "Tendrils", "Out", "Apart"};
    return names.at(static_cast<int>(part));
}

QColor partColour(BowTiePart part, const Components& components, const Theme& theme) {
    const QColor core(components.colours[components.partStart[static_cast<int>(BowTiePart::core)]]);
    if (part == BowTiePart::core)
        return core;
    return part == BowTiePart::in || part == BowTiePart::out ? blend(theme.panel, core, 0.4) : theme.neutral;
}

void paintBowTie(QPainter& painter, QSizeF size, const Components& components, const Theme& theme) {
    using enum BowTiePart;
    constexpr double textHeight = 36;
    const double column = size.width() / 4, room = std::min(size.height() - textHeight - 6, column),
                 middle = 4 + room / 2;
    Index most = 1;
    for (const BowTiePart part : {in, core, out, tendrils, apart})
        most = std::max(most, components.verticesIn(part));
    // Areas follow the numbers of vertices, but nothing that exists is too small to see.
    const auto reachOf = [&](BowTiePart part) {
        const Index count = components.verticesIn(part);
        return count == 0 ? 0 : std::max(2.5, room / 2 * std::sqrt(1.0 * count / most));
    };
    const auto caption = [&](BowTiePart part, const QRectF& box, Qt::Alignment alignment) {
        painter.setPen(theme.muted);
        painter.drawText(box, partName(part), QTextOption(alignment | Qt::AlignTop));
        painter.setPen(theme.text);
        painter.drawText(box, countText(components.verticesIn(part)), QTextOption(alignment | Qt::AlignBottom));
    };
    const auto use = [&](BowTiePart part) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(partColour(part, components, theme));
    };
    painter.setFont(themeFont(12));
    const QPointF centre(1.5 * column, middle);
    for (const auto& [part, side] : {std::pair{in, -1.0}, {out, 1.0}}) {
        const double reach = reachOf(part), neck = side * (reachOf(core) + 2), tail = side * (column + 14);
        use(part);
        if (reach > 0)
            painter.drawPolygon(QPolygonF{centre + QPointF(neck, -reach / 4), centre + QPointF(tail, -reach),
                                          centre + QPointF(tail, reach), centre + QPointF(neck, reach / 4)});
    }
    use(core);
    painter.drawEllipse(centre, reachOf(core), reachOf(core));
    for (const auto& [part, place] : {std::pair{in, 0}, {core, 1}, {out, 2}})
        caption(part, QRectF(place * column, room + 8, column, 32), Qt::AlignHCenter);
    caption(tendrils, QRectF(3 * column + 8, room + 8 - 42, column - 8, 32), Qt::AlignLeft);
    caption(apart, QRectF(3 * column + 8, room + 8, column - 8, 32), Qt::AlignLeft);
}

} // namespace residua
