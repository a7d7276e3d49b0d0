#pragma once

#include <QCoreApplication>
#include <QThread>

namespace residua {

/// Runs `work` on the GUI thread and waits for it. That thread must be handling events.
template <class Work>
void onMainThread(const Work& work) {
    QMetaObject::invokeMethod(qApp, work,
                              QThread::isMainThread() ? Qt::DirectConnection : Qt::BlockingQueuedConnection);
}

} // namespace residua
