#include "app/views/solve/panels.hpp"

#include "app/render/scene/scene_view.hpp"
#include "app/session/live_race.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/common/timeline.hpp"
#include "app/views/conditions/panels.hpp"
#include "app/views/field/field_options.hpp"
#include "app/views/field/field_provider.hpp"
#include "app/views/field/field_view.hpp"
#include "app/views/solve/convergence_view.hpp"
#include "app/views/solve/methods_panel.hpp"
#include "engine/base/input_error.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "engine/run/race.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/view.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>

#include <algorithm>

namespace residua {
namespace {

class SolvePage final : public Page {
public:
    explicit SolvePage(Workspace& workspace)
        : Page(page_key::field, "Field", Subject::solve), workspace_(workspace), race_(workspace),
          timeline_(new Timeline(workspace, "iteration")) {
        // In this order, so that a snapshot reaches the provider and then the view within one tick.
        connect(&workspace, &Workspace::ticked, this, &SolvePage::followRace);
        provider_ = new FieldProvider(workspace);
        provider_->setParent(this);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        field_ = new FieldView(workspace, *provider_);
        column->addWidget(field_);
        column->addWidget(makeNotKeptNote());

        connect(chart_, &ConvergenceView::iterationPointedAt, timeline_, &Timeline::moveNear);
        connect(timeline_, &Timeline::moved, this, [this](std::optional<std::int64_t> iteration) {
            Selection selection = workspace_.selection();
            selection.iteration = iteration;
            workspace_.select(selection);
        });

        connect(&workspace, &Workspace::inputChanged, methods_, &MethodsPanel::forgetAdded);
        connect(&workspace, &Workspace::problemChanged, this, [this] {
            race_.drop();
            awaited_.reset();
            methods_->suggestFor(*workspace_.study().problem);
        });
        connect(&workspace, &Workspace::runsRequested, this, &SolvePage::addRuns);
        connect(&workspace, &Workspace::runsRequested, methods_, &MethodsPanel::addRequests);
        connect(&workspace, &Workspace::resultsRestored, this, [this] {
            std::vector<RunRequest> requests;
            for (const auto& run : workspace_.study().runs)
                if (!run->solver.traits().foreign)
                    requests.push_back(run->request);
            methods_->listRequests(requests);
        });
        connect(&workspace, &Workspace::selectionChanged, this, &SolvePage::bringSelectedRunIn);
        for (const auto signal : {&Workspace::resultsChanged, &Workspace::selectionChanged, &Workspace::replayedChanged,
                                  &Workspace::studyRestored})
            connect(&workspace, signal, this, &SolvePage::showTimeline);
        connect(&workspace, &Workspace::viewChanged, this, [this](const std::string& name) {
            if (name == field_setting::beside.key)
                showTimeline();
        });
        showTimeline();
    }

    Panels panels() override {
        const auto isMesh = [](const Problem& problem) { return problem.input->kind() == InputKind::mesh; };
        const auto takesMesh = [](const Problem& problem) {
            const Input& input = *problem.input;
            const ProblemSetup& setup = problem.setup;
            const bool isDescribed =
                problem.mesh || !setup.fields.empty() || !setup.modes.empty() || setup.blockSize != 0;
            return input.matrix && input.matrix->isSquare() && !isNotKept(problem) && !problem.thinning &&
                   (!input.grid || isDescribed);
        };
        return {{"Methods", methods_},
                {"Convergence", chart_, chart_->corner()},
                {"Runs", makeRunsPanel(workspace_), makeCopyButton(workspace_)},
                timeline_,
                {field_->controls(), timeline_->paceChoice()},
                {{"Physics", makeConditionsPanel(workspace_, *field_), isMesh, true},
                 {"Mesh and fields", makeAttachPanel(workspace_), takesMesh}}};
    }

    bool appliesTo(const Problem& problem) const override { return problem.system.has_value(); }

    void start(bool paused) override {
        try {
            if (isHistoryOnly(workspace_.study()))
                throw InputError("This solve's system was not kept. Choose one with a dot in the strip.");
            fem::requireSolvableStep(*workspace_.study().problem);
            std::vector<RunRequest> requests = onChosenDevice(methods_->requests());
            if (workspace_.study().problem->thinning && !workspace_.usesPetsc())
                throw InputError("Only PETSc's ranks can hold this system. Choose PETSc as the device.");
            setPace(0);
            awaited_.reset();
            race_.start(std::move(requests), paused);
        } catch (const InputError&) {
            workspace_.showFailure(std::current_exception());
        }
    }

private:
    /// It takes the field's place for a recorded solve that has only its history.
    QWidget* makeNotKeptNote() {
        QLabel* note = makeLabel("Only this solve's history is here.\nThe solves with a dot in the strip have their "
                                 "systems and their frames too.",
                                 "muted");
        note->setAlignment(Qt::AlignCenter);
        note->hide();
        connect(&workspace_, &Workspace::problemChanged, note, [this, note] {
            note->setVisible(isNotKept(*workspace_.study().problem));
            field_->setVisible(note->isHidden());
        });
        return note;
    }

    std::vector<RunRequest> onChosenDevice(std::vector<RunRequest> requests) const {
        for (RunRequest& request : requests)
            request.device = request.device ? request.device : workspace_.device;
        return requests;
    }

    void addRuns(const std::vector<RunRequest>& requests) {
        try {
            validateRequests(requests);
            const std::vector<RunRequest> placed = onChosenDevice(requests);
            race_.add(placed);
            if (!placed.empty())
                awaited_ = placed.front();
            workspace_.select(withAwaitedRun(workspace_.selection()));
        } catch (const std::runtime_error&) {
            workspace_.showFailure(std::current_exception());
        }
    }

    Selection withAwaitedRun(const Selection& selection) {
        const auto run = awaited_ ? race_.runFor(*awaited_) : std::nullopt;
        if (!run)
            return selection;
        awaited_.reset();
        seeksField_ = false;
        return {*run, std::nullopt, selection.node};
    }

    bool isLarge() const {
        constexpr std::int64_t largeEntries = 3'000'000;
        return workspace_.study().problem && workspace_.study().problem->facts.nonZeros > largeEntries;
    }

    void setPace(std::int64_t done) { workspace_.engine().setPace(timeline_->pace(done, isLarge())); }

    void followRace() {
        // Where OpenGL runs on the CPU, each repainting of the window takes its time from the solvers.
        const int milliseconds = SceneView::drawsInSoftware() ? (isLarge() ? 1500 : 75) : isLarge() ? 200 : 0;
        if (awaited_ && workspace_.engine().status().state == Worker::State::idle)
            setPace(0); // for the race that is about to start
        if (auto update = race_.take(milliseconds))
            takeUpdate(std::move(*update));
        std::optional<std::int64_t> done;
        for (const auto& run : workspace_.study().runs)
            if (run->outcome.verdict == Verdict::running && !isAnotherProgramsRun(*run))
                done = std::max(done.value_or(0), run->iterations);
        if (done && race_.isGoing())
            setPace(*done);
    }

    void takeUpdate(LiveRace::Update update) {
        if (update.replaces)
            provider_->forget();
        workspace_.editResults([&](Study& study) { study.runs.swap(update.runs); });
        provider_->discard(std::move(update.runs));

        const Runs& runs = workspace_.study().runs;
        Selection selection = workspace_.selection();
        if (update.replaces) {
            selection = {selection.run < runs.size() ? selection.run : 0, std::nullopt, selection.node};
            seeksField_ = true;
        }
        selection = withAwaitedRun(selection);
        if (const auto run = runWithField(runs, selection.run); run && std::exchange(seeksField_, false))
            selection.run = *run;
        workspace_.select(selection);
    }

    /// Side by side, the selected run is always among those shown.
    void bringSelectedRunIn() {
        const std::vector<std::size_t> shown = frameRequestOf(workspace_.study()).runs;
        const std::size_t selected = workspace_.selection().run;
        if (shown.size() < 2 || std::ranges::count(shown, selected) > 0)
            return;
        std::vector<Index> runs(shown.begin(), shown.end());
        runs.resize(std::min(runs.size(), mostPanes - 1));
        runs.push_back(static_cast<Index>(selected));
        workspace_.setView(field_setting::beside, runs);
    }

    /// It spans the longest of the runs that are shown, and stops at every iteration if that run can be replayed.
    void showTimeline() {
        const Study& study = workspace_.study();
        std::vector<std::size_t> shown = frameRequestOf(study).runs;
        std::erase_if(shown, [&](std::size_t run) { return study.runs[run]->frames.empty(); });
        const std::optional<std::int64_t> iteration = workspace_.selection().iteration;
        if (shown.empty()) {
            timeline_->showStops({}, {});
            timeline_->setRemark({}, {});
            chart_->markIteration({});
            return;
        }
        const std::size_t longest =
            std::ranges::max(shown, {}, [&](std::size_t run) { return lastIteration(*study.runs[run]); });
        const Run& run = *study.runs[longest];
        const std::string whyNot = whyNotReplayed(study, longest);
        const bool snaps = !whyNot.empty() && std::ssize(run.frames) <= lastIteration(run);
        std::int64_t marked = std::min(iteration.value_or(run.iterations), lastIteration(run));
        if (snaps) {
            std::vector<std::int64_t> stops(run.frames.size());
            std::ranges::transform(run.frames, stops.begin(), &Frame::iteration);
            timeline_->showStops(std::move(stops), iteration);
            marked = frameAt(study, longest, iteration)->iteration;
        } else {
            timeline_->showSteps(lastIteration(run), iteration);
        }
        timeline_->setRemark(snaps ? "stored frames only" : "", toQt(whyNot));
        const bool followsLive = !iteration && run.outcome.verdict == Verdict::running;
        chart_->markIteration(followsLive ? std::nullopt
                                          : std::optional<double>(marked)); // it would only cross the labels
    }

    Workspace& workspace_;
    LiveRace race_;
    FieldProvider* provider_ = nullptr;
    FieldView* field_ = nullptr;
    Timeline* timeline_;
    MethodsPanel* methods_ = new MethodsPanel(workspace_);
    ConvergenceView* chart_ = new ConvergenceView(workspace_);
    std::optional<RunRequest> awaited_; ///< the first that was added, to be selected when it comes
    bool seeksField_ = false;
};

} // namespace

Page* makeSolvePage(Workspace& workspace) {
    return new SolvePage(workspace);
}

} // namespace residua
