#pragma once

class QMenu;
class QWidget;

namespace residua {

class Classroom;
class Desk;
class Document;
class Workspace;

/// Its first four actions, Run, Pause, Step and Cancel, also belong on the tool bar.
QMenu* makeRunMenu(Workspace& workspace, Document& document, Desk& desk, Classroom& classroom);

QMenu* makeHelpMenu(QWidget* window);

} // namespace residua
