#pragma once

// The dialogs for opening an input. None blocks; each calls back unless it is cancelled.

#include "engine/io/ambiguous_input.hpp"
#include "engine/io/load.hpp"
#include "engine/io/unclear_text.hpp"

#include <functional>

class QDialog;
class QString;
class QWidget;

namespace residua {

using TakeAnswer = std::function<void(const std::string&)>;
using TakeOptions = std::function<void(const LoadOptions&)>;

void askForInputFile(QWidget* window, const TakeAnswer& open);
void askForBuiltin(QWidget* window, const TakeAnswer& open);
void askForChoice(QWidget* window, const std::string& source, const AmbiguousInput& doubt, LoadOptions options,
                  const TakeOptions& open);

/// Shows a dialog that holds these widgets over Cancel and Open, whose object name is "open".
QDialog* askToOpen(QWidget* window, const QString& title, std::initializer_list<QWidget*> widgets);

/// Shows the top of a table, and lets the user say what it is, which columns count, and how it is encoded. Of any other
/// text it asks the encoding alone. Returns at once, and calls back unless it is cancelled.
void askForReading(QWidget* window, const std::string& source, const UnclearText& unclear, const LoadOptions& options,
                   const TakeOptions& open);

} // namespace residua
