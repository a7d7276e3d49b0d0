#pragma once

#include "engine/base/worker.hpp"
#include "engine/io/load.hpp"
#include "engine/study/study.hpp"

#include <QObject>

class QUndoStack;

namespace residua {

/// What the workspace was asked to open, or to make of the open input.
struct LoadRequest {
    std::optional<std::string> source; ///< unset when only the set-up changes
    ProblemSetup setup;
    QString undoText = {};
    LoadOptions options = {};
};

/// The open study and the threads that work on it. It belongs to the window's thread and never waits for the others.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace();
    ~Workspace() override;

    /// Its problem is null until something has been opened.
    const Study& study() const { return study_; }
    /// Changes the study's results, then signals resultsChanged().
    void editResults(const std::function<void(Study&)>& edit);

    /// Sets Study::replayed, which is no edit, then signals replayedChanged().
    void setReplayed(std::shared_ptr<const Replayed> replayed);

    /// Loads an input or a saved study in the background. The open study is replaced only if that succeeds.
    void open(const std::string& source, const LoadOptions& options = {}, ProblemSetup setup = {});
    /// The same for a saved study whose linked files may now be among the `located`.
    void openStudy(const std::string& path, const std::vector<std::string>& located);
    /// Takes up a request that has failed, with the user's answer in its options.
    void retry(const LoadRequest& request);
    /// The problem's set-up, or the one that is being applied. Edits start from this.
    ProblemSetup setup() const;
    /// Makes the problem again, in the background. `what` completes "Undo ...", as in "Change the source".
    void changeSetup(const ProblemSetup& setup, const QString& what);
    QUndoStack& undoStack() { return *undoStack_; }
    Worker::Status loading() const { return loader_.status(); }
    void cancelLoading() { loader_.cancel(); }

    /// Pause, Step and Cancel act on this. A new problem cancels its task; what a task throws is shown as an error.
    Worker& engine() { return engine_; }

    /// Where the user wants work to run; unset for whichever is faster.
    std::optional<Device> device;

    const Selection& selection() const { return study_.view.selection; }
    void select(const Selection& selection);
    /// Records one of the study's view settings, then signals viewChanged() if that changed it.
    void setView(const std::string& name, const std::string& value);
    void setNotes(const std::string& notes);

    /// Shows a message in place, as plain text; an empty one clears it.
    void showError(const QString& message);
    void showFailure(const std::exception_ptr& failure);
    const QString& error() const { return error_; }

signals:
    /// Some 30 times a second: the moment to take snapshots from other threads.
    void ticked();
    /// Another input was opened. problemChanged() follows.
    void inputChanged();
    /// There is a new problem, with no results. Snapshots still to come from the old one must be dropped.
    void problemChanged();
    /// A changed set-up was refused or cancelled, so editors should show setup() again.
    void setupRejected();
    void resultsChanged();
    void replayedChanged();
    void selectionChanged();
    void viewChanged(const std::string& name);
    void notesChanged();
    /// A saved study was opened, and the signals for its problem have gone out.
    void resultsRestored();
    /// Views take up the view settings: those of a saved study, of a lesson's step, or from before a presentation.
    void studyRestored();
    /// "Show me": each view frames the place.
    void placeRequested(const residua::Finding& finding);
    /// Whoever races adds these runs beside the present ones.
    void runsRequested(const std::vector<residua::RunRequest>& requests);
    void errorChanged();
    /// Whoever listens asks the user what was meant, or calls showFailure().
    void loadFailed(const residua::LoadRequest& request, const std::exception_ptr& failure);

private:
    struct Load;
    void remake(const LoadRequest& request);
    void poll();
    void finishLoad(const Load& load, const std::exception_ptr& failure);

    Study study_;
    QString error_;
    QUndoStack* undoStack_;
    std::shared_ptr<Load> load_; ///< in progress
    std::exception_ptr shownEngineFailure_;
    Worker loader_, engine_;
};

} // namespace residua
