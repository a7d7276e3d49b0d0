#pragma once

#include "app/session/background_task.hpp"
#include "app/session/workspace.hpp"

#include <QWidget>

class QCheckBox;
class QLineEdit;

namespace residua {

/// The part of the methods panel that shows while PETSc is the device: what runs there, and on which ranks.
class PetscPanel : public QWidget {
public:
    /// `requests` gives those of the whole race, and throws InputError.
    PetscPanel(Workspace& workspace, std::function<std::vector<RunRequest>()> requests);

    /// The ranks and their launcher. Throws InputError for a field that holds no count.
    PetscRequest placement() const;
    /// Our ticked methods, unless only the ranks hold the system, and then the runs in PETSc. Throws InputError.
    std::vector<RunRequest> withOwnRequests(std::vector<RunRequest> ours, const RunRequest& common) const;

private:
    void chooseBatchFolder();
    void writeBatch(const std::vector<RunRequest>& requests, const QString& folder);

    Workspace& workspace_;
    std::function<std::vector<RunRequest>()> requests_;
    std::vector<QCheckBox*> presets_; ///< in the order of petsc::presets()
    QCheckBox* same_;
    QLineEdit *options_, *ranks_, *launcher_;
    BackgroundTask<Continuation> writer_;
};

} // namespace residua
