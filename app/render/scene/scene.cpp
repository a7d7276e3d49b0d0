#include "app/render/scene/scene.hpp"

#include <QStringList>

#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkLight.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkNew.h>
#include <vtkRenderer.h>

#include <algorithm>
#include <cmath>

VTK_MODULE_INIT(vtkRenderingOpenGL2)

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

double Scene::framedScale(QSizeF size) const {
    std::array<double, 6> bounds{};
    renderer_->ComputeVisiblePropBounds(bounds.data());
    const QSizeF room = size.shrunkBy(margins());
    if (bounds[0] > bounds[1] || room.isEmpty())
        return 0;
    const vtkMatrix4x4& view = *renderer_->GetActiveCamera()->GetViewTransformMatrix();
    const auto extent = [&](int row) {
        double sum = 0;
        for (int axis = 0; axis < 3; ++axis)
            sum += std::abs(view.GetElement(row, axis)) * (bounds[2 * axis + 1] - bounds[2 * axis]);
        return sum;
    };
    return std::max(extent(0) / room.width(), extent(1) / room.height()) * size.height() / 2;
}

void Scene::frame(QSizeF size) {
    const QRectF room = QRectF({}, size).marginsRemoved(margins());
    if (room.isEmpty())
        return;
    renderer_->ResetCamera();
    vtkCamera& camera = *renderer_->GetActiveCamera();
    if (const double scale = framedScale(size); scale > 0)
        camera.SetParallelScale(scale);
    camera.SetWindowCenter(1 - 2 * room.center().x() / size.width(), 2 * room.center().y() / size.height() - 1);
    renderer_->ResetCameraClippingRange();
}

std::string Scene::viewpoint(QSizeF size) const {
    vtkCamera& camera = *renderer_->GetActiveCamera();
    QStringList numbers;
    for (const double* vector : {camera.GetViewPlaneNormal(), camera.GetViewUp(), camera.GetFocalPoint()})
        for (int axis = 0; axis < 3; ++axis)
            numbers << QString::number(vector[axis], 'g', 15);
    numbers << QString::number(framedScale(size) / camera.GetParallelScale(), 'g', 15);
    return numbers.join(' ').toStdString();
}

bool Scene::lookAs(std::string_view viewpoint, QSizeF size) {
    std::vector<double> numbers;
    for (const QString& word : QString::fromUtf8(viewpoint).split(' ')) {
        bool read = false;
        if (!std::isfinite(numbers.emplace_back(word.toDouble(&read))) || !read)
            return false;
    }
    if (numbers.size() != 10 || numbers[9] <= 0)
        return false;
    const std::array direction{numbers[0], numbers[1], numbers[2]}, up{numbers[3], numbers[4], numbers[5]};
    std::array<double, 3> across{};
    vtkMath::Cross(direction.data(), up.data(), across.data());
    if (std::abs(vtkMath::Norm(across.data()) - 1) > 0.5)
        return false;

    if (!flat_)
        lookFrom(direction, up);
    frame(size);
    vtkCamera& camera = *renderer_->GetActiveCamera();
    std::array<double, 3> eye{};
    for (int axis = 0; axis < 3; ++axis)
        eye[axis] = numbers[6 + axis] + camera.GetDistance() * camera.GetViewPlaneNormal()[axis];
    camera.SetPosition(eye.data());
    camera.SetFocalPoint(&numbers[6]);
    camera.Zoom(numbers[9]);
    renderer_->ResetCameraClippingRange();
    return true;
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

} // namespace residua
