#include "app/render/scene/scene_canvas.hpp"

#include "app/render/scene/display_context.hpp"
#include "app/render/scene/offscreen.hpp"
#include "engine/base/worker.hpp"

#include <QOpenGLFunctions>
#include <QPainter>
#include <QScopeGuard>

#include <QVTKOpenGLNativeWidget.h>
#include <vtkGenericOpenGLRenderWindow.h>

#include <optional>
#include <utility>

namespace residua {
namespace {

bool namesSoftware(const QByteArray& renderer) {
    return renderer.contains("llvmpipe") || renderer.contains("softpipe");
}

/// Unset if the display offers no OpenGL 3.2.
std::optional<QByteArray> displaysRenderer() {
    DisplayContext context;
    if (!context.enter())
        return std::nullopt;
    return reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
}

struct Graphics {
    enum class Way { none, direct, background } way;
    bool software;
};

/// A display that renders in software would make the window's thread wait for every pixel of the window. EGL spares it
/// that, and may even reach a GPU that the display cannot, as on a server.
const Graphics& graphics() {
    static const Graphics found = []() -> Graphics {
        const std::optional<QByteArray> renderer = displaysRenderer();
        if (renderer && !namesSoftware(*renderer))
            return {Graphics::Way::direct, false};
        if (Offscreen offscreen(false); renderer && offscreen.worksWithEgl())
            return {Graphics::Way::background, namesSoftware(offscreen.capabilities())};
        return {renderer ? Graphics::Way::direct : Graphics::Way::none, true};
    }();
    return found;
}

/// For want of OpenGL, it shows only the scenes that paint themselves.
class PaintedCanvas final : public SceneCanvas {
public:
    PaintedCanvas(const Scene& scene, SceneView* view) : SceneCanvas(view), scene_(scene) {}
    void draw() override { update(); }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme().canvas);
        if (scene_.paintsFlat()) {
            painter.setRenderHint(QPainter::Antialiasing);
            scene_.paintFlat(painter, size());
            scene_.paintOverlay(painter, size(), theme());
            return;
        }
        painter.setPen(theme().muted);
        painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         "This picture needs OpenGL 3.2, which this display does not offer. A graphics driver or Mesa "
                         "provides it. Everything else works.");
    }

    const Scene& scene_;
};

/// Draws on the window's thread, into a widget that lies underneath.
class DirectCanvas final : public SceneCanvas {
public:
    DirectCanvas(Scene& scene, SceneView* view)
        : SceneCanvas(view), scene_(scene), widget_(new QVTKOpenGLNativeWidget(view)) {
        widget_->stackUnder(this);
        widget_->setFocusPolicy(Qt::NoFocus);
        widget_->renderWindow()->SetMultiSamples(isSoftware() ? 0 : 4);
        widget_->renderWindow()->AddRenderer(&scene.renderer());
        connect(widget_, &QOpenGLWidget::frameSwapped, this, [this] {
            if (std::exchange(isFresh_, false))
                emit view_.drawn();
        });
    }
    ~DirectCanvas() override { delete widget_; }

    void draw() override {
        isFresh_ = widget_->isValid();
        if (isFresh_)
            widget_->renderWindow()->Render();
        update();
    }

private:
    void resizeEvent(QResizeEvent* /*event*/) override { widget_->setGeometry(geometry()); }
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        scene_.paintOverlay(painter, size(), theme());
    }

    Scene& scene_;
    QVTKOpenGLNativeWidget* widget_;
    bool isFresh_ = false;
};

/// Draws a copy of the scene on a thread of its own. Changes that come meanwhile make one more picture.
class BackgroundCanvas final : public SceneCanvas {
public:
    BackgroundCanvas(Scene& scene, SceneView* view) : SceneCanvas(view), scene_(scene) {
        setAttribute(Qt::WA_OpaquePaintEvent);
        frame_->AddRenderer(&scene.renderer());
    }

    void draw() override {
        const QSize pixels = size() * devicePixelRatio();
        frame_->SetSize(pixels.width(), pixels.height());
        isStale_ = isBusy_;
        if (isBusy_ || size().isEmpty())
            return;
        isBusy_ = true;
        // Painted now, so that labels and marks keep their places on the picture while the camera moves.
        QImage overlay(pixels, QImage::Format_ARGB32_Premultiplied);
        overlay.setDevicePixelRatio(devicePixelRatio());
        overlay.fill(Qt::transparent);
        paintOverlay(overlay);
        worker_.start([this, overlay, renderer = copyOf(scene_.renderer())](TaskControl& control) {
            thread_local Offscreen offscreen(!isSoftware());
            QImage picture;
            const QScopeGuard deliver([&] { QMetaObject::invokeMethod(this, [this, picture] { present(picture); }); });
            if (!offscreen.worksWithEgl())
                return;
            picture = offscreen.picture(*renderer, overlay.size(), control);
            picture.setDevicePixelRatio(overlay.devicePixelRatio());
            QPainter(&picture).drawImage(0, 0, overlay);
        });
    }

private:
    void paintOverlay(QImage& overlay) const {
        QPainter painter(&overlay);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(font());
        painter.setPen(theme().text);
        scene_.paintOverlay(painter, size(), theme());
    }

    void present(const QImage& picture) {
        picture_ = picture;
        isBusy_ = false;
        update();
        emit view_.drawn();
        if (isStale_)
            view_.redraw();
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        if (picture_.deviceIndependentSize() != size())
            painter.fillRect(rect(), theme().canvas);
        painter.drawImage(0, 0, picture_);
    }

    Scene& scene_;
    vtkNew<vtkGenericOpenGLRenderWindow> frame_; ///< never drawn in: pickers take the size of the view from it
    QImage picture_;
    bool isBusy_ = false, isStale_ = false;
    Worker worker_;
};

} // namespace

SceneCanvas* SceneCanvas::make(Scene& scene, SceneView* view) {
    if (graphics().way == Graphics::Way::none)
        return new PaintedCanvas(scene, view);
    if (graphics().way == Graphics::Way::direct)
        return new DirectCanvas(scene, view);
    return new BackgroundCanvas(scene, view);
}

bool SceneCanvas::isSoftware() {
    return graphics().software;
}

} // namespace residua
