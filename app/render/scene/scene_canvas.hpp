#pragma once

#include "app/render/scene/scene_view.hpp"

namespace residua {

/// The child of a SceneView that shows the rendered scene and its overlay. It is on top, so it gets the mouse events.
class SceneCanvas : public QWidget {
public:
    /// Creates the implementation that suits the display.
    static SceneCanvas* make(Scene& scene, SceneView* view);
    /// Whether the CPU does the drawing.
    static bool isSoftware();

    /// Draws the scene as it is now.
    virtual void draw() = 0;

protected:
    explicit SceneCanvas(SceneView* view) : QWidget(view), view_(*view) { setMouseTracking(true); }

    SceneView& view_;
};

/// A renderer that another thread can draw while the original changes. It shares only the arrays of numbers, which a
/// scene replaces and never rewrites, so it takes no longer for a large scene than for a small one.
std::shared_ptr<vtkRenderer> copyOf(vtkRenderer& renderer);

} // namespace residua
