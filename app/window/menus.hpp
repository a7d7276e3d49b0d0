#pragma once

class QMenu;
class QWidget;

namespace residua {

class CentralStack;
class PageHost;
class Document;
class Workspace;

/// Its first four actions, Run, Pause, Step and Cancel, also belong on the tool bar.
QMenu* makeRunMenu(Workspace& workspace, Document& document, PageHost& pageHost, CentralStack& centralStack);

QMenu* makeHelpMenu(QWidget* window);

} // namespace residua
