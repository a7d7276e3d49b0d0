#include "app/views/components/panels.hpp"

#include "app/session/page.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/common/timeline.hpp"
#include "app/views/components/bow_tie.hpp"
#include "app/views/components/summary.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QPainter>

#include <numeric>

namespace residua {
namespace {

class BowTieView final : public QWidget {
public:
    explicit BowTieView(Exploration& exploration) : exploration_(exploration) {
        describe(this, "Bow tie",
                 "Vertices by where they lie: In reaches the Core, the largest component; Out is reached from it; "
                 "Tendrils hang on those two; Apart is not connected to the Core.");
        setFixedHeight(104);
        connect(&exploration, &Exploration::componentsChanged, this, [this] { update(); });
    }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        if (!exploration_.decomposition() || exploration_.components().count() == 0)
            return;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(14, 0);
        paintBowTie(painter, size() - QSize(28, 0), exploration_.components(), theme());
    }

    const Exploration& exploration_;
};

class ComponentsPage final : public Page {
public:
    explicit ComponentsPage(Workspace& workspace)
        : workspace_(workspace), exploration_(workspace), timeline_(new Timeline(workspace, "step")) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(views_);
        describe(chart_, "Component chart", "The sizes of the components, or the vertices left after each round");
        chartKind_->addItems({"Sizes", "Vertices left"});

        connect(chartKind_, &QComboBox::currentIndexChanged, this, [this](int kind) {
            if (exploration_.choices().chartsRounds != (kind == 1))
                exploration_.chartRounds(kind == 1);
            showChart();
        });
        connect(played_, &QComboBox::activated, this,
                [this] { exploration_.play(played_->currentData().toString().toStdString()); });
        connect(timeline_, &Timeline::moved, this, [this](std::optional<std::int64_t> step) {
            if (step)
                chartKind_->setCurrentIndex(1);
            exploration_.goToStep(step);
        });
        connect(&exploration_, &Exploration::runsChanged, this, &ComponentsPage::showRuns);
        connect(&exploration_, &Exploration::emphasisChanged, this, &ComponentsPage::showStep);
        connect(&workspace, &Workspace::problemChanged, this, [this] {
            results_ = nullptr;
            exploration_.splitStarted = false;
        });
        connect(&workspace, &Workspace::ticked, this, [this] {
            if (const auto results = results_ ? results_->take() : nullptr)
                workspace_.editResults([&](Study& study) { study.decomposition = results; });
        });
        showRuns();
    }

    /// They refer to the exploration, which goes first otherwise.
    ~ComponentsPage() override { delete views_; }

    QString title() const override { return "Components"; }

    Surroundings surroundings() override {
        const auto stacked = [](QBoxLayout::Direction direction, QWidget* first, QWidget* rest, int spacing) {
            auto* both = new QWidget;
            auto* layout = new QBoxLayout(direction, both);
            layout->setContentsMargins({});
            layout->setSpacing(spacing);
            layout->addWidget(first);
            layout->addWidget(rest, 1);
            return both;
        };
        QWidget* playback = stacked(QBoxLayout::LeftToRight, played_, timeline_, 0);
        playback->layout()->setContentsMargins(10, 0, 0, 0);
        return {{"Algorithms", stacked(QBoxLayout::TopToBottom, algorithms_, makeVertexSearch(exploration_), 16)},
                {"Structure", stacked(QBoxLayout::TopToBottom, new BowTieView(exploration_), chart_, 0), chartKind_},
                {"Components", makeComponentTable(exploration_)},
                playback};
    }

    bool appliesTo(const Problem& problem) const override { return problem.input->graph || problem.system; }

    void start(bool paused) override {
        const Study& study = workspace_.study();
        const Graph* given = study.problem->input->graph.get();
        const Matrix* matrix = given != nullptr ? nullptr : study.problem->system->matrix.get();
        const bool small = given != nullptr
                               ? isDrawable(given->adjacency)
                               : matrix->rows <= Drawing::mostNodes && matrix->storedEntries() <= Drawing::mostLinks;
        algorithms_->suggestFor(small);
        DecomposeOptions options = algorithms_->options();
        options.device = workspace_.device;
        options.recordSteps = small;
        exploration_.splitStarted = true;
        results_ = std::make_shared<Latest<Decomposition>>();
        options.publish = [results = results_](const Decomposition& soFar) { results->publish(soFar); };
        workspace_.engine().start(
            [options, problem = study.problem, earlier = study.decomposition](TaskControl& control) {
                const Decomposition result = decompose(earlier ? earlier->graph : graphOf(*problem), options, control);
                if (result.cancelled && result.components)
                    options.publish(result);
            },
            paused);
    }

private:
    void showRuns() {
        chartKind_->setCurrentIndex(exploration_.choices().chartsRounds ? 1 : 0);
        played_->clear();
        if (const auto& decomposition = exploration_.decomposition())
            for (const ComponentRun& run : decomposition->runs)
                if (!run.recording->steps.empty())
                    played_->addItem(titleOf(run), toQt(run.algorithm));
        played_->setVisible(played_->count() > 0);
        timeline_->setVisible(played_->count() > 0);
        showChart();
    }

    void showChart() {
        const auto& decomposition = exploration_.decomposition();
        chart_->setPlot(decomposition && chartKind_->currentIndex() == 1
                            ? roundsPlot(*decomposition, exploration_.playedRun())
                        : decomposition ? sizesPlot(*decomposition->components)
                                        : sizesPlot({}));
        charted_ = exploration_.playedRun();
        showStep();
    }

    void showStep() {
        const ComponentRun* run = exploration_.playedRun();
        if (run != charted_) {
            showChart();
            return;
        }
        if (run != nullptr)
            played_->setCurrentIndex(played_->findData(toQt(run->algorithm)));
        // The stop after the last step shows the result.
        std::vector<std::int64_t> stops(run != nullptr ? exploration_.steps() + 2 : 0);
        std::iota(stops.begin(), stops.end(), 0);
        timeline_->showStops(std::move(stops), exploration_.step());
        const auto& moment = exploration_.emphasis().moment;
        chart_->setMarker(moment && chartKind_->currentIndex() == 1 ? std::optional<double>(moment->round)
                                                                    : std::nullopt);
    }

    Workspace& workspace_;
    Exploration exploration_;
    QWidget* views_ = makeComponentViews(exploration_);
    AlgorithmPanel* algorithms_ = new AlgorithmPanel(exploration_);
    Timeline* timeline_;
    ChartView* chart_ = new ChartView;
    QComboBox* chartKind_ = makeChoice("Chart", "What the chart shows", "flat");
    QComboBox* played_ = makeChoice("Playback", "The algorithm whose steps are played back", "flat");
    const ComponentRun* charted_ = nullptr;
    std::shared_ptr<Latest<Decomposition>> results_;
};

} // namespace

Page* makeComponentsPage(Workspace& workspace) {
    return new ComponentsPage(workspace);
}

} // namespace residua
