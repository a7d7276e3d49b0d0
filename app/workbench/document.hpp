#pragma once

#include "app/session/errand.hpp"

#include <QDeadlineTimer>

class QWidget;

namespace residua {

/// The open study as a file: its name, whether it holds unsaved work, and saving it. It keeps the window's title.
class Document : public QObject {
    Q_OBJECT

public:
    Document(Workspace& workspace, QWidget* window);

    /// Empty until the study has been saved or was read from a file.
    const std::string& path() const { return path_; }
    QString name() const;
    /// The name without its ending, as the start of a file's.
    QString stem() const;
    /// Counts the changes to the problem, the results, the notes and the lesson. Looking at them is no change.
    std::int64_t revision() const { return revision_; }
    bool isSaved() const { return revision_ == savedRevision_; }
    /// Whether it holds unsaved work. What the window solved unasked, in a few seconds, is not yet work.
    bool isModified() const { return !isSaved() && isWork_; }
    /// The user has asked for results.
    void noteWork() { isWork_ = true; }
    /// The study that has just been opened is an unsaved one, which belongs at this path, if any.
    void takeAsUnsaved(const std::string& path);

    /// These return at once, and go on with `then` when the file is whole.
    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    /// Goes on with `then` once unsaved work has been saved or given up.
    void beforeLeaving(const std::function<void()>& then);

    /// Has `write` fill a file of a free name beside the study, in the background, and opens it.
    void writeAndOpen(const QString& name, const QString& ending,
                      const std::function<void(const std::string& path, TaskControl& control)>& write);
    void writeReport(const QString& ending);

    /// What is being written, or has just been.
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
    QString news_;
    QDeadlineTimer newsEnd_;
    Errand saver_, reporter_;
};

} // namespace residua
