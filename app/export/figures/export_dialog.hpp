#pragma once

#include "engine/report/export_job.hpp"

class QWidget;

namespace residua {

class Workspace;

/// Shows the window's export dialog, set to the view that is showing. The window stays usable beside it, and an export
/// goes on when it is closed.
void openExportDialog(Workspace& workspace, Subject subject, QWidget* window);

} // namespace residua
