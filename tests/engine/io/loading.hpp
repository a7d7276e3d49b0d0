#pragma once

#include "engine/base/input_error.hpp"
#include "engine/io/load.hpp"
#include "tests/support/files.hpp"

namespace residua::test {

using Rows = std::vector<std::vector<double>>;

/// The files in a folder below tests/data, sorted.
std::vector<std::string> samplesIn(const std::string& folder);
bool isReadByVtk(const std::string& path);
/// Whether this build has what it takes to read the file.
bool canRead(const std::string& path);

std::shared_ptr<const Input> loadText(const std::string& name, const std::string& content,
                                      const LoadOptions& options = {});
/// The message with which a file is refused, from its name on; empty if it is read.
std::string refusalOf(const std::string& name, const std::string& content, const LoadOptions& options = {});
bool hasNote(const Input& input, std::string_view words);

Rows rowsOf(const Matrix& matrix);
/// Such as "a>b b>c", sorted.
std::string edgesOf(const Graph& graph);
/// Everything that was read, as text to compare.
std::string contentOf(const Input& input);

} // namespace residua::test
