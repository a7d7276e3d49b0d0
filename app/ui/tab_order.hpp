#pragma once

namespace residua {

/// From now on, the Tab key goes through the controls of every window as they are read: a panel at a time, and in each
/// from the top down and from left to right. Qt's own order is that in which they were made.
void makeTabFollowLayout();

} // namespace residua
