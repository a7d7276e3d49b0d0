#pragma once

#include "app/render/figure.hpp"
#include "engine/base/worker.hpp"

namespace residua {

/// A worker that may draw figures for a widget.
class Easel : public Worker {
public:
    /// Their charts are drawn on the window's thread, which therefore serves it while it waits.
    ~Easel();
};

/// Paints from (0, 0) to `units`, at the painter's scale, and returns where the panes lie.
std::vector<QRectF> paintFigure(QPainter& painter, const Figure& figure, QSizeF units, const Theme& theme,
                                TaskControl& control);

} // namespace residua
