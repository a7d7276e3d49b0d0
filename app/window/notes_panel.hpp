#pragma once

class QAction;
class QWidget;

namespace residua {

class Workspace;

/// Where the study's notes are written. The checkable action shows it, as does opening a study that has notes.
QWidget* makeNotesPanel(Workspace& workspace, QAction* toggle);

} // namespace residua
