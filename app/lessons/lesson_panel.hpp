#pragma once

class QWidget;

namespace residua {

class CentralStack;

/// The column beside a lesson's picture: its title and commands, the step's text or the editor, and the way on.
QWidget* makeLessonPanel(CentralStack& centralStack);

} // namespace residua
