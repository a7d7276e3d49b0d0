#include "app/views/solve/convergence_view.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/dialogs.hpp"
#include "app/views/analysis/tab_parts.hpp"
#include "engine/io/formats.hpp"
#include "engine/lessons/lesson_file.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/study_file.hpp"
#include "engine/study/systems.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>
#include <QToolButton>
#include <QUndoStack>

namespace residua {
namespace {

class CurveChange final : public QUndoCommand {
public:
    CurveChange(const QString& what, Workspace& workspace, Runs added, Runs removed)
        : QUndoCommand(QString(what).replace('&', "&&")), workspace_(workspace), problem_(workspace.study().problem),
          added_(std::move(added)), removed_(std::move(removed)) {}

    void redo() override { exchange(added_, removed_); }
    void undo() override { exchange(removed_, added_); }

private:
    void exchange(const Runs& coming, const Runs& going) {
        const auto problem = problem_.lock();
        workspace_.editResults([&](Study& study) {
            for (std::size_t k = 0; k < systemCount(study); ++k) {
                if (StudySystem& system = systemAt(study, k); system.problem == problem) {
                    for (const Runs* runs : {&coming, &going})
                        std::erase_if(system.runs, [&](const auto& run) { return std::ranges::count(*runs, run) > 0; });
                    system.runs.insert(system.runs.end(), coming.begin(), coming.end());
                }
            }
        });
        Selection selection = workspace_.selection();
        confine(selection, workspace_.study());
        workspace_.select(selection);
    }

    Workspace& workspace_;
    std::weak_ptr<const Problem> problem_;
    Runs added_, removed_;
};

QStringList droppedFiles(const QDropEvent& event) {
    QStringList paths;
    for (const QUrl& url : event.mimeData()->urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    return paths;
}

/// A file that is known by its name for a study, a mesh or a matrix is left for the window to open.
bool mayBeHistory(const QString& path) {
    const std::string name = path.toStdString();
    return !isStudyFile(name) && !isLessonFile(name) && identifyFormat(name, {}) == nullptr;
}

} // namespace

ConvergenceView::ConvergenceView(Workspace& workspace)
    : workspace_(workspace), corner_(new QWidget),
      theory_(makeToggle("Theory", "Draw the rates that the spectrum predicts, and CG's bound")) {
    describe(this, "Convergence chart",
             "Rings mark true residuals. Click or drag to go to an iteration. Drop another program's history here to "
             "add it.");
    setAcceptDrops(true);
    runContinuations(reading_, workspace, this);
    connect(&workspace, &Workspace::problemChanged, this, [this] { reading_.cancel(); });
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

void ConvergenceView::dragEnterEvent(QDragEnterEvent* event) {
    const QStringList paths = droppedFiles(*event);
    if (workspace_.study().problem && !paths.empty() && std::ranges::all_of(paths, mayBeHistory)) {
        event->setDropAction(Qt::CopyAction); // after a move, the source would remove its file
        event->accept();
    }
}

void ConvergenceView::dropEvent(QDropEvent* event) {
    addCurves(droppedFiles(*event));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void ConvergenceView::contextMenuEvent(QContextMenuEvent* event) {
    if (!workspace_.study().problem)
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Add a curve from a file…", this, [this] {
        QFileDialog* dialog = makeFileDialog(window(), "Add a curve",
                                             {"Histories (*.csv *.tsv *.txt *.log *.out *.dat)", "All files (*)"});
        dialog->setFileMode(QFileDialog::ExistingFiles);
        connect(dialog, &QFileDialog::filesSelected, this, &ConvergenceView::addCurves);
        dialog->open();
    });
    for (const auto& run : importedRuns(workspace_.study().runs)) {
        const QString what = "Remove " + titleOf(*run);
        menu->addAction(QString(what).replace('&', "&&"), this, [=, this] { changeCurves(what, {}, {run}); });
    }
    menu->popup(event->globalPos());
}

void ConvergenceView::addCurves(const QStringList& paths) {
    workspace_.showError({});
    reading_.start([this, paths,
                    tolerance = toleranceOf(workspace_.study().runs)](TaskControl& control) -> Continuation {
        Runs runs;
        for (const QString& path : paths)
            std::ranges::copy(importRuns(path.toStdString(), "", tolerance, control), std::back_inserter(runs));
        return
            [this, runs] { changeCurves(runs.size() == 1 ? "Add " + titleOf(*runs.front()) : "Add curves", runs, {}); };
    });
}

void ConvergenceView::changeCurves(const QString& what, const Runs& added, const Runs& removed) {
    if (workspace_.study().problem->system)
        workspace_.undoStack().push(new CurveChange(what, workspace_, added, removed));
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
