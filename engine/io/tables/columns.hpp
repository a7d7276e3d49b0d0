#pragma once

// Which columns of a table hold what: by the user's choice, else by their headings, else by their contents.

#include "engine/io/tables/table.hpp"

#include <array>

namespace residua {

using ColumnPair = std::array<std::size_t, 2>;

/// A heading without its decoration, so that "From_Node_ID" is "from" and "Node 1" is "node1".
std::string bareName(std::string_view heading);
/// The pairs of columns that a header names as an edge's ends, or as an entry's row and column.
std::vector<ColumnPair> edgeColumnsIn(const Row& header);
std::vector<ColumnPair> indexColumnsIn(const Row& header);
inline bool namesColumns(const Row& header) {
    return !edgeColumnsIn(header).empty() || !indexColumnsIn(header).empty();
}
/// The first column whose heading, in any letter case, is one of these blank-separated words.
std::optional<std::size_t> columnHeaded(const Row& header, std::string_view words);

/// Whether --columns gives headings, and the row has them all.
bool hasChosenHeadings(const Row& row, const LoadOptions& options);
/// Those of --columns. Throws UnclearText if the table lacks one.
std::vector<std::size_t> chosenColumns(const Table& table);

/// The first column that is not one of row labels under an empty heading.
std::size_t firstDataColumn(const Table& table);

/// Whether that column has a heading such as "id".
bool startsWithIds(const Table& table);

/// Whether the second of two columns lists vertices with blanks between them: one of its words is a vertex, no name in
/// the first column has a blank, and nothing else separates.
bool listsByBlanks(const Table& table, ColumnPair ends);

/// Each of these throws UnclearText if the table does not settle it.
ColumnPair endColumns(const Table& table);
std::array<std::size_t, 3> tripletColumns(const Table& table);

} // namespace residua
