#include "app/views/solve/methods_panel.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/session/first_example.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/solve/panels.hpp"
#include "engine/base/input_error.hpp"
#include "engine/run/run.hpp"

#include <QCheckBox>
#include <QEvent>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QStyleOptionButton>
#include <QToolButton>

#include <algorithm>
#include <utility>

namespace residua {
namespace {

/// Ends a long title with an ellipsis, where Qt would cut it off in the middle of a letter.
class ElidingCheckBox final : public QCheckBox {
    void initStyleOption(QStyleOptionButton* option) const override {
        QCheckBox::initStyleOption(option);
        constexpr int iconGap = 4;
        const int contents = style()->subElementRect(QStyle::SE_CheckBoxContents, option, this).width();
        const int room = contents - option->iconSize.width() - iconGap;
        if (fontMetrics().horizontalAdvance(option->text) > room)
            option->text = fontMetrics().elidedText(option->text, Qt::ElideRight, room);
    }
};

bool haveSameSettings(const MethodEditor& a, const MethodEditor& b) {
    try {
        return isSameRequest(a.request({}), b.request({}));
    } catch (const InputError&) {
        return false; // Run will name the field that holds no number
    }
}

} // namespace

MethodsPanel::MethodsPanel(Workspace& workspace)
    : workspace_(workspace), petsc_(new PetscPanel(workspace, [this] { return requests(); })), list_(new QVBoxLayout),
      tolerance_(new QLineEdit), limit_(new QLineEdit), trace_(new QCheckBox("Plot every true residual")) {
    auto* menu = new QMenu(this);
    menu->setToolTipsVisible(true);
    for (const SolverType& info : methods().types)
        menu->addAction(toQt(info.title), this,
                        [this, &info] {
                            changedByUser_ = true;
                            addMethod(new MethodEditor(RunRequest{SolverSpec(info)}), true, true);
                        })
            ->setToolTip(asTyped(toQt(info.help)));
    QToolButton* add = makeIconButton("add", "Add a method", "Add another method to the race");
    add->setText("Add a method");
    add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    add->setPopupMode(QToolButton::InstantPopup);
    add->setMenu(menu);

    QFormLayout* common = makeForm();
    tolerance_->setPlaceholderText("1e-8");
    limit_->setPlaceholderText(countText(SolveSettings().maxIterations));
    addRow(common, "Tolerance", tolerance_, "A run has converged when the true ‖b − Ax‖ / ‖b‖ is below this");
    addRow(common, "Iteration limit", limit_, "A run stops after so many iterations");
    describe(trace_, trace_->text(),
             "Compute b − Ax after every iteration, and plot it beside a Krylov method's own estimate");
    common->addRow(trace_);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    list_->setSpacing(3);
    column->addLayout(list_);
    column->addWidget(add);
    column->addWidget(petsc_);
    column->addSpacing(4);
    column->addLayout(common);
    listOnly(firstExampleRequests());
    connect(&workspace, &Workspace::optionSearchRequested, this, [this] {
        try {
            RunRequest request = this->common();
            request.petsc = petsc_->placement();
            openOptionSearch(workspace_, window(), request, !tolerance_->text().isEmpty());
        } catch (const InputError&) {
            workspace_.showFailure(std::current_exception());
        }
    });
}

void MethodsPanel::suggestFor(const Problem& problem) {
    if (!problem.system || changedByUser_)
        return;
    listOnly(requestsSuitedTo(problem));
    addRequests(std::exchange(added_, {}));
}

void MethodsPanel::listRequests(const std::vector<RunRequest>& requests) {
    if (requests.empty())
        return;
    const SolveSettings &common = requests.front().settings, usual;
    tolerance_->setText(common.tolerance != usual.tolerance ? QString::number(common.tolerance, 'g', 15) : "");
    limit_->setText(common.maxIterations != usual.maxIterations ? QString::number(common.maxIterations) : "");
    trace_->setChecked(common.traceTrueResidual);
    suggested_.clear();
    listOnly(requests);
    changedByUser_ = true;
}

void MethodsPanel::addRequests(const std::vector<RunRequest>& requests) {
    for (const RunRequest& request : requests) {
        suggested_.clear();
        added_.push_back(request);
        auto editor = std::make_unique<MethodEditor>(request);
        const auto same =
            std::ranges::find_if(rows_, [&](const Row& row) { return haveSameSettings(*row.editor, *editor); });
        if (same == rows_.end()) {
            addMethod(editor.release(), true, false);
        } else {
            const QSignalBlocker notByUser(same->tick);
            same->tick->setChecked(true);
            showTitles();
        }
    }
}

void MethodsPanel::listOnly(const std::vector<RunRequest>& ticked) {
    if (std::ranges::equal(suggested_, ticked, {}, &RunRequest::solver, &RunRequest::solver))
        return;
    suggested_ = ticked;
    rows_.clear();
    clearLayout(list_);
    for (const RunRequest& request : ticked)
        addMethod(new MethodEditor(request), true, false);
    if (std::ranges::none_of(ticked, [](const RunRequest& request) { return request.solver.traits().automatic; }))
        addMethod(new MethodEditor(RunRequest{}), false, false);
}

RunRequest MethodsPanel::common() const {
    RunRequest common;
    SolveSettings& settings = common.settings;
    settings.tolerance = numberIn(*tolerance_).value_or(settings.tolerance);
    settings.maxIterations = countIn(*limit_, 1e15).value_or(settings.maxIterations);
    settings.traceTrueResidual = trace_->isChecked();
    return common;
}

std::vector<RunRequest> MethodsPanel::requests() const {
    std::vector<RunRequest> requests;
    for (const Row& row : rows_)
        if (row.tick->isChecked())
            requests.push_back(row.editor->request(common()));
    if (workspace_.usesPetsc())
        requests = petsc_->withOwnRequests(std::move(requests), common());
    if (requests.empty())
        throw InputError("There is no method to run. Tick or add one under Methods.");
    return requests;
}

void MethodsPanel::addMethod(MethodEditor* editor, bool ticked, bool unfolded) {
    const Row row = rows_.emplace_back(new ElidingCheckBox, editor);
    row.tick->setChecked(ticked);
    row.tick->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // a long title must not push the buttons out
    QToolButton* unfold = makeIconButton("settings", "Settings", "Show this method's settings");
    QToolButton* remove = makeIconButton("close", "Remove", "Take this method off the list");
    unfold->setCheckable(true);
    unfold->setChecked(unfolded);
    QFrame* card = makeFrame("card");
    (new QVBoxLayout(card))->addWidget(row.editor);

    auto* entry = new QWidget;
    auto* grid = new QGridLayout(entry);
    grid->setContentsMargins({});
    grid->setSpacing(2);
    grid->addWidget(row.tick, 0, 0);
    grid->addWidget(unfold, 0, 1);
    grid->addWidget(remove, 0, 2);
    grid->addWidget(card, 1, 0, 1, 3);
    grid->setColumnStretch(0, 1);
    card->setVisible(unfolded);
    list_->addWidget(entry);

    connect(unfold, &QToolButton::toggled, card, &QWidget::setVisible);
    const auto takeChange = [this] {
        changedByUser_ = true;
        showTitles();
    };
    connect(row.tick, &QCheckBox::toggled, this, takeChange);
    connect(row.editor, &MethodEditor::edited, this, takeChange);
    connect(remove, &QToolButton::clicked, this, [this, row, entry, takeChange] {
        std::erase_if(rows_, [&](const Row& other) { return other.tick == row.tick; });
        entry->deleteLater();
        takeChange();
    });
    showTitles();
}

void MethodsPanel::showTitles() {
    std::vector<std::string> ticked;
    for (const Row& row : rows_)
        if (row.tick->isChecked())
            ticked.push_back(row.editor->outline().name());
    const std::vector<MethodStyle> styles = stylesOf(ticked);
    auto style = styles.begin();
    for (const auto& [tick, editor] : rows_) {
        tick->setText(editor->title());
        tick->setIcon(swatchOf(tick->isChecked() ? *style++ : MethodStyle{0, Qt::NoPen}));
        describe(tick, tick->text(), tick->text() + ": " + toQt(editor->outline().type().help));
    }
}

void MethodsPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        showTitles();
}

} // namespace residua
