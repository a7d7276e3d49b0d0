#pragma once

#include "engine/io/load.hpp"

namespace residua {

/// The top of a table as it is split with certain options, in UTF-8, for a user to choose among its columns.
struct TablePreview {
    std::vector<std::string> titles;   ///< the lines above the header
    std::vector<std::string> headings; ///< empty if there is no header
    std::vector<std::vector<std::string>> rows;
    std::size_t columns = 0;
    std::size_t firstNumber = 1;      ///< of the first column, as LoadOptions::columns counts
    std::vector<std::size_t> likely;  ///< the columns that would be an edge's ends or a triplet, if the rules tell
    std::string as;                   ///< what the rules take it for, if they tell
    bool hasDoubtfulComments = false; ///< lines such as "#a,b"
};

/// `start` is that of an UnclearText. Throws InputError if it has no rows, or is not in the options' encoding.
TablePreview previewTable(std::string_view start, const LoadOptions& options);
/// The same for any other text, as one column.
TablePreview previewLines(std::string_view start, const std::string& encoding);

} // namespace residua
