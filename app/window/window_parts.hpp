#pragma once

// The main window's menus, tool bar widgets and notes panel.

class QAction;
class QMenu;
class QWidget;

class QMainWindow;

namespace residua {

class Watch;
class CentralStack;
class Document;
class PageHost;
class Workspace;

/// The Run menu. Its first four actions, Run, Pause, Step and Cancel, also belong on the tool bar.
QMenu* makeRunMenu(Workspace& workspace, Document& document, PageHost& pageHost, CentralStack& centralStack);

QMenu* makeHelpMenu(QWidget* window);

/// Opens a box with the version, this machine's devices, and the licences of Residua and of what it is built with.
void showAbout(QWidget* window);

/// The tool bar's progress bar and status text for the engine thread.
QWidget* makeActivity(Workspace& workspace);

/// The chooser of the CPU or a GPU, which sets Workspace::device. It loads the GPU driver on a thread of its own.
QWidget* makeDeviceChoice(Workspace& workspace);

/// The editor of the study's notes. The checkable action shows it, as does opening a study that has notes.
QWidget* makeNotesPanel(Workspace& workspace, QAction* toggle);

/// Fills the workspace with a watched program's solves as they come, and says in the status bar how it stands.
void followWatch(Watch& watch, Workspace& workspace, QMainWindow& window);

} // namespace residua
