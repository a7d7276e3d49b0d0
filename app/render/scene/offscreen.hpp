#pragma once

#include "app/render/scene/scene.hpp"
#include "kernels/base/task_control.hpp"

class vtkRenderWindow; // NOLINT(readability-identifier-naming)

namespace residua {

class DisplayContext;

/// Draws scenes that are in no widget: through EGL, which needs no display, or else as the window does. It belongs to
/// the thread that first uses it.
class Offscreen {
public:
    explicit Offscreen(bool smoothsEdges = true);
    ~Offscreen();

    /// Starts OpenGL the first time. False if there is none. The application's thread must be handling events.
    bool works();
    /// The same through EGL alone, which never waits for that thread.
    bool worksWithEgl();
    /// What the driver says of itself, its renderer's name included. Only if it works().
    QByteArray capabilities();
    /// What the renderer's camera sees. Only if it works(). Throws Cancelled.
    QImage picture(vtkRenderer& renderer, QSize pixels, TaskControl& control);

private:
    void startOnDisplay();

    int samples_;
    bool triedEgl_ = false;
    std::unique_ptr<DisplayContext> display_; ///< null unless EGL has failed
    vtkRenderWindow* window_ = nullptr;
};

} // namespace residua
