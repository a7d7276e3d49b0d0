#pragma once

#include "app/session/workspace.hpp"

#include <QCoreApplication>

#include <utility>

namespace residua {

/// Writes files on a thread of its own, and tells the window's thread when that is done.
class Errand : public QObject {
public:
    /// A failure is shown as the workspace's error.
    explicit Errand(Workspace& workspace) {
        connect(&workspace, &Workspace::ticked, this, [this, &workspace] {
            const Worker::Status status = worker_.status();
            if (!then_ || status.state != Worker::State::idle)
                return;
            const auto then = std::exchange(then_, nullptr);
            status.failure ? workspace.showFailure(status.failure) : then();
        });
    }
    ~Errand() override { wait(); }

    /// Takes the place of an errand that has not ended.
    void start(Worker::Task task, std::function<void()> then) {
        then_ = std::move(then);
        worker_.start(std::move(task));
    }
    bool isBusy() const { return then_ != nullptr; }
    Worker::Status status() const { return worker_.status(); }
    void abandon() {
        then_ = nullptr;
        worker_.cancel();
    }
    void wait() {
        // A figure's chart is drawn on this thread, at the worker's call.
        while (!worker_.waitUntilIdle(std::chrono::milliseconds(10)))
            QCoreApplication::sendPostedEvents(qApp, QEvent::MetaCall);
    }

private:
    std::function<void()> then_;
    Worker worker_;
};

} // namespace residua
