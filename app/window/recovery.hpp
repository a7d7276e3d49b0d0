#pragma once

#include "app/workbench/document.hpp"

#include <QLockFile>

namespace residua {

/// Autosave. It keeps a copy of the unsaved study in the user's state folder, and offers to restore one that a crash
/// left there. Each window locks its copy, so a copy that can be locked has lost its window. After Ctrl+C in the
/// terminal it stops the work, saves the results so far, and ends the program.
class Recovery : public QObject {
public:
    Recovery(Workspace& workspace, Document& document, QWidget* window);
    /// Removes the copy, unless the program was interrupted: the window has been closed on purpose.
    ~Recovery() override;

private:
    void offer(QWidget* window);
    void adopt();
    void follow();
    Worker::Task copying() const;
    void leave();
    void discard();

    Workspace& workspace_;
    Document& document_;
    QString own_, offered_; ///< folders
    QLockFile lock_;
    std::unique_ptr<QLockFile> offeredLock_;
    std::optional<std::int64_t> copiedRevision_;
    QDeadlineTimer due_;
    int idleTicks_ = 0; ///< since an interrupt
    BackgroundTask<Continuation> writer_;
};

} // namespace residua
