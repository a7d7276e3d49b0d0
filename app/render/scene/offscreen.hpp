#pragma once

#include "app/render/scene/scene.hpp"
#include "kernels/base/task_control.hpp"

class vtkRenderWindow; // NOLINT(readability-identifier-naming)

namespace residua {

class DisplayContext;

/// Renders scenes to images: through EGL, which needs no display, or else through a DisplayContext. It belongs to the
/// thread that first uses it.
class Offscreen {
public:
    explicit Offscreen(bool smoothsEdges = true);
    ~Offscreen();

    /// Starts OpenGL the first time. False if there is none. The application's thread must be handling events.
    bool works();
    /// The same through EGL alone, which never waits for that thread.
    bool worksWithEgl();
    /// The OpenGL driver's description, with its renderer's name. Needs works().
    QByteArray capabilities();
    /// Renders the view of the renderer's camera. Needs works(). Throws Cancelled.
    QImage picture(vtkRenderer& renderer, QSize pixels, TaskControl& control);

private:
    void startOnDisplay();

    int samples_;
    bool triedEgl_ = false;
    std::unique_ptr<DisplayContext> display_; ///< null unless EGL has failed
    vtkRenderWindow* window_ = nullptr;
};

} // namespace residua
