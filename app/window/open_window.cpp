#include "app/window/open_window.hpp"

#include "app/lessons/central_stack.hpp"
#include "app/render/scene/scene_view.hpp"
#include "app/session/first_example.hpp"
#include "app/window/main_window.hpp"
#include "app/window/window_parts.hpp"
#include "engine/base/interrupt.hpp"
#include "engine/study/study_file.hpp"
#include "engine/watch/watch.hpp"

#include <QApplication>

#include <cstdio>
#include <cstdlib>

namespace residua {
namespace {

/// Qt aborts if the display does not answer. That is no fault of the program, so it gets a message and an exit code.
void leaveIfFatal(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type != QtFatalMsg) {
        std::fprintf(stderr, "%s\n", qPrintable(message));
        return;
    }
    constexpr int noSuchDevice = 3;
    std::fputs("residua: the display cannot be opened. The commands info, solve, scc and export need none.\n", stderr);
    std::_Exit(noSuchDevice);
}

} // namespace

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

int openWindow(const WindowRequest& request) {
    SceneView::chooseSurfaceFormat();
    char name[] = "residua";
    char* arguments[] = {name, nullptr};
    int count = 1;
    qInstallMessageHandler(leaveIfFatal);
    const QApplication application(count, arguments);
    qInstallMessageHandler(nullptr);
    setUpApplication();
    MainWindow window;
    if (request.watch != nullptr) {
        request.watch->start();
        followWatch(*request.watch, window.workspace(), window);
    } else if (!request.lesson.empty())
        window.centralStack().open(request.lesson);
    else if (!request.located.empty() && isStudyFile(request.input))
        window.workspace().openStudy(request.input, request.located);
    else
        window.workspace().open(request.input.empty() ? firstExamplePath() : request.input, request.load,
                                request.setup);
    window.show();
    if (request.watch == nullptr) // else they are the program's
        catchInterrupts();
    window.guardAgainstCrashes();
    return QApplication::exec();
}

} // namespace residua
