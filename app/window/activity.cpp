#include "app/window/window_parts.hpp"

#include "app/session/workspace.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>

namespace residua {

QWidget* makeActivity(Workspace& workspace) {
    constexpr int steps = 100;
    QLabel* stage = makeLabel({}, "muted");
    stage->setWordWrap(false);
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    progress->setFixedWidth(56);
    describe(progress, "Work done", "How far the work has come");
    auto* activity = new QWidget;
    activity->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout(activity);
    row->setContentsMargins(8, 0, 4, 0);
    row->addWidget(progress);
    row->addWidget(stage, 1);
    stage->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress->hide();
    QObject::connect(&workspace, &Workspace::ticked, activity, [=, &workspace] {
        const Worker::Status status = workspace.engine().status();
        const bool busy = status.state != Worker::State::idle;
        const QString doing = status.state == Worker::State::paused          ? "Paused"
                              : status.fraction < 0 && !status.stage.empty() ? toQt(status.stage) + "…"
                                                                             : "Running";
        stage->setText(busy ? doing : "");
        progress->setVisible(busy);
        progress->setValue(qRound(std::max(status.fraction, 0.0) * steps));
    });
    return activity;
}

} // namespace residua
