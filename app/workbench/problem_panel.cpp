#include "app/workbench/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/spectrum_words.hpp"
#include "engine/report/matrix_summary.hpp"
#include "engine/run/treatments.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <algorithm>

namespace residua {
namespace {

QString cellsText(const Mesh& mesh) {
    constexpr std::array plurals{"lines", "triangles", "quads", "tetrahedra", "pyramids", "prisms", "hexahedra"};
    const auto& types = mesh.cells.types;
    const bool uniform = types.size() > 1 && std::ranges::count(types, types.front()) == std::ssize(types);
    return countText(mesh.cells.size(), "cell",
                     uniform ? plurals.at(static_cast<std::size_t>(types.front())) : "cells");
}

QString summaryOf(const Problem& problem) {
    const Input& input = *problem.input;
    if (input.graph)
        return countText(input.graph->adjacency.vertices(), "vertex", "vertices") + " · " +
               countText(input.graph->adjacency.edges(), "edge", "edges") +
               (input.graph->directed ? "\nDirected" : "\nUndirected, each edge counted both ways");
    if (isNotKept(problem))
        return "This solve's system was not kept.";
    QStringList lines;
    if (input.mesh)
        lines << countText(problem.mesh->nodes(), "node", "nodes") + " · " + cellsText(*problem.mesh);
    if (const auto& grid = input.grid; grid && !problem.thinning)
        lines << QString("A grid of %1 × %2").arg(grid->nx).arg(grid->ny) +
                     (grid->nz > 1 ? QString(" × %1").arg(grid->nz) : "");
    const MatrixSummary matrix = matrixSummaryOf(problem);
    const bool isComplex = problem.system->matrix->isComplex;
    lines << (matrix.rows == matrix.cols ? countText(matrix.rows, "unknown", "unknowns")
                                         : countText(matrix.rows) + " × " + countText(matrix.cols)) +
                 " · " +
                 (problem.lacksMatrix && !problem.thinning ? "no matrix"
                                                           : countText(matrix.nonZeros, "entry", "entries"));
    if (isComplex)
        lines << (matrix.symmetric ? "Complex symmetric" : matrix.hermitian ? "Complex, Hermitian" : "Complex");
    else if (!problem.lacksMatrix)
        lines << QString(matrix.symmetric ? "Symmetric" : "Nonsymmetric") +
                     (problem.facts.diagonallyDominant ? ", diagonally dominant" : "");
    return lines.join('\n');
}

/// With the tolerance and the limit of the runs beside which it will stand.
RunRequest requestFor(const RemedyRun& remedy, const Runs& runs) {
    RunRequest request;
    request.solver = remedy.method;
    request.settings.treatments = remedy.treatments;
    if (!runs.empty()) {
        request.settings.tolerance = runs.front()->request.settings.tolerance;
        request.settings.maxIterations = runs.front()->request.settings.maxIterations;
    }
    return request;
}

/// The finding belongs to the workspace's problem.
QWidget* noticeOf(const Finding& finding, Workspace& workspace) {
    constexpr std::array colours{&Theme::muted, &Theme::warning, &Theme::bad};
    auto* notice = new QWidget;
    auto* column = new QVBoxLayout(notice);
    column->setContentsMargins({});
    column->setSpacing(5);
    column->addWidget(makeNotice(toQt(severityName(finding.severity)),
                                 colours.at(static_cast<std::size_t>(finding.severity)), typeset(finding.message),
                                 typeset(finding.remedy)));

    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(22, 0, 0, 0);
    buttons->setSpacing(5);
    column->addLayout(buttons);
    const auto addButton = [&](const QString& text, const QString& tip, const std::function<void()>& action) {
        auto* button = new QPushButton(text);
        button->setStyleSheet("padding: 3px 7px;");
        button->setFocusPolicy(Qt::TabFocus); // Space stays with Run
        describe(button, text, tip);
        QObject::connect(button, &QPushButton::clicked, &workspace, action);
        buttons->addWidget(button);
    };
    if (!finding.rows.empty() || !finding.nodes.empty())
        addButton("Show me", "Frame the place in the field and in the matrix",
                  [&finding, &workspace] { emit workspace.placeRequested(finding); });
    for (const RemedyRun& remedy : finding.runs) {
        if (remedy.degree != 0) {
            addButton(toQt(remedy.label), "Solve again with elements of second order",
                      [&workspace, degree = remedy.degree] {
                          ProblemSetup setup = workspace.setup();
                          setup.degree = degree;
                          workspace.changeSetup(setup, "Raise the degree");
                      });
            continue;
        }
        addButton(
            toQt(remedy.label),
            toQt("Add a run of " + SolverSpec(remedy.method).title() + titleSuffix(remedy.treatments) +
                 " beside the others"),
            [&remedy, &workspace] { emit workspace.runsRequested({requestFor(remedy, workspace.study().runs)}); });
    }
    buttons->addStretch();
    return notice;
}

class ProblemPanel final : public QWidget {
public:
    explicit ProblemPanel(Workspace& workspace) : workspace_(workspace) {
        auto* vectors = new QWidget;
        form_ = makeForm(vectors);
        addFileChoice("Right side", "The right-hand side b", &ProblemSetup::rhs,
                      {{"The problem's", ""}, {"All ones", "ones"}});
        addFileChoice("Start", "The first guess at the solution", &ProblemSetup::start, {{"Zero", ""}});
        addRow(form_, "Fixed cells", fixedCells_,
               "Boxes of cells held at a value, as X0:X1,Y0:Y1=VALUE (with Z0:Z1 in three dimensions), with semicolons "
               "between them. Cells count from 1.");
        connect(fixedCells_, &QLineEdit::editingFinished, this, &ProblemPanel::takeFixedCells);
        data_ = makeFold("Right side and start", vectors, false);

        auto* notes = new QWidget;
        notes->setLayout(notes_);
        notes_->setContentsMargins({});
        notesFold_ = makeFold("Notes", notes, false);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(3);
        column->addWidget(name_);
        column->addWidget(summary_);
        column->addWidget(makeSystemChooser(workspace));
        column->addLayout(findings_);
        column->addWidget(notesFold_);
        column->addWidget(data_);
        findings_->setSpacing(8);
        findings_->setContentsMargins(0, 4, 0, 2);
        notesFold_->hide();
        data_->hide();
        connect(&workspace, &Workspace::problemChanged, this, &ProblemPanel::showProblem);
        connect(&workspace, &Workspace::resultsChanged, this, &ProblemPanel::showCondition);
        connect(&workspace, &Workspace::setupRejected, this, &ProblemPanel::showSetup);
    }

private:
    struct FileChoice {
        QComboBox* box;
        std::string ProblemSetup::* member;
        int presets;
    };

    /// Its items are the presets, the present file if there is one, and the way to another.
    void addFileChoice(const QString& caption, const QString& tip, std::string ProblemSetup::* member,
                       const QList<std::pair<QString, QString>>& presets) {
        QComboBox* box = makeChoice({}, {});
        for (const auto& [title, value] : presets)
            box->addItem(title, value);
        addRow(form_, caption, box, tip);
        choices_.emplace_back(box, member, box->count());
        const auto take = [this, member, caption](const QString& value) {
            ProblemSetup setup = workspace_.setup();
            setup.*member = value.toStdString();
            workspace_.changeSetup(setup, "Change " + caption.toLower());
            showSetup();
        };
        connect(box, &QComboBox::activated, this, [this, box, take, tip] {
            if (box->currentData().isValid()) {
                take(box->currentData().toString());
                return;
            }
            auto* dialog =
                new QFileDialog(this, tip, QFileInfo(toQt(workspace_.study().problem->input->source)).path());
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            dialog->setFileMode(QFileDialog::ExistingFile);
            connect(dialog, &QFileDialog::fileSelected, this, take);
            dialog->open();
            showSetup();
        });
    }

    void takeFixedCells() {
        if (!fixedCells_->isModified())
            return;
        fixedCells_->setModified(false);
        ProblemSetup setup = workspace_.setup();
        setup.fixedCells.clear();
        for (const QString& box : fixedCells_->text().remove(' ').split(';', Qt::SkipEmptyParts))
            setup.fixedCells.push_back(box.toStdString());
        workspace_.changeSetup(setup, "Change fixed cells");
    }

    void showProblem() {
        const Problem& problem = *workspace_.study().problem;
        const Input& input = *problem.input;
        name_->setText(toQt(input.name));
        name_->setToolTip(asTyped(toQt(input.source) + "\nRead in " + secondsText(input.loadSeconds)));
        facts_ = summaryOf(problem);
        showCondition();
        clearLayout(findings_);
        clearLayout(notes_);
        for (const Finding& finding : problem.findings)
            (finding.severity == Severity::note ? notes_ : findings_)->addWidget(noticeOf(finding, workspace_));
        notesFold_->setVisible(notes_->count() > 0);
        data_->setVisible(problem.system && !isNotKept(problem) && !problem.thinning);
        form_->setRowVisible(fixedCells_, input.stencil.has_value());

        QStringList boxes; // not in showSetup(): a box that was refused stays, to be mended
        for (const std::string& box : problem.setup.fixedCells)
            boxes << toQt(box);
        fixedCells_->setText(boxes.join("; "));
        fixedCells_->setPlaceholderText(input.grid && input.grid->nz > 1 ? "e.g. 4:8,4:8,4:8=1" : "e.g. 10:20,10:20=1");
        showSetup();
    }

    void showCondition() {
        const auto& spectra = workspace_.study().spectra;
        const Spectrum* spectrum = spectra ? spectra->find() : nullptr;
        const QString estimate = spectrum != nullptr ? conditionText(*spectrum) : QString();
        // On the last line of the facts, so that the buttons below do not move when it arrives.
        summary_->setText(estimate.isEmpty() ? facts_ : facts_ + " · " + QString(estimate).replace(' ', QChar::Nbsp));
        summary_->setToolTip(estimate.isEmpty() ? QString()
                                                : asTyped("The error may be up to κ times the relative residual. " +
                                                          typeset(spectrum->remark)));
    }

    void showSetup() {
        const ProblemSetup setup = workspace_.setup();
        for (const auto& [box, member, presets] : choices_) {
            while (box->count() > presets)
                box->removeItem(presets);
            const QString value = toQt(setup.*member);
            if (box->findData(value) < 0)
                box->addItem(value.section('/', -1), value);
            box->addItem("From a file…");
            box->setCurrentIndex(box->findData(value));
        }
    }

    Workspace& workspace_;
    QString facts_;
    QLabel* name_ = makeLabel("Nothing is open", "title");
    QLabel* summary_ =
        makeLabel("Drop a mesh, a matrix or a graph on this window, or choose one of the examples.", "muted");
    QVBoxLayout* findings_ = new QVBoxLayout;
    QVBoxLayout* notes_ = new QVBoxLayout;
    QLineEdit* fixedCells_ = new QLineEdit;
    QFormLayout* form_ = nullptr;
    QWidget *notesFold_ = nullptr, *data_ = nullptr;
    std::vector<FileChoice> choices_;
};

} // namespace

QWidget* makeProblemPanel(Workspace& workspace) {
    return new ProblemPanel(workspace);
}

} // namespace residua
