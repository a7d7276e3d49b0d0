#include "app/views/solve/petsc_panel.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/dialogs.hpp"
#include "app/ui/wording.hpp"
#include "app/views/common/solver_fields.hpp"
#include "engine/base/input_error.hpp"
#include "engine/petsc/batch.hpp"
#include "engine/petsc/installation.hpp"
#include "engine/petsc/settings.hpp"
#include "engine/problem/mesh_problem.hpp"
#include "engine/run/race.hpp"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QFrame>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace residua {

PetscPanel::PetscPanel(Workspace& workspace, std::function<std::vector<RunRequest>()> requests)
    : workspace_(workspace), requests_(std::move(requests)), same_(new QCheckBox("The ticked methods too")),
      options_(new QLineEdit), ranks_(new QLineEdit), launcher_(new QLineEdit) {
    auto* ticks = new QGridLayout;
    ticks->setSpacing(3);
    for (const petsc::Preset& preset : petsc::presets()) {
        const auto place = static_cast<int>(presets_.size());
        QCheckBox* tick = presets_.emplace_back(new QCheckBox(toQt(preset.title)));
        describe(tick, tick->text(), toQt(preset.help));
        tick->setChecked(preset.name == "gamg"); // which every PETSc has
        ticks->addWidget(tick, place / 2, place % 2);
    }
    describe(same_, same_->text(), "Also run PETSc's counterpart of each method that is ticked above");
    ticks->addWidget(same_, ticks->rowCount(), 0, 1, 2);

    QFormLayout* form = makeForm();
    options_->setPlaceholderText("-ksp_type cg -pc_type icc");
    ranks_->setPlaceholderText("1");
    launcher_->setPlaceholderText("mpiexec");
    addRow(form, "Options", options_,
           "One more run, with any of PETSc's options. They may begin with hypre, gamg, mumps or fieldsplit");
    addRow(form, "Ranks", ranks_, "The processes that share the system");
    addRow(form, "Launcher", launcher_, "The command that starts them, such as srun -N 4");
    connect(launcher_, &QLineEdit::textChanged, this, [this](const QString& text) {
        ranks_->setPlaceholderText(text.trimmed().isEmpty() ? "1" : "the launcher's");
    });
    auto* search = new QPushButton("Find better options…");
    describe(search, "Find better options…", "Try settings that suit this system in PETSc, and get the line to paste");
    connect(search, &QPushButton::clicked, &workspace, &Workspace::optionSearchRequested);
    auto* batch = new QPushButton("Write a batch job…");
    describe(batch, "Write a batch job…",
             "Write a script for a cluster, with the inputs of these runs, to a new folder");
    connect(batch, &QPushButton::clicked, this, &PetscPanel::chooseBatchFolder);
    runContinuations(writer_, workspace, this);
    QLabel* missing = makeLabel("No PETSc was found. " + toQt(petsc::howToInstall), "error");
    missing->setTextInteractionFlags(Qt::TextSelectableByMouse);

    QFrame* card = makeFrame("card");
    auto* column = new QVBoxLayout(card);
    column->addWidget(makeLabel("In PETSc", "heading"));
    column->addWidget(missing);
    column->addLayout(ticks);
    column->addLayout(form);
    column->addWidget(search);
    column->addWidget(batch);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins({});
    outer->addWidget(card);
    hide();
    connect(&workspace, &Workspace::petscChosen, this, [this, missing] {
        missing->setVisible(petsc::findPetsc().empty());
        setVisible(workspace_.usesPetsc());
    });
}

void PetscPanel::chooseBatchFolder() {
    try {
        const Problem& problem = *workspace_.study().problem;
        if (problem.lacksMatrix && !problem.thinning)
            throw InputError("There is no system to write.");
        fem::requireSolvableStep(problem);
        std::vector<RunRequest> requests = requests_();
        std::erase_if(requests, [](const RunRequest& request) { return !request.petsc; });
        if (requests.empty())
            throw InputError("A batch job needs a run in PETSc. Tick a solver there, or type its options.");
        validateRequests(requests);
        QFileDialog* dialog = makeFileDialog(window(), "A new folder for the batch job", {});
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->selectFile("job");
        connect(dialog, &QFileDialog::fileSelected, this,
                [this, requests](const QString& folder) { writeBatch(requests, folder); });
        dialog->open();
    } catch (const InputError&) {
        workspace_.showFailure(std::current_exception());
    }
}

void PetscPanel::writeBatch(const std::vector<RunRequest>& requests, const QString& folder) {
    writer_.run(
        [study = workspace_.study(), requests, path = folder.toStdString()](TaskControl& control) {
            petsc::writeBatch(study, requests, path, control);
        },
        [this, folder] {
            askQuestion(window(), "The batch job is written.",
                        QString("Copy the folder %1 to the cluster, and submit %2 there. Later, open its %3 for the "
                                "results.")
                            .arg(QFileInfo(folder).fileName(), toQt(batchScriptName), toQt(batchStudyName)),
                        {{"Close"}});
        });
}

PetscRequest PetscPanel::placement() const {
    const std::string launcher = launcher_->text().trimmed().toStdString();
    const std::optional<std::int64_t> ranks = countIn(*ranks_, 1 << 24);
    if (ranks == 0)
        throw InputError("PETSc needs at least one rank.");
    return {static_cast<int>(ranks.value_or(launcher.empty() ? 1 : 0)), launcher};
}

std::vector<RunRequest> PetscPanel::withOwnRequests(std::vector<RunRequest> ours, const RunRequest& common) const {
    const PetscRequest ranks = placement();
    std::vector<RunRequest> requests = workspace_.study().problem->thinning ? std::vector<RunRequest>() : ours;
    for (RunRequest& request : ours) {
        request.petsc = ranks;
        if (same_->isChecked())
            requests.push_back(std::move(request));
    }
    for (std::size_t k = 0; k < presets_.size(); ++k)
        if (presets_[k]->isChecked())
            requests.push_back(petsc::typedRequest(common, ranks, std::string(petsc::presets()[k].name)));
    if (const QString typed = options_->text().trimmed(); !typed.isEmpty())
        requests.push_back(petsc::typedRequest(common, ranks, typed.toStdString()));
    return requests;
}

} // namespace residua
