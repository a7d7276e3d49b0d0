#pragma once

#include "app/ui/theme.hpp"

#include <QRectF>

#include <functional>
#include <optional>

class QPainter;

namespace residua {

/// An author's words on a figure, perhaps with an arrow.
struct Note {
    QPointF at; ///< their middle
    std::optional<QPointF> target;
    QString text;
    bool inShares = false; ///< its points are shares of its pane from the lower left, and not values of a plot's axes
};

/// A note in pixels.
class PlacedNote {
public:
    /// `pixelOf` maps the note's points. The words stay within `room`.
    PlacedNote(const Note& note, const QRectF& room, const std::function<QPointF(QPointF)>& pixelOf);
    /// Of a note in shares.
    PlacedNote(const Note& note, const QRectF& pane);

    const QRectF& box() const { return box_; }
    void paint(QPainter& painter, const Theme& theme) const;

private:
    QString text_;
    QRectF box_;
    std::optional<QPointF> target_;
};

} // namespace residua
