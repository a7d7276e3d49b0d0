#pragma once

// The widgets and the menu that go with an open lesson.

class QMenu;
class QWidget;

namespace residua {

class CentralStack;
class Workspace;

/// The column beside a lesson's picture: its title and commands, the step's text or the editor, and the navigation
/// buttons.
QWidget* makeLessonPanel(CentralStack& centralStack);

/// What stands in place of a step's picture until its question is answered.
QWidget* makeQuestionPane(CentralStack& centralStack);

/// A banner that warns when the runs that the current step shows are missing. It also selects them again when a race
/// has renumbered them.
QWidget* makeRunWatch(CentralStack& centralStack, Workspace& workspace);

/// The Lessons menu. Its first action shows the gallery.
QMenu* makeLessonsMenu(CentralStack& centralStack);

} // namespace residua
