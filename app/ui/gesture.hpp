#pragma once

#include <QPointF>

#include <optional>
#include <utility>

namespace residua {

/// Tells a click from a drag, and from the release that Qt sends after a double click.
class Gesture {
public:
    void press(QPointF at, bool isDoubleClick = false) {
        last_ = at;
        isFirst_ = !isDoubleClick;
        drags_ = false;
    }
    /// Takes a mouse move and returns the drag's previous position; unset while the movement is too small to be a drag.
    std::optional<QPointF> moveTo(QPointF at) {
        drags_ = drags_ || (at - last_).manhattanLength() > 3;
        return drags_ ? std::optional(std::exchange(last_, at)) : std::nullopt;
    }
    bool isClick() const { return isFirst_ && !drags_; }

private:
    QPointF last_;
    bool isFirst_ = false, drags_ = false;
};

} // namespace residua
