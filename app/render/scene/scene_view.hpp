#pragma once

#include "app/render/scene/scene.hpp"
#include "app/ui/gesture.hpp"

#include <QWidget>

namespace residua {

class SceneCanvas;

/// Shows a scene. Dragging turns it, or pans it if it is flat; the wheel zooms; a double click frames it again.
class SceneView : public QWidget {
    Q_OBJECT

public:
    explicit SceneView(std::shared_ptr<Scene> scene);
    ~SceneView() override;

    /// Call once, before the application is made.
    static void chooseSurfaceFormat();

    /// Whether OpenGL runs on the CPU, so that detail is expensive.
    static bool drawsInSoftware();

    /// Schedules a repaint after the scene has changed.
    void redraw();
    /// Frames the scene, now and whenever the view is resized, until the user moves the camera.
    void frame();
    /// As Scene::viewpoint(), but empty while the scene is framed.
    std::string viewpoint() const;
    /// Holds this camera, through resizing too, until the user moves it. An empty or unreadable one frames the scene.
    void setViewpoint(const std::string& viewpoint);

signals:
    /// The user has moved the camera, or framed the scene again.
    void moved();
    /// `at` is in VTK's display coordinates, here and in hovered().
    void clicked(QPoint at, Qt::KeyboardModifiers modifiers);
    void hovered(QPoint at);
    /// A new picture is on show.
    void drawn();

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;
    void drag(QPointF from, QPointF to, bool pans);
    void zoom(QPointF at, double factor);
    void restyle();
    void draw();

    std::shared_ptr<Scene> scene_;
    SceneCanvas* canvas_;
    std::string heldViewpoint_;
    Gesture gesture_;
    const Theme* styledFor_ = nullptr;
    double styledRatio_ = 0;
    bool framed_ = true, drawIsDue_ = false;
};

} // namespace residua
