#include "app/views/components/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/components/summary.hpp"
#include "kernels/scc/algorithms.hpp"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>

namespace residua {

AlgorithmPanel::AlgorithmPanel(ComponentViewModel& viewModel) : notes_(makeLabel({}, "muted")) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setVerticalSpacing(7);
    grid->setColumnStretch(0, 1);
    for (const scc::Algorithm& algorithm : scc::algorithms()) {
        const auto row = static_cast<int>(boxes_.size());
        QCheckBox* box = boxes_.emplace_back(new QCheckBox(toQt(algorithm.title)));
        describe(box, box->text(), toQt(algorithm.summary));
        connect(box, &QCheckBox::clicked, this, [this, &viewModel] {
            chosen_ = true;
            QStringList names;
            for (const std::string& name : options().algorithms)
                names << toQt(name);
            viewModel.record(component_setting::algorithms, names.join(' ').toStdString());
        });
        grid->addWidget(box, row, 0);
        grid->addWidget(times_.emplace_back(makeLabel({}, "muted")), row, 1, Qt::AlignRight);
        times_.back()->setWordWrap(false);
    }
    suggestFor(false);
    grid->addWidget(makeLabel("Numbering them", "muted"), grid->rowCount(), 0);
    grid->addWidget(times_.emplace_back(makeLabel({}, "muted")), grid->rowCount() - 1, 1, Qt::AlignRight);
    times_.back()->setWordWrap(false);
    describe(times_.back(), "Numbering time",
             "Putting the components in topological order, which follows any algorithm");
    grid->addWidget(notes_, grid->rowCount(), 0, 1, 2);
    connect(&viewModel, &ComponentViewModel::runsChanged, this,
            [this, &viewModel] { showRuns(viewModel.decomposition().get()); });
    connect(&viewModel.workspace(), &Workspace::studyRestored, this,
            [this, &viewModel] { restore(viewModel.workspace().study()); });
    showRuns(nullptr);
}

/// Those that were ticked, or else those that ran.
void AlgorithmPanel::restore(const Study& study) {
    QStringList names = toQt(viewSetting(study, component_setting::algorithms)).split(' ', Qt::SkipEmptyParts);
    if (names.empty() && study.decomposition)
        for (const ComponentRun& run : study.decomposition->runs)
            names << toQt(run.algorithm);
    chosen_ = !names.empty();
    for (std::size_t k = 0; k < boxes_.size() && chosen_; ++k)
        boxes_[k]->setChecked(names.contains(toQt(scc::algorithms()[k].name)));
}

void AlgorithmPanel::suggestFor(bool small) {
    for (QCheckBox* box : boxes_)
        if (!chosen_)
            box->setChecked(small || box == boxes_.front());
}

DecomposeOptions AlgorithmPanel::options() const {
    DecomposeOptions options;
    std::vector<std::string> ticked;
    for (std::size_t k = 0; k < boxes_.size(); ++k)
        if (boxes_[k]->isChecked())
            ticked.emplace_back(scc::algorithms()[k].name);
    if (!ticked.empty())
        options.algorithms = ticked;
    return options;
}

void AlgorithmPanel::showRuns(const Decomposition* decomposition) {
    QStringList notes;
    for (QLabel* time : times_)
        time->clear();
    if (decomposition != nullptr) {
        for (const ComponentRun& run : decomposition->runs) {
            times_[&scc::algorithmNamed(run.algorithm) - scc::algorithms().data()]->setText(
                (run.device.isGpu() ? "GPU " : "") + secondsText(run.seconds));
            if (!run.note.empty())
                notes << toQt(run.note);
            if (run.leftToTarjan > 0)
                notes << titleOf(run) + " was hybrid: it left " + countText(run.leftToTarjan, "vertex", "vertices") +
                             " to Tarjan.";
        }
        times_.back()->setText(secondsText(decomposition->numberingSeconds));
        if (decomposition->cancelled)
            notes << "The race was cancelled.";
    }
    notes_->setText(notes.join(' '));
    notes_->setVisible(!notes.isEmpty());
}

} // namespace residua
