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
#include <QStackedWidget>

#include <numeric>

namespace residua {
namespace {

class BowTieView final : public QWidget {
public:
    explicit BowTieView(ComponentViewModel& viewModel) : viewModel_(viewModel) {
        describe(this, "Bow tie",
                 "Vertices by where they lie: In reaches the Core, the largest component; Out is reached from it; "
                 "Tendrils hang on those two; Apart is not connected to the Core.");
        setFixedHeight(104);
        connect(&viewModel, &ComponentViewModel::componentsChanged, this, [this] { update(); });
    }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        if (!viewModel_.decomposition() || viewModel_.components().count() == 0)
            return;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(14, 0);
        paintBowTie(painter, size() - QSize(28, 0), viewModel_.components(), theme());
    }

    const ComponentViewModel& viewModel_;
};

class ComponentsPage final : public Page {
public:
    explicit ComponentsPage(Workspace& workspace)
        : Page(page_key::components, "Components", Subject::components), workspace_(workspace), viewModel_(workspace),
          timeline_(new Timeline(workspace, "step")) {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(views_);
        describe(chart_, "Component chart", "The sizes of the components, or the vertices left after each round");
        chartKind_->addItems({"Sizes", "Vertices left"});

        connect(chartKind_, &QComboBox::currentIndexChanged, this, [this](int kind) {
            structure_->setCurrentIndex(kind == edgesItem ? 1 : 0);
            if (kind != edgesItem && viewModel_.choices().chartsRounds != (kind == 1))
                viewModel_.chartRounds(kind == 1);
            showChart();
        });
        connect(played_, &QComboBox::activated, this,
                [this] { viewModel_.play(played_->currentData().toString().toStdString()); });
        connect(timeline_, &Timeline::moved, this, [this](std::optional<std::int64_t> step) {
            if (step)
                chartKind_->setCurrentIndex(1);
            viewModel_.goToStep(step);
        });
        connect(&viewModel_, &ComponentViewModel::runsChanged, this, &ComponentsPage::showRuns);
        connect(&viewModel_, &ComponentViewModel::emphasisChanged, this, &ComponentsPage::showStep);
        connect(&viewModel_, &ComponentViewModel::emphasisChanged, this, &ComponentsPage::offerEdges);
        connect(&workspace, &Workspace::problemChanged, this, [this] { viewModel_.splitStarted = false; });
        showRuns();
    }

    /// The views refer to the view model, so they must be deleted before it.
    ~ComponentsPage() override { delete views_; }

    Panels panels() override {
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
        structure_->addWidget(stacked(QBoxLayout::TopToBottom, new BowTieView(viewModel_), chart_, 0));
        structure_->addWidget(makeEdgeList(viewModel_));
        return {{"Algorithms", stacked(QBoxLayout::TopToBottom, algorithms_, makeVertexSearch(viewModel_), 16)},
                {"Structure", structure_, chartKind_},
                makeResultLists(viewModel_),
                playback,
                {viewControls_, played_, timeline_->paceChoice()}};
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
        viewModel_.splitStarted = true;
        viewModel_.editor().split(options, paused);
    }

private:
    static constexpr int edgesItem = 2;

    /// A new selection or path brings its edges to the front, but a run that the drawing spells out does not.
    void offerEdges() {
        const Emphasis& now = viewModel_.emphasis();
        const bool hasPath = now.trip.there.size() + now.trip.back.size() > 1,
                   isNew = now.vertex != listed_.vertex || now.trip != listed_.trip;
        listed_ = {now.vertex, now.trip, {}};
        const bool isOffered = hasPath || now.vertex, comes = isOffered && !now.moment && !now.isRun;
        if (!isOffered || (isNew && !comes))
            chartKind_->setCurrentIndex(viewModel_.choices().chartsRounds ? 1 : 0);
        if (!isOffered) {
            chartKind_->removeItem(edgesItem);
            return;
        }
        if (chartKind_->count() == edgesItem)
            chartKind_->addItem({});
        chartKind_->setItemText(edgesItem, hasPath ? "Path" : "Edges");
        if (isNew && comes)
            chartKind_->setCurrentIndex(edgesItem);
    }

    void showRuns() {
        if (chartKind_->currentIndex() != edgesItem)
            chartKind_->setCurrentIndex(viewModel_.choices().chartsRounds ? 1 : 0);
        played_->clear();
        if (const auto& decomposition = viewModel_.decomposition())
            for (const ComponentRun& run : decomposition->runs)
                if (!run.recording->steps.empty())
                    played_->addItem(titleOf(run), toQt(run.algorithm));
        played_->setVisible(played_->count() > 0);
        timeline_->setVisible(played_->count() > 0);
        showChart();
    }

    void showChart() {
        const auto& decomposition = viewModel_.decomposition();
        chart_->setPlot(decomposition && chartKind_->currentIndex() == 1
                            ? roundsPlot(*decomposition, viewModel_.playedRun())
                        : decomposition ? sizesPlot(*decomposition->components)
                                        : sizesPlot({}));
        charted_ = viewModel_.playedRun();
        showStep();
    }

    void showStep() {
        const ComponentRun* run = viewModel_.playedRun();
        if (run != charted_) {
            showChart();
            return;
        }
        if (run != nullptr)
            played_->setCurrentIndex(played_->findData(toQt(run->algorithm)));
        // The stop after the last step shows the result.
        std::vector<std::int64_t> stops(run != nullptr ? viewModel_.steps() + 2 : 0);
        std::iota(stops.begin(), stops.end(), 0);
        timeline_->showStops(std::move(stops), viewModel_.step());
        const auto& moment = viewModel_.emphasis().moment;
        chart_->setMarker(moment && chartKind_->currentIndex() == 1 ? std::optional<double>(moment->round)
                                                                    : std::nullopt);
    }

    Workspace& workspace_;
    ComponentViewModel viewModel_;
    QWidget* viewControls_ = makeFrame("strip");
    QWidget* views_ = makeComponentViews(viewModel_, viewControls_);
    AlgorithmPanel* algorithms_ = new AlgorithmPanel(viewModel_);
    Timeline* timeline_;
    ChartView* chart_ = new ChartView;
    QComboBox* chartKind_ = makeChoice("Chart", "What the chart shows", "flat");
    QComboBox* played_ = makeChoice("Playback", "The algorithm whose steps are played back", "flat");
    const ComponentRun* charted_ = nullptr;
    QStackedWidget* structure_ = new QStackedWidget; ///< the charts, or the list of edges
    Emphasis listed_;
};

} // namespace

Page* makeComponentsPage(Workspace& workspace) {
    return new ComponentsPage(workspace);
}

} // namespace residua
