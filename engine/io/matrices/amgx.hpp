#pragma once

#include "engine/io/matrices/entries.hpp"

namespace residua {

/// What a comment such as "%%AMGX 1 1 diagonal rhs solution" adds to a Matrix Market file.
struct AmgxExtras {
    Index firstIndex = 1;
    std::int64_t blockRows = 1, blockColumns = 1;
    bool hasDiagonal = false, hasRhs = false, hasSolution = false; ///< after the entries, in this order

    /// From the comments between the first line and the size.
    static AmgxExtras in(const Source& source, std::string_view comments);
    bool followEntries() const { return hasDiagonal || hasRhs || hasSolution; }
};

/// The numbers after the entries. Complex ones have their two parts in turn.
struct AmgxTail {
    Entries diagonal;
    std::vector<double> rhs;
    std::vector<std::string> notes;
};

AmgxTail readAmgxTail(const Source& source, std::string_view text, const AmgxExtras& extras, Index rows, Index cols,
                      int parts);

} // namespace residua
