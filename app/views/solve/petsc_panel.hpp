#pragma once

#include "app/session/workspace.hpp"

#include <QWidget>

class QCheckBox;
class QLineEdit;

namespace residua {

/// The part of the methods panel that shows while PETSc is the device: what runs there, and on which ranks.
class PetscPanel : public QWidget {
public:
    explicit PetscPanel(Workspace& workspace);

    /// The ranks and their launcher. Throws InputError for a field that holds no count.
    PetscRequest placement() const;
    /// Our ticked methods, unless only the ranks hold the system, and then the runs in PETSc. Throws InputError.
    std::vector<RunRequest> withOwnRequests(std::vector<RunRequest> ours, const RunRequest& common) const;

private:
    Workspace& workspace_;
    std::vector<QCheckBox*> presets_; ///< in the order of petsc::presets()
    QCheckBox* same_;
    QLineEdit *options_, *ranks_, *launcher_;
};

} // namespace residua
