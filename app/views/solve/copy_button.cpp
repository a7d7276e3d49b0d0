#include "app/views/solve/panels.hpp"

#include "app/render/charts/convergence.hpp"
#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "engine/report/command_text.hpp"
#include "engine/study/origin.hpp"
#include "engine/study/recording/recorded_solve.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QToolButton>
#include <QToolTip>

namespace residua {
namespace {

void addCopy(QMenu& menu, const QString& name, const std::string& text, const std::string& advice = {}) {
    QWidget* button = menu.parentWidget();
    const QString shown = toQt(advice.empty() ? text : text + "\n\n" + advice);
    menu.addAction(name, button,
                   [=] {
                       QGuiApplication::clipboard()->setText(toQt(text));
                       QToolTip::showText(button->mapToGlobal(button->rect().bottomLeft()),
                                          asTyped("Copied:\n" + shown));
                   })
        ->setToolTip(asTyped(shown));
}

void fill(QMenu& menu, const Study& study) {
    const Problem& problem = *study.problem;
    const std::string arguments =
        problemArguments(problem.input->source, study.origin ? study.origin->load : LoadOptions(), problem.setup);
    const auto addRun = [&](const QString& role, const Run& run) {
        if (isAnotherProgramsRun(run))
            return;
        const QString name = role + ", " + titleOf(run) + ", ";
        const PetscOptions petsc = petscOptions(problem, run);
        addCopy(menu, name + "as a command",
                run.parallel ? residuaCommands(arguments, {std::make_shared<const Run>(run)}).front()
                             : residuaCommand(arguments, choiceOf(run)));
        if (!run.history.empty())
            addCopy(menu, name + "as PETSc options",
                    withPetscPrefix(petsc.options, study.recorded ? study.recorded->prefix : ""), petsc.differences);
        menu.addSeparator();
    };
    const Run* winner = winnerOf(study.runs);
    if (winner != nullptr)
        addRun("The fastest", *winner);
    if (const std::size_t run = study.view.selection.run; run < study.runs.size() && study.runs[run].get() != winner)
        addRun("The selected run", *study.runs[run]);
    Runs own = study.runs;
    std::erase_if(own, [](const auto& run) { return isAnotherProgramsRun(*run); });
    std::string lines;
    for (const std::string& line : residuaCommands(arguments, own))
        lines += (lines.empty() ? "" : "\n") + line;
    addCopy(menu, "The whole race as commands", lines);
}

} // namespace

QWidget* makeCopyButton(Workspace& workspace) {
    auto* button = new QToolButton;
    button->setText("Copy as…");
    button->setPopupMode(QToolButton::InstantPopup);
    button->setEnabled(false);
    describe(button, "Copy a run", "Copy the winning choice as a residua command or as PETSc options");
    auto* menu = new QMenu(button);
    menu->setToolTipsVisible(true);
    button->setMenu(menu);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, &workspace] {
        menu->clear();
        fill(*menu, workspace.study());
        menu->addSeparator();
        menu->addAction("Find better options for PETSc…", &workspace, &Workspace::optionSearchRequested);
    });
    QObject::connect(&workspace, &Workspace::resultsChanged, button,
                     [button, &workspace] { button->setEnabled(!workspace.study().runs.empty()); });
    return button;
}

} // namespace residua
