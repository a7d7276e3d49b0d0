#include "app/workbench/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/progress_strip.hpp"

#include <QBoxLayout>
#include <QElapsedTimer>
#include <QToolButton>

namespace residua {
namespace {

QWidget* makeAlarm(Workspace& workspace) {
    QFrame* alarm = makeFrame("alarm");
    alarm->setAccessibleName("Error");
    QToolButton* dismiss = makeIconButton("close", "Dismiss", "Hide this message");
    auto* message = new QVBoxLayout;
    auto* row = new QHBoxLayout(alarm);
    row->setContentsMargins(14, 9, 10, 9);
    row->addLayout(message, 1);
    row->addWidget(dismiss, 0, Qt::AlignTop);
    message->setContentsMargins(0, 3, 0, 0);
    QObject::connect(dismiss, &QToolButton::clicked, alarm, [&workspace] { workspace.showError({}); });
    QObject::connect(&workspace, &Workspace::errorChanged, alarm, [=, &workspace] {
        clearLayout(message);
        message->addWidget(makeNotice("error", &Theme::bad, workspace.error()));
        alarm->setVisible(!workspace.error().isEmpty());
    });
    return alarm;
}

QWidget* makeProgress(Workspace& workspace) {
    auto* strip =
        new ProgressStrip("Cancel loading", "Stop, and keep what is open", [&workspace] { workspace.cancelLoading(); });
    QObject::connect(&workspace, &Workspace::ticked, strip, [=, &workspace, since = QElapsedTimer()]() mutable {
        const Worker::Status status = workspace.loading();
        if (status.state == Worker::State::idle)
            since.invalidate();
        else if (!since.isValid())
            since.start();
        strip->setVisible(since.isValid() && since.elapsed() > ProgressStrip::patienceMilliseconds);
        if (!strip->isHidden())
            strip->showStatus(status, "Opening");
    });
    return strip;
}

} // namespace

QWidget* makeBanner(Workspace& workspace) {
    auto* banner = new QWidget;
    auto* column = new QVBoxLayout(banner);
    column->setContentsMargins({});
    column->setSpacing(0);
    for (QWidget* strip : {makeAlarm(workspace), makeProgress(workspace)}) {
        column->addWidget(strip);
        strip->hide();
    }
    return banner;
}

} // namespace residua
