#pragma once

#include "app/render/scene/scene_view.hpp"

namespace residua {

/// Shows a scene under its overlay. It lies on top of whatever it draws with, and so takes the mouse.
class SceneCanvas : public QWidget {
public:
    /// Of the kind that suits the display.
    static SceneCanvas* make(Scene& scene, SceneView* view);
    /// Whether the CPU does the drawing.
    static bool isSoftware();

    /// Draws the scene as it is now.
    virtual void draw() = 0;

protected:
    explicit SceneCanvas(SceneView* view) : QWidget(view), view_(*view) { setMouseTracking(true); }

    SceneView& view_;
};

} // namespace residua
