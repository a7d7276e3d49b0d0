#pragma once

#include "app/render/figure.hpp"
#include "app/render/paper.hpp"
#include "app/render/scene/offscreen.hpp"

namespace residua {

/// The light theme on white, with more ink than a screen needs.
const Theme& paperTheme();

/// Lays figures out and paints them, on any one thread. One renderer serves all the frames of a film or the figures of
/// a report, and starts OpenGL once. Its functions throw Cancelled.
class FigureRenderer {
public:
    explicit FigureRenderer(TaskControl& control, const Theme& theme = paperTheme())
        : control_(control), theme_(theme) {}

    /// The figure without the scenes that cannot be drawn for lack of OpenGL, about which it warns. Throws
    /// NothingToExport if no pane is left. Paint only what this returns.
    Figure drawable(Figure figure);
    /// Paints from (0, 0) to Paper::units().
    void paint(QPainter& painter, const Figure& figure, const Paper& paper);
    /// The figure as an image whose metadata holds the resolution.
    QImage image(const Figure& figure, const Paper& paper);
    /// Where the last figure's panes were painted, below their titles, in its units.
    const std::vector<QRectF>& paneRooms() const { return paneRooms_; }

private:
    /// Returns the rectangle of the pane's content.
    QRectF paintPane(QPainter& painter, const Pane& pane, QRectF room, double pixelRatio);
    void paintScene(QPainter& painter, Scene& scene, const std::string& viewpoint, QSizeF size, double pixelRatio);

    TaskControl& control_;
    const Theme& theme_;
    std::vector<QRectF> paneRooms_;
    Offscreen offscreen_;
    bool warned_ = false;
};

/// Paints a figure for a widget, untitled, from (0, 0) to `units` at the painter's scale. Returns the panes'
/// rectangles.
std::vector<QRectF> paintFigure(QPainter& painter, const Figure& figure, QSizeF units, const Theme& theme,
                                TaskControl& control);

} // namespace residua
