#pragma once

#include "app/ui/theme.hpp"

#include <QPointF>

#include <optional>

class QPainter;

namespace residua {

/// An author's words on a figure, perhaps with an arrow.
struct Note {
    QPointF at; ///< their middle
    std::optional<QPointF> target;
    QString text;

    template <class Map>
    Note mapped(const Map& map) const {
        return {map(at), target ? std::optional(map(*target)) : std::nullopt, text};
    }
};

/// Paints one whose points are pixels. The words stay within `room`.
void paintNote(QPainter& painter, const Note& note, const QRectF& room, const Theme& theme);

} // namespace residua
