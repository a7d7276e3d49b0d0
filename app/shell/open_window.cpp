#include "app/shell/open_window.hpp"

#include "app/scene/scene.hpp"
#include "app/shell/first_example.hpp"
#include "app/shell/main_window.hpp"

#include <QApplication>

namespace residua {

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

int openWindow(const WindowRequest& request) {
    SceneView::chooseSurfaceFormat();
    char name[] = "residua";
    char* arguments[] = {name, nullptr};
    int count = 1;
    const QApplication application(count, arguments);
    setUpApplication();
    MainWindow window;
    window.workspace().open(request.input.empty() ? firstExamplePath() : request.input, request.load, request.setup);
    window.show();
    return QApplication::exec();
}

} // namespace residua
