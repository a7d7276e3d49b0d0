#include "app/views/solve/petsc_panel.hpp"

#include "app/ui/controls.hpp"
#include "app/ui/wording.hpp"
#include "app/views/common/solver_fields.hpp"
#include "engine/base/input_error.hpp"
#include "engine/petsc/installation.hpp"
#include "engine/petsc/settings.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QFrame>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace residua {

PetscPanel::PetscPanel(Workspace& workspace)
    : workspace_(workspace), same_(new QCheckBox("The ticked methods too")), options_(new QLineEdit),
      ranks_(new QLineEdit), launcher_(new QLineEdit) {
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
    QLabel* missing = makeLabel("No PETSc was found. " + toQt(petsc::howToInstall), "error");
    missing->setTextInteractionFlags(Qt::TextSelectableByMouse);

    QFrame* card = makeFrame("card");
    auto* column = new QVBoxLayout(card);
    column->addWidget(makeLabel("In PETSc", "heading"));
    column->addWidget(missing);
    column->addLayout(ticks);
    column->addLayout(form);
    column->addWidget(search);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins({});
    outer->addWidget(card);
    hide();
    connect(&workspace, &Workspace::petscChosen, this, [this, missing] {
        missing->setVisible(petsc::findPetsc().empty());
        setVisible(workspace_.usesPetsc());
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
