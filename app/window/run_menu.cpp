#include "app/lessons/central_stack.hpp"
#include "app/ui/controls.hpp"
#include "app/views/analysis/tabs.hpp"
#include "app/window/window_parts.hpp"
#include "app/workbench/document.hpp"
#include "app/workbench/page_host.hpp"

#include <QMenu>

namespace residua {

QMenu* makeRunMenu(Workspace& workspace, Document& document, PageHost& pageHost, CentralStack& centralStack) {
    using State = Worker::State;
    Worker& engine = workspace.engine();
    const auto ownState = [&] { return pageHost.pageOwnsEngine() ? engine.status().state : State::idle; };
    const auto start = [&](bool paused) {
        workspace.showError({});
        document.noteWork();
        pageHost.start(paused);
    };
    auto* menu = new QMenu("&Run", pageHost.window());
    const auto add = [&](const QIcon& icon, const char* name, const char* keys, const QString& tip, auto act) {
        QAction* action = menu->addAction(icon, name, QKeySequence(keys), &pageHost, act);
        action->setToolTip(tip);
        action->setIconVisibleInMenu(false);
        return action;
    };
    QAction* run = add(themeIcon("run", nullptr), "&Run", "Ctrl+R", "Start afresh, or go on after a pause (Ctrl+R)",
                       [=, &engine] { ownState() == State::paused ? engine.resume() : start(false); });
    QAction* pause = add(themeIcon("pause"), "&Pause", "", "Pause (Space)", [&engine] { engine.pause(); });
    QAction* step = add(themeIcon("step"), "&Step", "Ctrl+.", "Take one step, then pause (Ctrl+.)", [=, &engine] {
        if (ownState() == State::idle)
            start(true);
        engine.step();
    });
    QAction* cancel = add(themeIcon("cancel"), "&Cancel", "Esc", "Stop, and keep the results so far (Esc)", [&] {
        workspace.loading().state != State::idle ? workspace.cancelLoading() : engine.cancel();
    });
    menu->addSeparator();
    QAction* toggle = menu->addAction("Run &or pause", QKeySequence("Space"), &pageHost,
                                      [=] { (ownState() == State::running ? pause : run)->trigger(); });
    menu->addSeparator();
    menu->addAction("&Benchmark…", &pageHost, [&] { showBenchmark(workspace, pageHost.window()); });

    const auto follow = [&, run, pause, step, cancel, toggle] {
        const State state = engine.status().state;
        // An exhibit has its own use for Space, and a presentation for Esc.
        for (QAction* action : {run, step, toggle})
            action->setEnabled(pageHost.page() != nullptr && centralStack.showsStudy());
        pause->setEnabled(state == State::running);
        cancel->setEnabled((state != State::idle || workspace.loading().state != State::idle) &&
                           !centralStack.isPresenting());
    };
    QObject::connect(&workspace, &Workspace::ticked, &pageHost, follow);
    QObject::connect(&centralStack, &CentralStack::changed, &pageHost, follow);
    return menu;
}

} // namespace residua
