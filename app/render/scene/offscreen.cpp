#include "app/render/scene/offscreen.hpp"

#include "app/render/scene/display_context.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <QScopeGuard>
#include <QScopedValueRollback>

#include <vtkCamera.h>
#include <vtkEGLRenderWindow.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkRenderer.h>
#include <vtkSmartPointer.h>
#include <vtkUnsignedCharArray.h>

#include <mutex>
#include <utility>

namespace residua {
namespace {

/// Starting and ending a window touches what all of VTK's windows share.
std::mutex lifetimes;

/// A failure to start EGL is the caller's to report.
thread_local bool isTryingEgl = false;

/// Makes VTK's warnings Qt's, so that one handler sees both.
void passOnWarnings() {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    const auto pass = [](void* /*unused*/, const vtkLogger::Message& said) {
        if (!isTryingEgl)
            qWarning("VTK: %s", said.message);
    };
    vtkLogger::AddCallback("residua", pass, nullptr, vtkLogger::VERBOSITY_WARNING);
}

} // namespace

Offscreen::Offscreen(bool smoothsEdges) : samples_(smoothsEdges ? 4 : 0) {
    static std::once_flag once;
    std::call_once(once, passOnWarnings);
}

Offscreen::~Offscreen() {
    if (window_ == nullptr)
        return;
    const std::lock_guard lock(lifetimes);
    if (display_)
        display_->enter();
    window_->Delete();
}

bool Offscreen::works() {
    // The command line's platform has no display.
    if (!worksWithEgl() && !display_ && QGuiApplication::platformName() != "offscreen")
        startOnDisplay();
    return window_ != nullptr;
}

bool Offscreen::worksWithEgl() {
    if (!std::exchange(triedEgl_, true)) {
        const std::lock_guard lock(lifetimes);
        const QScopedValueRollback quiet(isTryingEgl, true);
        vtkEGLRenderWindow* window = vtkEGLRenderWindow::New();
        window->SetShowWindow(false);
        window->SetOffScreenRendering(1);
        window->SetMultiSamples(samples_);
        if (window->GetNumberOfDevices() > 0) // VTK would take the first of none
            window->Initialize();
        if (window->GetInitialized())
            window_ = window;
        else
            window->Delete();
    }
    return window_ != nullptr && !display_;
}

void Offscreen::startOnDisplay() {
    display_ = std::make_unique<DisplayContext>();
    if (!display_->enter())
        return;
    const std::lock_guard lock(lifetimes);
    vtkGenericOpenGLRenderWindow* window = vtkGenericOpenGLRenderWindow::New();
    window->SetOpenGLSymbolLoader(
        [](void* context, const char* name) { return static_cast<DisplayContext*>(context)->getProcAddress(name); },
        display_.get());
    window->SetIsCurrent(true);
    window->SetFrameBlitModeToNoBlit();
    window->SetForceMaximumHardwareLineWidth(1); // Qt's core profile refuses wider lines
    window->SetMultiSamples(samples_);
    // The override would put OpenGL's own state back, in which the earlier of two shapes at one depth is seen.
    window->vtkOpenGLRenderWindow::OpenGLInit();
    window_ = window;
}

QByteArray Offscreen::capabilities() {
    return window_->ReportCapabilities();
}

/// Tile by tile, so that neither the driver's limit on sizes nor the memory of multisampling matters.
QImage Offscreen::picture(vtkRenderer& renderer, QSize pixels, TaskControl& control) {
    constexpr int longestTile = 2048;
    const auto share = [](int length) {
        const int tiles = (length + longestTile - 1) / longestTile;
        return (length + tiles - 1) / tiles;
    };
    const QSize tile(share(pixels.width()), share(pixels.height()));
    QImage image(pixels, QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    QPainter painter(&image);
    if (display_)
        display_->enter();

    const vtkSmartPointer<vtkCamera> whole = renderer.GetActiveCamera();
    vtkNew<vtkCamera> part;
    part->DeepCopy(whole);
    part->SetParallelScale(whole->GetParallelScale() * tile.height() / pixels.height());
    renderer.SetActiveCamera(part);
    window_->SetSize(tile.width(), tile.height());
    window_->AddRenderer(&renderer);
    const QScopeGuard restore([&] {
        window_->RemoveRenderer(&renderer);
        renderer.SetActiveCamera(whole);
    });

    vtkNew<vtkUnsignedCharArray> bytes;
    const double* centre = whole->GetWindowCenter();
    for (int top = 0; top < pixels.height(); top += tile.height()) {
        for (int left = 0; left < pixels.width(); left += tile.width()) {
            control.report("Drawing", -1);
            part->SetWindowCenter(((centre[0] - 1) * pixels.width() + 2 * left) / tile.width() + 1,
                                  ((centre[1] + 1) * pixels.height() - 2 * top) / tile.height() - 1);
            window_->Render();
            window_->GetPixelData(0, 0, tile.width() - 1, tile.height() - 1, 1, bytes, 0);
            const QImage drawn(bytes->GetPointer(0), tile.width(), tile.height(), 3 * tile.width(),
                               QImage::Format_RGB888);
            painter.drawImage(left, top, drawn.flipped());
        }
    }
    painter.end();
    return image;
}

} // namespace residua
