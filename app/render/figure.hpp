#pragma once

// A Figure describes a view without a widget, for export. Sizes are in screen pixels: on any paper, themeFont(12) is
// the font of labels, and a figure is from 360 × 280 (one column) to 750 × 400 (two, or a slide).

#include "app/render/charts/legend.hpp"
#include "app/render/scene/scene.hpp"
#include "engine/study/view.hpp"

#include <functional>
#include <variant>

namespace residua {

/// Draws from (0, 0) to the size, on any thread. It may call paintPlot().
using Painting = std::function<void(QPainter& painter, QSizeF size, const Theme& theme)>;

/// Draws a scene into a cell, from the pane's viewpoint.
using ScenePainter = std::function<void(const std::shared_ptr<Scene>& scene, QRectF cell)>;
/// A Painting that contains scenes, which it draws by calling `paintScene`.
using CompositePainting =
    std::function<void(QPainter& painter, QSizeF size, const Theme& theme, const ScenePainter& paintScene)>;

/// One panel of a figure.
struct Pane {
    std::variant<std::shared_ptr<Scene>, Plot, Painting, CompositePainting> content;
    QString title = {};           ///< above it, if there is one
    double weight = 1;            ///< its share of its row's width
    std::string viewpoint = {};   ///< of a scene, from Scene::viewpoint(); without one, the whole is framed
    std::string view = {};        ///< whose settings hold for it; empty for the figure's own
    QString letter = {};          ///< before its title
    std::vector<Note> notes = {}; ///< in shares; a plot has its own
    std::size_t panel = 0;        ///< which of a style's panels has made it
};

/// A title and panes, which are laid out in as many rows as suit the paper. All text is plain, but for
/// $formulas$.
struct Figure {
    QString title, subtitle; ///< left out unless Paper::titled
    std::vector<Pane> panes;
    QString caption = {};    ///< below all
    QString typeface = {};   ///< an installed family; empty for the product's own
    std::size_t columns = 0; ///< panes in a row; 0 for what suits the paper
    QStringList series = {}; ///< the names by which a style knows its curves
};

/// The one legend of its plots whose naming is `shared`.
Legend sharedLegendOf(const Figure& figure);

/// A figure that moves. `frame` is called for each step in turn.
struct Animation {
    std::vector<std::int64_t> steps;
    double framesPerSecond = 10;
    std::function<Figure(std::int64_t step, TaskControl& control)> frame;
};

/// Makes an application with no screen if there is none. Fonts need one, so call it before making a figure.
void ensureApplication();

} // namespace residua
