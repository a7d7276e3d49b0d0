#pragma once

class QWidget;

namespace residua {

class Workspace;

/// The list that picks the FieldPart on show. It is hidden while there is only one.
QWidget* makePartChoice(Workspace& workspace, QWidget* parent);

} // namespace residua
