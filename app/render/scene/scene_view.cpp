#include "app/render/scene/scene_view.hpp"

#include "app/render/scene/scene_canvas.hpp"

#include <QMouseEvent>
#include <QSurfaceFormat>
#include <QTimer>

#include <QVTKOpenGLNativeWidget.h>
#include <vtkCamera.h>
#include <vtkMatrix4x4.h>
#include <vtkRenderer.h>

#include <cmath>

namespace residua {

SceneView::SceneView(std::shared_ptr<Scene> scene)
    : scene_(std::move(scene)), canvas_(SceneCanvas::make(*scene_, this)) {
    setMinimumSize(240, 180);
    setFocusPolicy(Qt::ClickFocus);
    canvas_->installEventFilter(this);
}

SceneView::~SceneView() {
    delete canvas_;
}

void SceneView::chooseSurfaceFormat() {
    QSurfaceFormat::setDefaultFormat(QVTKOpenGLNativeWidget::defaultFormat());
}

bool SceneView::drawsInSoftware() {
    return SceneCanvas::isSoftware();
}

void SceneView::redraw() {
    if (!std::exchange(drawIsDue_, true))
        QTimer::singleShot(0, this, &SceneView::draw);
}

void SceneView::frame() {
    setViewpoint({});
}

std::string SceneView::viewpoint() const {
    return framed_ ? heldViewpoint_ : scene_->viewpoint(size());
}

void SceneView::setViewpoint(const std::string& viewpoint) {
    framed_ = true;
    heldViewpoint_ = scene_->lookAs(viewpoint, size()) ? viewpoint : "";
    if (heldViewpoint_.empty())
        scene_->frame(size());
    redraw();
}

void SceneView::restyle() {
    if (styledFor_ == &theme() && styledRatio_ == devicePixelRatio())
        return;
    styledFor_ = &theme();
    styledRatio_ = devicePixelRatio();
    scene_->restyle(theme(), styledRatio_);
}

void SceneView::draw() {
    drawIsDue_ = false;
    restyle();
    scene_->followCamera(size());
    scene_->renderer().ResetCameraClippingRange();
    if (isVisible())
        canvas_->draw();
}

void SceneView::resizeEvent(QResizeEvent*) {
    canvas_->setGeometry(rect());
    if (framed_)
        setViewpoint(heldViewpoint_);
    redraw();
}

void SceneView::showEvent(QShowEvent*) {
    restyle();
    redraw();
}

void SceneView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        redraw();
}

bool SceneView::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::DevicePixelRatioChange)
        redraw();
    if (!event->isSinglePointEvent())
        return false;
    const auto& pointer = *static_cast<QSinglePointEvent*>(event);
    const QPointF at = pointer.position();
    const QPoint display = (QPointF(at.x(), height() - at.y()) * devicePixelRatio()).toPoint();
    switch (event->type()) {
    case QEvent::MouseButtonPress:
        gesture_.press(at);
        return true;
    case QEvent::MouseMove:
        if (pointer.buttons() == Qt::NoButton)
            emit hovered(display);
        else if (const auto from = gesture_.moveTo(at))
            drag(*from, at,
                 scene_->isFlat() || pointer.buttons() != Qt::LeftButton || pointer.modifiers() == Qt::ShiftModifier);
        return true;
    case QEvent::MouseButtonRelease:
        if (pointer.button() == Qt::LeftButton && gesture_.isClick())
            emit clicked(display, pointer.modifiers());
        return true;
    case QEvent::MouseButtonDblClick:
        gesture_.press(at, true);
        frame();
        emit moved();
        return true;
    case QEvent::Wheel:
        zoom(at, std::pow(1.2, static_cast<QWheelEvent*>(event)->angleDelta().y() / 120.0));
        return true;
    default:
        return false;
    }
}

void SceneView::drag(QPointF from, QPointF to, bool pans) {
    constexpr double degreesAPixel = 0.4;
    vtkCamera& camera = *scene_->renderer().GetActiveCamera();
    const QPointF way = to - from;
    if (pans) {
        const double perPixel = 2 * camera.GetParallelScale() / height();
        const vtkMatrix4x4& view = *camera.GetViewTransformMatrix();
        std::array<double, 3> eye{}, focus{};
        for (int axis = 0; axis < 3; ++axis) {
            const double shift = perPixel * (way.y() * view.GetElement(1, axis) - way.x() * view.GetElement(0, axis));
            eye[axis] = camera.GetPosition()[axis] + shift;
            focus[axis] = camera.GetFocalPoint()[axis] + shift;
        }
        camera.SetPosition(eye.data());
        camera.SetFocalPoint(focus.data());
    } else {
        camera.Azimuth(-degreesAPixel * way.x());
        camera.Elevation(std::clamp(degreesAPixel * way.y(), -80.0, 80.0));
        camera.OrthogonalizeViewUp();
    }
    framed_ = false;
    redraw();
    emit moved();
}

void SceneView::zoom(QPointF at, double factor) {
    vtkCamera& camera = *scene_->renderer().GetActiveCamera();
    const double* focus = camera.GetFocalPoint();
    const QPointF middle = scene_->project({focus[0], focus[1], focus[2]}, size());
    camera.Zoom(factor);
    drag(middle + factor * (at - middle), at, true); // the point under the pointer stays there
}

} // namespace residua
