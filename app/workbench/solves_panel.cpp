#include "app/workbench/panels.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/solve/solve_strip.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace residua {
namespace {

/// Turns to the next solve that is wanted, and goes round at the end.
void showNextSolve(Workspace& workspace, bool (*isWanted)(const StudySystem&)) {
    const std::vector<const StudySystem*> systems = systemsOf(workspace.study());
    for (std::size_t ahead = 1; ahead < systems.size(); ++ahead) {
        if (const std::size_t index = (selectedSystem(workspace.study()) + ahead) % systems.size();
            isWanted(*systems[index])) {
            workspace.showSystem(index);
            return;
        }
    }
}

} // namespace

QWidget* makeSolvesPanel(Workspace& workspace, const std::function<void()>& race) {
    QFrame* panel = makeFrame("section");
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    const auto addArrow = [&](const char* icon, const QString& name, const QString& tip, const char* keys,
                              auto target) {
        QToolButton* button = makeIconButton(icon, name, tip + " (" + keys + ")");
        button->setShortcut(QKeySequence(keys));
        QObject::connect(button, &QToolButton::clicked, panel,
                         [&workspace, target] { workspace.showSystem(target(workspace.study())); });
        row->addWidget(button);
    };
    addArrow("left", "Previous solve", "The solve before", "Alt+Left",
             [](const Study& study) { return selectedSystem(study) - 1; });
    addArrow("right", "Next solve", "The solve after", "Alt+Right",
             [](const Study& study) { return selectedSystem(study) + 1; });
    addArrow("last", "Newest solve", "The newest solve, and each that comes", "Alt+End",
             [](const Study& study) { return systemCount(study) - 1; });
    QLabel *facts = makeLabel(), *verdict = makeLabel({}, "heading");
    for (QLabel* label : {facts, verdict}) {
        label->setWordWrap(false);
        label->setMinimumWidth(label == facts ? 1 : 0); // so that a long text does not widen the window
        row->addSpacing(6);
        row->addWidget(label);
    }
    row->addStretch();
    const auto addButton = [&](const QString& name, const QString& tip, const std::function<void()>& action) {
        auto* button = new QPushButton(name);
        button->setFocusPolicy(Qt::TabFocus);
        describe(button, name, tip);
        QObject::connect(button, &QPushButton::clicked, panel, action);
        row->addWidget(button);
        return button;
    };
    QPushButton* failure = addButton("Next failure", "The next solve that failed, or whose answer is wrong",
                                     [&workspace] { showNextSolve(workspace, hasFailed); });
    addButton("Next kept", "The next solve that has its system and its frames", [&workspace] {
        showNextSolve(workspace, [](const StudySystem& system) { return !isHistoryOnly(system); });
    });
    QPushButton* racing =
        addButton("Race our methods", "Run the ticked methods on this system, beside the program's curve", race);
    QPushButton* search =
        addButton("Find better options", "Try other options on this system in PETSc, and get the line to paste",
                  [&workspace] { emit workspace.optionSearchRequested(); });

    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(8, 5, 12, 2);
    column->setSpacing(4);
    column->addLayout(row);
    column->addWidget(new SolveStrip(workspace));
    panel->hide();
    const auto follow = [=, &workspace] {
        const Study& study = workspace.study();
        panel->setVisible(study.recorded != nullptr);
        if (!study.recorded)
            return;
        facts->setText(solveText(study));
        verdict->setText(verdictText(study));
        if (const QString style = "color: " + verdictColour(study).name(); verdict->styleSheet() != style)
            verdict->setStyleSheet(style);
        racing->setEnabled(!isHistoryOnly(study));
        search->setEnabled(!isHistoryOnly(study));
        search->setVisible(study.runs.empty() || study.runs.front()->producer.name == "PETSc");
        failure->setEnabled(std::ranges::any_of(study.earlier, hasFailed) ||
                            std::ranges::any_of(study.later, hasFailed));
    };
    for (const auto signal : {&Workspace::recordedChanged, &Workspace::resultsChanged})
        QObject::connect(&workspace, signal, panel, follow);
    return panel;
}

} // namespace residua
