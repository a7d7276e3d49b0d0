#include "app/session/workspace.hpp"

#include "engine/petsc/large_system.hpp"
#include "engine/study/lesson.hpp"
#include "engine/study/portable_names.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"
#include "engine/study/view.hpp"

#include <QTimer>
#include <QUndoStack>

#include <algorithm>
#include <utility>

namespace residua {
namespace {

constexpr int tickMilliseconds = 30;

/// A study as it is to come back: no run goes on by then.
Study atRest(Study study) {
    const auto isGoing = [](const auto& run) { // another program's goes on without us
        return run->outcome.verdict == Verdict::running && !isAnotherProgramsRun(*run);
    };
    if (std::ranges::all_of(study.runs, isGoing)) { // so that the race starts again
        study.runs.clear();
        study.view.selection = {};
    }
    for (auto& run : study.runs) {
        if (isGoing(run)) {
            Run stopped = *run;
            stopped.outcome = {Verdict::cancelled, "The problem was changed while it ran."};
            run = std::make_shared<const Run>(std::move(stopped));
        }
    }
    if (study.decomposition && !study.decomposition->components)
        study.decomposition = nullptr;
    study.replayed = nullptr;
    return study;
}

/// With its steps' results up to date, and the system that waited back in its place.
Study backFromVisit(Study study, const std::optional<StudySystem>& waiting) {
    study.lesson = lessonWithResults(study);
    if (waiting) {
        static_cast<StudySystem&>(study) = *waiting;
        study.replayed = nullptr;
        confine(study.view.selection, study);
    }
    return study;
}

/// Results that came out of a file, which this machine may not be able to make again.
bool hasSavedResults(const Study& study) {
    return std::ranges::any_of(systemsOf(study), [](const StudySystem* system) {
        return std::ranges::any_of(system->runs, [](const auto& run) { return run->madeOn != nullptr; }) ||
               (system->decomposition && std::ranges::any_of(system->decomposition->runs,
                                                             [](const auto& run) { return run.madeOn != nullptr; }));
    });
}

/// A change that is being made when it is pushed. The one that acted last holds the study that it replaced; to spare
/// the memory, the others hold theirs only for saved results.
class SetupChange final : public QUndoCommand {
public:
    /// Gets a set-up, and its study, whose problem is null if it is not held.
    using Apply = std::function<void(const ProblemSetup&, Study)>;

    SetupChange(const QString& what, Workspace& workspace, ProblemSetup after, Apply apply)
        : QUndoCommand(QString(what).replace('&', "&&")), workspace_(workspace),
          before_(workspace.study().problem->setup), after_(std::move(after)), apply_(std::move(apply)) {}

    void undo() override { apply_(before_, exchangeHeld(after_)); }
    void redo() override {
        Study held = exchangeHeld(before_);
        if (std::exchange(pushed_, true))
            apply_(after_, std::move(held));
    }

private:
    Study exchangeHeld(const ProblemSetup& leaving) {
        const QUndoStack& stack = workspace_.undoStack();
        for (int k = 0; k < stack.count(); ++k)
            if (const auto* other = dynamic_cast<const SetupChange*>(stack.command(k));
                other != nullptr && other != this && !hasSavedResults(other->held_))
                other->held_ = {};
        // After quick steps, the problem that is left may not have been made yet.
        const Study& open = workspace_.study();
        return std::exchange(held_, open.problem->setup == leaving ? atRest(open) : Study());
    }

    Workspace& workspace_;
    ProblemSetup before_, after_;
    Apply apply_;
    mutable Study held_; ///< the stack gives out its commands as constants
    bool pushed_ = false;
};

/// The files that an edit names. One that changes nothing may have chosen a file again, which a dialog names in full.
ProblemSetup filesNamed(const ProblemSetup& before, const ProblemSetup& after) {
    ProblemSetup named;
    for (const auto file : setupFileMembers)
        if (before == after ? (after.*file).starts_with('/') : before.*file != after.*file)
            named.*file = after.*file;
    return named;
}

} // namespace

struct Workspace::Load {
    LoadRequest request;
    OpenedStudy result = {}; ///< the loader's until it is idle
    bool wasSaved = false;
};

Workspace::Workspace() : undoStack_(new QUndoStack(this)) {
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &Workspace::poll);
    timer->start(tickMilliseconds);
}

Workspace::~Workspace() = default;

void Workspace::editResults(const std::function<void(Study&)>& edit) {
    edit(study_);
    emit resultsChanged();
}

void Workspace::setReplayed(std::shared_ptr<const Replayed> replayed) {
    study_.replayed = std::move(replayed);
    emit replayedChanged();
}

void Workspace::open(const std::string& source, const LoadOptions& options, ProblemSetup setup) {
    showError({});
    setup.layOutMatrix = true;
    load_ = std::make_shared<Load>(LoadRequest{source, std::move(setup), {}, options});
    const auto distribution = usesPetsc_ ? petsc::Distribution::ifLarge : petsc::Distribution::never;
    loader_.start([load = load_, source, options, distribution](TaskControl& control) {
        load->wasSaved = isStudyFile(source);
        if (load->wasSaved)
            load->result = readStudy(source, {.layOutMatrix = true}, control);
        else if (auto distributed = petsc::distributedStudy(source, options, load->request.setup, distribution))
            load->result.study = *std::move(distributed);
        else
            load->result.study = withSetup(studyOf(source, {options}, control), load->request.setup, control);
    });
}

void Workspace::openStudy(const std::string& path, const std::vector<std::string>& located) {
    showError({});
    load_ = std::make_shared<Load>(Load{.request = {path, {}}, .wasSaved = true});
    loader_.start([load = load_, path, located](TaskControl& control) {
        load->result = readStudy(path, {located, true}, control);
    });
}

void Workspace::retry(const LoadRequest& request) {
    if (request.source)
        open(*request.source, request.options, request.setup);
    else
        remake(request);
}

ProblemSetup Workspace::setup() const {
    if (load_ && !load_->request.source)
        return load_->request.setup;
    return study_.problem ? study_.problem->setup : ProblemSetup{};
}

void Workspace::changeSetup(const ProblemSetup& changed, const QString& what) {
    if (study_.problem && (changed != setup() || (!load_ && filesNamed(changed, changed) != ProblemSetup())))
        remake({std::nullopt, changed, what});
}

void Workspace::remake(const LoadRequest& request) {
    showError({});
    load_ = std::make_shared<Load>(request);
    loader_.start([load = load_, open = atRest(study_)](TaskControl& control) {
        Study study = open;
        if (load->request.options.allowsOutsideFiles)
            allowOutsideFiles(study);
        const bool isEdit = !load->request.undoText.isEmpty();
        const ProblemSetup& before = open.problem->setup;
        const ProblemSetup after = isEdit ? withSavedNames(open, load->request.setup, control) : load->request.setup;
        if ((isEdit && forgetChangedFiles(study, filesNamed(before, after), control)) || after != before || !isEdit)
            load->result.study = withSetup(study, after, control);
    });
}

void Workspace::showSystem(std::size_t index) {
    if (load_ || index == selectedSystem(study_) || index >= systemCount(study_))
        return;
    Study next = studyToLeave();
    waiting_.reset();
    selectSystem(next, index);
    if (next.problem == study_.problem && isHistoryOnly(next)) { // only the curve differs
        study_ = std::move(next);
        emit resultsChanged();
        return;
    }
    if (next.origin != study_.origin) // its steps would change the wrong problem
        undoStack_->clear();
    showError({});
    present(next, next.problem->input != study_.problem->input, !next.runs.empty() || next.decomposition);
}

Study Workspace::ownStudy() const {
    return backFromVisit(study_, waiting_);
}

Study Workspace::studyToLeave() const {
    return backFromVisit(atRest(study_), waiting_);
}

void Workspace::visit(const StudySystem& system) {
    if (isSameSystem(system, study_))
        return;
    if (load_ && !load_->request.source) { // its set-up was meant for the problem that is left
        load_ = nullptr;
        loader_.cancel();
        emit setupRejected();
    }
    Study next = studyToLeave();
    waiting_ = turnTo(system, next);
    next = atRest(next);
    const bool isNewInput = next.problem->input != study_.problem->input;
    if (isNewInput) // its steps would change the wrong problem; one of them may be calling
        QTimer::singleShot(0, undoStack_, &QUndoStack::clear);
    present(next, isNewInput, !next.runs.empty() || next.decomposition);
}

void Workspace::endVisit() {
    if (waiting_)
        visit(StudySystem(*waiting_));
}

void Workspace::takeRecorded(const std::map<std::size_t, StudySystem>& changes, bool isFirst) {
    const std::size_t selected = isFirst ? 0 : selectedSystem(study_);
    const auto shown = study_.problem;
    Study next = isFirst ? Study() : study_;
    std::vector<StudySystem> systems = isFirst ? std::vector<StudySystem>() : takeSystems(next);
    for (const auto& [index, system] : changes) {
        StudySystem& own = index < systems.size() ? systems[index] : systems.emplace_back();
        const bool isInUse = index == selected || own.runs.size() > 1;
        if (!own.problem || isHistoryOnly(own) || (isHistoryOnly(system) && !isInUse)) {
            own = system;
        } else if (!isHistoryOnly(system)) {
            own.runs.front() = system.runs.front();
            own.recorded = system.recorded;
        }
    }
    setSystems(next, std::move(systems), selected);
    if (isFirst) {
        waiting_.reset();
        emit opened();
    }
    if (next.problem != shown) {
        present(next, true, true);
    } else {
        study_ = std::move(next);
        if (changes.contains(selected))
            emit resultsChanged();
    }
    emit recordedChanged();
}

void Workspace::setUsesPetsc(bool uses) {
    if (std::exchange(usesPetsc_, uses) != uses)
        emit petscChosen();
}

void Workspace::select(const Selection& selection) {
    if (std::exchange(study_.view.selection, selection) != selection)
        emit selectionChanged();
}

void Workspace::setView(const std::string& name, const std::string& value) {
    if (std::exchange(study_.view.settings[name], value) != value)
        emit viewChanged(name);
}

void Workspace::setNotes(const std::string& notes) {
    if (std::exchange(study_.notes, notes) != notes)
        emit notesChanged();
}

void Workspace::showError(const QString& message) {
    error_ = message;
    emit errorChanged();
}

void Workspace::showFailure(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        showError("There is not enough memory for this. Close other programs, or try a smaller problem.");
    } catch (const std::exception& error) {
        showError(QString::fromUtf8(error.what()));
    }
}

void Workspace::poll() {
    if (const Worker::Status status = loader_.status(); load_ && status.state == Worker::State::idle)
        finishLoad(*std::exchange(load_, nullptr), status.failure);
    if (const auto failure = engine_.status().failure;
        std::exchange(shownEngineFailure_, failure) != failure && failure)
        showFailure(failure);
    emit ticked();
}

void Workspace::finishLoad(const Load& load, const std::exception_ptr& failure) {
    Study loaded = load.result.study;
    const LoadRequest& request = load.request;
    if (!loaded.problem) {
        if (failure)
            emit loadFailed(request, failure);
        emit setupRejected();
        return;
    }
    const auto goBack = [this](const ProblemSetup& setup, Study held) {
        if (!held.problem) {
            remake({std::nullopt, setup});
            return;
        }
        showError({});
        load_ = std::make_shared<Load>(
            Load{.request = {std::nullopt, setup}, .result = {std::move(held)}, .wasSaved = true});
        loader_.start([](TaskControl&) {}); // in place of a problem that is still being made
    };
    waiting_.reset();
    if (request.source) {
        undoStack_->clear();
        emit opened();
    } else {
        if (!request.undoText.isEmpty())
            undoStack_->push(new SetupChange(request.undoText, *this, loaded.problem->setup, goBack));
        loaded.notes = study_.notes;
        loaded.lesson = lessonWithResults(atRest(study_));
        loaded.view.settings = study_.view.settings;
        carryBenchmark(study_, loaded);
    }
    present(loaded, request.source.has_value(), load.wasSaved);
    if (!load.result.loss.empty())
        showError(QString::fromStdString(load.result.loss));
}

void Workspace::present(const Study& study, bool isNewInput, bool hasResults) {
    engine_.cancel();
    study_ = {{.problem = study.problem, .origin = study.origin, .name = study.name}, study.earlier, study.later};
    study_.notes = study.notes;
    study_.view.settings = study.view.settings;
    study_.lesson = study.lesson;
    carryBenchmark(study, study_);
    if (isNewInput)
        emit inputChanged();
    emit problemChanged();
    if (hasResults) {
        study_ = study;
    } else { // a system that was left before its runs had ended may have its analyses
        static_cast<StudySystem&>(study_) = study;
        study_.speed = study.speed;
    }
    emit resultsChanged();
    emit notesChanged();
    if (!hasResults)
        return;
    study_.view = study.view; // the views have just recorded their defaults
    emit resultsRestored();
    emit studyRestored();
    emit selectionChanged();
}

} // namespace residua
