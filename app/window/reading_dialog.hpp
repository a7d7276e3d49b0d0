#pragma once

#include "app/window/open_dialogs.hpp"
#include "engine/io/unclear_text.hpp"

namespace residua {

/// Shows the top of a table, and lets the user say what it is, which columns count, and how it is encoded. Of any other
/// text it asks the encoding alone. Returns at once, and calls back unless it is cancelled.
void askForReading(QWidget* window, const std::string& source, const UnclearText& unclear, const LoadOptions& options,
                   const TakeOptions& open);

} // namespace residua
