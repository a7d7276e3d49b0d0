#pragma once

// What one field of a table is.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace residua {

/// With a decimal point or a decimal comma.
std::optional<double> numberIn(std::string_view field);
/// Real, or complex with both parts written. One such as 2j could as well be a name.
bool isNumber(std::string_view field);
/// A whole number that is not negative, however it is written.
bool isIndex(std::string_view field);
/// Whether they are 0, 1, 2, ... or 1, 2, 3, ....
bool countsUp(std::span<const std::string_view> fields);
/// A number, or a failed one such as 1.5x or #N/A, which must be blamed and not skipped as a heading.
bool resemblesNumber(std::string_view field);
/// A negative number as typesetters and accountants write it: with a long minus sign, as (1.5) or as 1.5-.
bool isMisspeltNegative(std::string_view field);

/// The trimmed pieces of a field that is a list, such as "b; c" or "['b', 'c']"; or "b c", if it goes `byBlanks`.
std::vector<std::string_view> itemsIn(std::string_view field, bool byBlanks = false);
/// Such as ->, between the ends of an edge.
bool isArrow(std::string_view field);
/// Whether it is a word or a sign that marks an edge or its absence, such as x or -.
bool isMark(std::string_view field);
/// Whether a cell of an adjacency matrix stands for an edge. Nothing if it is neither a number nor a mark such as x.
std::optional<bool> marksEdge(std::string_view field);

} // namespace residua
