#pragma once

#include "engine/study/study.hpp"

namespace residua {

/// A file that compiles by itself, and can also be \input into a document that loads the package.
std::string latexFile(std::string_view package, const std::string& body);

/// Three digits and a power of ten, in mathematics mode.
std::string latexNumber(double value);

/// The runs' histories as a pgfplots figure. Throws NothingToExport if there is none.
std::string historyPgfplots(const Study& study);

} // namespace residua
