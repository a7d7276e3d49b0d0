#pragma once

#include "engine/base/worker.hpp"

#include <QFrame>

class QLabel;
class QProgressBar;

namespace residua {

/// A worker's stage and progress beside a Cancel button, for work that takes longer than patienceMilliseconds.
class ProgressStrip : public QFrame {
public:
    static constexpr int patienceMilliseconds = 300;

    /// `name` and `tip` describe the button.
    ProgressStrip(const QString& name, const QString& tip, const std::function<void()>& cancel);

    /// `doing` is shown if the stage has no name.
    void showStatus(const Worker::Status& status, const QString& doing);

private:
    QLabel* stage_;
    QProgressBar* bar_;
};

} // namespace residua
