#pragma once

#include "app/session/view_settings.hpp"
#include "engine/base/worker.hpp"
#include "engine/io/load.hpp"

#include <QObject>

class QUndoStack;

namespace residua {

/// A request to open an input, or to rebuild the open problem with another set-up.
struct LoadRequest {
    std::optional<std::string> source; ///< unset when only the set-up changes
    ProblemSetup setup;
    QString undoText = {};
    LoadOptions options = {};
};

/// The model that all views share: the open study, and the threads that work on it. It lives on the GUI thread and
/// never blocks on the others.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace();
    ~Workspace() override;

    /// The open study. Its problem is null until something has been opened.
    const Study& study() const { return study_; }
    /// Changes the study's results, then signals resultsChanged().
    void editResults(const std::function<void(Study&)>& edit);

    /// Sets Study::replayed, which does not count as a modification, then signals replayedChanged().
    void setReplayed(std::shared_ptr<const Replayed> replayed);

    /// Loads an input or a saved study in the background. The open study is replaced only if that succeeds.
    void open(const std::string& source, const LoadOptions& options = {}, ProblemSetup setup = {});
    /// The same for a saved study whose linked files may now be among the `located`.
    void openStudy(const std::string& path, const std::vector<std::string>& located);
    /// Repeats a request that has failed, with the user's answer in its options.
    void retry(const LoadRequest& request);
    /// The problem's set-up, or the one that is being applied. Edits start from this.
    ProblemSetup setup() const;
    /// Makes the problem again, in the background. `what` completes "Undo ...", as in "Change the source".
    void changeSetup(const ProblemSetup& setup, const QString& what);
    /// Turns to another of the study's systems, unless something is being loaded. Each keeps its results.
    void showSystem(std::size_t index);
    /// Turns to the problem of a lesson's step. If the study has gone on to another, that waits, results and all, until
    /// endVisit() or a change of the set-up.
    void visit(const StudySystem& system);
    void endVisit();
    /// The selected system, or the one that waits for a visit to end.
    const StudySystem& ownSystem() const { return waiting_ ? *waiting_ : study_; }
    /// The study as it is saved, with that system.
    Study ownStudy() const;
    /// Takes the solves of a watched program that are new or have changed, by their places among the systems. With
    /// `isFirst` they replace the open study. What the user has added to a system stays.
    void takeRecorded(const std::map<std::size_t, StudySystem>& changes, bool isFirst);
    QUndoStack& undoStack() { return *undoStack_; }
    Worker::Status loading() const { return loader_.status(); }
    void cancelLoading() { loader_.cancel(); }

    /// The thread that solves, on which Pause, Step and Cancel act. A new problem cancels its task, and an exception
    /// from a task is shown as an error.
    Worker& engine() { return engine_; }

    /// The device that the user chose; unset for whichever is faster.
    std::optional<Device> device;
    /// Whether the chosen device is PETSc, beside which our own methods run on the CPU.
    bool usesPetsc() const { return usesPetsc_; }
    void setUsesPetsc(bool uses);

    const Selection& selection() const { return study_.view.selection; }
    void select(const Selection& selection);
    /// Records one of the study's view settings, then signals viewChanged() if that changed it.
    void setView(const std::string& name, const std::string& value);
    template <Setting S>
    void setView(const S& setting, const typename S::Value& value) {
        setView(setting.key, setting.format(value));
    }
    void setView(const SwitchSetting& setting, const char* text) = delete; ///< any text would convert to true
    void setNotes(const std::string& notes);

    /// Shows a plain-text message in the banner; an empty one clears it.
    void showError(const QString& message);
    void showFailure(const std::exception_ptr& failure);
    const QString& error() const { return error_; }

signals:
    /// A timer, about 30 times a second, on which views poll the other threads for results.
    void ticked();
    /// Another input or study was opened. inputChanged() follows.
    void opened();
    /// That, or the study has turned to a system of another input. problemChanged() follows.
    void inputChanged();
    /// There is a new problem, with no results. Snapshots still to come from the old one must be dropped.
    void problemChanged();
    /// A changed set-up was refused or cancelled, so editors should show setup() again.
    void setupRejected();
    void resultsChanged();
    /// The solves of a recording have changed, or another of them is selected. That is no work of the user's.
    void recordedChanged();
    void replayedChanged();
    void selectionChanged();
    void viewChanged(const std::string& name);
    void notesChanged();
    /// A saved study was opened, or a system that has results, and the signals for its problem have gone out.
    void resultsRestored();
    /// The view settings were replaced, so views should read them again: from a saved study, from a lesson's step, or
    /// after a presentation.
    void studyRestored();
    /// The user pressed "Show me" on a finding: each view zooms to its location.
    void placeRequested(const residua::Finding& finding);
    /// Asks the solve page to add these runs to the present ones.
    void runsRequested(const std::vector<residua::RunRequest>& requests);
    void petscChosen();
    /// Asks the solve page to look for better options for PETSc.
    void optionSearchRequested();
    void errorChanged();
    /// A load has failed. The receiver asks the user how to read the input, or calls showFailure().
    void loadFailed(const residua::LoadRequest& request, const std::exception_ptr& failure);

private:
    struct Load;
    void remake(const LoadRequest& request);
    void poll();
    void finishLoad(const Load& load, const std::exception_ptr& failure);
    /// What ownStudy() gives, with no run going on.
    Study studyToLeave() const;
    /// Makes it the open study, and signals that.
    void present(const Study& study, bool isNewInput, bool hasResults);

    Study study_;
    std::optional<StudySystem> waiting_;
    QString error_;
    bool usesPetsc_ = false;
    QUndoStack* undoStack_;
    std::shared_ptr<Load> load_; ///< in progress
    std::exception_ptr shownEngineFailure_;
    Worker loader_, engine_;
};

} // namespace residua
