#include "app/scene/scene.hpp"

#include <QPainter>

#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkEGLRenderWindow.h>
#include <vtkLight.h>
#include <vtkLogger.h>
#include <vtkMatrix4x4.h>
#include <vtkNew.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>

VTK_MODULE_INIT(vtkRenderingOpenGL2)
VTK_MODULE_INIT(vtkRenderingFreeType)

namespace residua {

Scene::Scene() : renderer_(vtkRenderer::New()) {
    renderer_->GetActiveCamera()->ParallelProjectionOn();
    renderer_->SetUseOIT(false); // it would turn off multisampling
    // From above the viewer's left shoulder, so that the faces of a box differ, and more weakly from the right.
    for (const auto& [x, y, intensity] : {std::array{-0.4, 0.8, 0.8}, std::array{1.2, 0.0, 0.4}}) {
        vtkNew<vtkLight> light;
        light->SetLightTypeToCameraLight();
        light->SetPosition(x, y, 1);
        light->SetIntensity(intensity);
        renderer_->AddLight(light);
    }
}

Scene::~Scene() {
    renderer_->Delete();
}

void Scene::lookFaceOn(int acrossAxis) {
    constexpr std::array<std::array<double, 3>, 3> directions{{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}};
    lookFrom(directions.at(acrossAxis), acrossAxis == 2 ? std::array{0.0, 1.0, 0.0} : std::array{0.0, 0.0, 1.0});
    flat_ = true;
}

void Scene::lookFrom(std::array<double, 3> direction, std::array<double, 3> up) {
    vtkCamera& camera = *renderer_->GetActiveCamera();
    camera.SetFocalPoint(0, 0, 0);
    camera.SetPosition(direction.data());
    camera.SetViewUp(up.data());
    camera.OrthogonalizeViewUp();
    flat_ = false;
}

void Scene::frame(QSizeF size) {
    std::array<double, 6> bounds{};
    renderer_->ComputeVisiblePropBounds(bounds.data());
    const QRectF room = QRectF({}, size).marginsRemoved(margins());
    if (bounds[0] > bounds[1] || room.isEmpty())
        return;
    renderer_->ResetCamera(bounds.data());

    vtkCamera& camera = *renderer_->GetActiveCamera();
    const vtkMatrix4x4& view = *camera.GetViewTransformMatrix();
    const auto extent = [&](int row) {
        double sum = 0;
        for (int axis = 0; axis < 3; ++axis)
            sum += std::abs(view.GetElement(row, axis)) * (bounds[2 * axis + 1] - bounds[2 * axis]);
        return sum;
    };
    if (const double perPixel = std::max(extent(0) / room.width(), extent(1) / room.height()); perPixel > 0)
        camera.SetParallelScale(perPixel * size.height() / 2);
    camera.SetWindowCenter(1 - 2 * room.center().x() / size.width(), 2 * room.center().y() / size.height() - 1);
    renderer_->ResetCameraClippingRange();
}

void Scene::restyle(const Theme& theme, double /*pixelRatio*/) {
    renderer_->SetBackground(theme.canvas.redF(), theme.canvas.greenF(), theme.canvas.blueF());
}

QPointF Scene::project(std::array<double, 3> point, QSizeF size) const {
    const double aspect = size.width() / size.height();
    const std::array world{point[0], point[1], point[2], 1.0};
    std::array<double, 4> at{};
    renderer_->GetActiveCamera()
        ->GetCompositeProjectionTransformMatrix(aspect, -1, 1)
        ->MultiplyPoint(world.data(), at.data());
    return {(1 + at[0] / at[3]) * size.width() / 2, (1 - at[1] / at[3]) * size.height() / 2};
}

QImage Scene::picture(QSize size, double pixelRatio, const Theme& theme) {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF); // the caller says it if OpenGL is missing
    const QSize pixels = size * pixelRatio;
    vtkNew<vtkEGLRenderWindow> window;
    window->SetShowWindow(false);
    window->SetOffScreenRendering(1);
    window->SetSize(pixels.width(), pixels.height());
    window->SetMultiSamples(4);
    window->Initialize();
    if (!window->GetInitialized())
        return {};

    restyle(theme, pixelRatio);
    window->AddRenderer(renderer_);
    frame(size);
    window->Render();
    vtkNew<vtkUnsignedCharArray> bytes;
    window->GetPixelData(0, 0, pixels.width() - 1, pixels.height() - 1, 1, bytes, 0);
    window->RemoveRenderer(renderer_);

    QImage image =
        QImage(bytes->GetPointer(0), pixels.width(), pixels.height(), 3 * pixels.width(), QImage::Format_RGB888)
            .flipped()
            .convertToFormat(QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    paintOverlay(painter, size, theme);
    return image;
}

} // namespace residua
