#include "app/shell/solve_page.hpp"

#include "app/charts/convergence.hpp"
#include "app/panels/methods_panel.hpp"
#include "app/panels/runs_panel.hpp"
#include "app/panels/timeline.hpp"
#include "app/scene/field_view.hpp"
#include "app/scene/scene.hpp"
#include "app/shell/controls.hpp"
#include "engine/model/input_error.hpp"
#include "engine/run/latest.hpp"
#include "engine/run/race.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QDeadlineTimer>

#include <algorithm>

namespace residua {
namespace {

class SolvePage final : public Page {
public:
    explicit SolvePage(Workspace& workspace) : workspace_(workspace), timeline_(new Timeline(workspace, "iteration")) {
        // Before the field view connects, so that it sees each snapshot in the same tick.
        connect(&workspace, &Workspace::ticked, this, &SolvePage::followRace);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(new FieldView(workspace));
        describe(chart_, "Convergence chart", "Rings mark true residuals. Click or drag to go to an iteration.");
        axis_->addItems({"Automatic axis", "Linear axis", "Logarithmic axis"});

        connect(axis_, &QComboBox::currentIndexChanged, this, &SolvePage::showChart);
        connect(chart_, &ChartView::pointedAt, timeline_, &Timeline::moveNear);
        connect(timeline_, &Timeline::moved, this, [this](std::optional<std::int64_t> iteration) {
            Selection selection = workspace_.selection();
            selection.iteration = iteration;
            workspace_.select(selection);
        });

        connect(&workspace, &Workspace::problemChanged, this, [this] {
            race_ = nullptr;
            methods_->suggestFor(*workspace_.study().problem);
        });
        connect(&workspace, &Workspace::resultsChanged, this, &SolvePage::showChart);
        connect(&workspace, &Workspace::selectionChanged, this, [this] {
            if (workspace_.selection().run != chartedRun_)
                showChart();
            else
                showTimeline();
        });
        showChart();
    }

    QString title() const override { return "Field"; }

    Surroundings surroundings() override {
        return {{"Methods", methods_}, {"Convergence", chart_, axis_}, {"Runs", makeRunsPanel(workspace_)}, timeline_};
    }

    bool appliesTo(const Problem& problem) const override { return problem.system.has_value(); }

    void start(bool paused) override {
        std::vector<RunRequest> requests;
        try {
            requests = methods_->requests();
        } catch (const InputError&) {
            workspace_.showFailure(std::current_exception());
            return;
        }
        for (RunRequest& request : requests)
            request.device = workspace_.device;
        race_ = std::make_shared<Latest<Runs>>();
        raceIsNew_ = true;
        raceHasField_ = false;
        setPace(0);
        workspace_.engine().start(
            [requests, problem = workspace_.study().problem, snapshots = race_](Monitor& monitor) {
                validateRequests(requests);
                RaceOptions options;
                options.watched = true;
                options.publish = [&](Runs runs) { snapshots->publish(std::move(runs)); };
                race(*problem, requests, options, monitor);
            },
            paused);
    }

private:
    void setPace(std::int64_t done) {
        constexpr std::int64_t largeEntries = 3'000'000;
        workspace_.engine().setPace(timeline_->pace(done, workspace_.study().problem->facts.nonZeros > largeEntries));
    }

    void followRace() {
        // Where OpenGL runs on the CPU, each repainting of the window takes its time from the solvers.
        constexpr int softwareMilliseconds = 75;
        const bool due = nextSnapshot_.hasExpired() || workspace_.engine().status().state != Worker::State::running;
        if (const auto runs = race_ && due ? race_->take() : nullptr) {
            nextSnapshot_.setRemainingTime(SceneView::drawsInSoftware() ? softwareMilliseconds : 0);
            workspace_.editResults([&](Study& study) { study.runs = *runs; });
            if (const Selection old = workspace_.selection(); std::exchange(raceIsNew_, false))
                workspace_.select({old.run < runs->size() ? old.run : 0, std::nullopt, old.node});
            if (!raceHasField_)
                selectRunWithField();
        }
        if (!race_ || raceIsNew_ || !isVisible())
            return;
        std::optional<std::int64_t> done;
        for (const auto& run : workspace_.study().runs)
            if (run->outcome.verdict == Verdict::running)
                done = std::max(done.value_or(0), run->iterations);
        if (done)
            setPace(*done);
    }

    /// Leaves a run that was refused for the first that has something to show.
    void selectRunWithField() {
        const Runs& runs = workspace_.study().runs;
        Selection selection = workspace_.selection();
        const auto hasField = [](const auto& run) { return !run->frames.empty(); };
        const auto first = std::ranges::find_if(runs, hasField);
        raceHasField_ = first != runs.end();
        if (raceHasField_ && !hasField(runs[selection.run])) {
            selection.run = first - runs.begin();
            workspace_.select(selection);
        }
    }

    void showChart() {
        chartedRun_ = workspace_.selection().run;
        chart_->setPlot(
            convergencePlot(workspace_.study().runs, static_cast<IterationAxis>(axis_->currentIndex()), chartedRun_));
        showTimeline();
    }

    void showTimeline() {
        const Runs& runs = workspace_.study().runs;
        const Selection& selection = workspace_.selection();
        std::vector<std::int64_t> stops;
        std::optional<double> shown;
        if (selection.run < runs.size()) {
            for (const auto& frame : runs[selection.run]->frames) {
                stops.push_back(frame->iteration);
                if (!shown || frame->iteration <= selection.iteration.value_or(frame->iteration))
                    shown = frame->iteration;
            }
        }
        const bool followsLive =
            shown && !selection.iteration && runs[selection.run]->outcome.verdict == Verdict::running;
        chart_->setMarker(followsLive ? std::nullopt : shown); // it would only cross the labels
        timeline_->showStops(std::move(stops), selection.iteration);
    }

    Workspace& workspace_;
    Timeline* timeline_;
    MethodsPanel* methods_ = new MethodsPanel;
    ChartView* chart_ = new ChartView;
    QComboBox* axis_ = makeChoice("Iteration axis", "The scale of the iterations", "flat");
    std::shared_ptr<Latest<Runs>> race_;
    QDeadlineTimer nextSnapshot_;
    bool raceIsNew_ = false, raceHasField_ = false;
    std::size_t chartedRun_ = 0;
};

} // namespace

Page* makeSolvePage(Workspace& workspace) {
    return new SolvePage(workspace);
}

} // namespace residua
