#include "app/views/solve/convergence_view.hpp"

#include "app/ui/controls.hpp"
#include "app/views/analysis/tab_parts.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

namespace residua {

ConvergenceView::ConvergenceView(Workspace& workspace)
    : workspace_(workspace), corner_(new QWidget),
      theory_(makeToggle("Theory", "Draw the rates that the spectrum predicts, and CG's bound")) {
    describe(this, "Convergence chart", "Rings mark true residuals. Click or drag to go to an iteration.");
    QComboBox* measure = makeChoice("Race by", "What the methods are compared by", "flat");
    measure->addItems({"Iterations", "Products", "Bytes", "Seconds"});
    bindChoice(workspace, measure, measureSetting);
    QComboBox* axis = makeChoice("Iteration axis", "The scale along the race", "flat");
    axis->addItems({"Auto", "Linear", "Log"});
    bindChoice(workspace, axis, axisSetting);
    auto* row = new QHBoxLayout(corner_);
    row->setContentsMargins({});
    row->setSpacing(2);
    for (QWidget* control : std::initializer_list<QWidget*>{theory_, measure, axis})
        row->addWidget(control);

    connect(theory_, &QToolButton::clicked, this, [this](bool on) { workspace_.setView(theorySetting, on); });
    connect(this, &ChartView::pointedAt, this, [this](double x) {
        if (scale_.each > 0)
            emit iterationPointedAt(std::max(0.0, (x - scale_.start) / scale_.each));
    });
    connect(&workspace, &Workspace::resultsChanged, this, &ConvergenceView::showRuns);
    connect(&workspace, &Workspace::studyRestored, this, &ConvergenceView::showRuns);
    connect(&workspace, &Workspace::selectionChanged, this, [this] {
        if (workspace_.selection().run != shownRun_)
            showRuns();
    });
    connect(&workspace, &Workspace::viewChanged, this, [this](const std::string& name) {
        if (name.starts_with(convergencePrefix) || name == pageSetting.key)
            showRuns();
    });
    showRuns();
}

void ConvergenceView::markIteration(std::optional<double> iteration) {
    marked_ = iteration;
    setMarker(iteration && scale_.each > 0 ? std::optional(scale_.at(*iteration)) : std::nullopt);
}

void ConvergenceView::showRuns() {
    const Study& study = workspace_.study();
    const auto measure = viewSetting(study, measureSetting);
    shownRun_ = workspace_.selection().run;
    scale_ = shownRun_ < study.runs.size() ? raceScales(study.runs, measure)[shownRun_] : RaceScale{};
    theory_->setChecked(showsTheory(study));
    setPlot(racePlot(study, measure, shownRun_));
    markIteration(marked_);
}

} // namespace residua
