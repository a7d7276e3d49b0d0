#pragma once

#include "app/session/background_task.hpp"

#include <QDeadlineTimer>

class QWidget;

namespace residua {

/// The open study as a file: its name, whether it holds unsaved work, and saving it. It keeps the window's title.
class Document : public QObject {
    Q_OBJECT

public:
    Document(Workspace& workspace, QWidget* window);
    /// Finishes the files that are being written.
    ~Document() override;

    /// Empty until the study has been saved or was read from a file.
    const std::string& path() const { return path_; }
    QString name() const;
    /// The name without its ending, as the start of a file's.
    QString stem() const;
    /// Counts the changes to the problem, the results, the notes and the lesson. Looking at them is no change.
    std::int64_t revision() const { return revision_; }
    bool isSaved() const { return revision_ == savedRevision_; }
    /// Whether it holds unsaved work. Results that the window computed by itself, in a few seconds, do not count.
    bool isModified() const { return !isSaved() && isWork_; }
    /// Notes that the user has asked for results, which makes them worth saving.
    void noteWork() { isWork_ = true; }
    /// Marks the study that has just been opened as unsaved, to be saved at this path if there is one.
    void takeAsUnsaved(const std::string& path);

    /// These save in the background, and call `then` when the file is complete.
    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    /// Calls `then` once unsaved work has been saved or discarded.
    void beforeLeaving(const std::function<void()>& then);

    /// Has `write` fill a file of a free name beside the study, in the background, and opens it.
    void writeAndOpen(const QString& name, const QString& ending,
                      const std::function<void(const std::string& path, TaskControl& control)>& write);
    void writeReport(const QString& ending);

    /// The status text about a file that is being written, or has just been.
    QString activity() const;

signals:
    /// Another study is open. Its path() may still be changed by takeAsUnsaved().
    void replaced();
    /// It was opened from, or saved to, this path or built-in problem.
    void used(const QString& source);

private:
    void follow();
    void write(const std::string& path, const std::function<void()>& then);
    void announce(const QString& news);

    Workspace& workspace_;
    QWidget* window_;
    std::string path_;
    Study seen_;
    bool isNew_ = false, isWork_ = false;
    std::int64_t revision_ = 0, savedRevision_ = 0;
    std::int64_t openings_ = 0; ///< tells whether a study that has been saved is still the open one
    QString news_;
    QDeadlineTimer newsEnd_;
    BackgroundTask<Continuation> saver_, reporter_;
};

} // namespace residua
