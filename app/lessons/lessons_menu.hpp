#pragma once

class QMenu;

namespace residua {

class CentralStack;

/// Its first action shows the gallery.
QMenu* makeLessonsMenu(CentralStack& centralStack);

} // namespace residua
