#pragma once

#include "app/ui/main_thread.hpp"

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace residua {

/// An offscreen OpenGL context of the kind that the window's widgets get. It belongs to the thread that creates it.
class DisplayContext final : public QOpenGLContext {
public:
    DisplayContext() {
        if (create())
            onMainThread([this] {
                if (thread() != qApp->thread() && !supportsThreadedOpenGL())
                    return;
                surface_.reset(new QOffscreenSurface);
                surface_->setFormat(format());
                surface_->create();
            });
    }
    ~DisplayContext() override { doneCurrent(); }

    /// Makes it the thread's current context. False if the display offers this thread no OpenGL 3.2.
    bool enter() { return surface_ && makeCurrent(surface_.get()) && format().version() >= std::pair(3, 2); }

private:
    QScopedPointer<QOffscreenSurface, QScopedPointerDeleteLater> surface_; ///< made and deleted on the main thread
};

} // namespace residua
