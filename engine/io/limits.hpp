#pragma once

#include "kernels/base/portable.hpp"

#include <limits>

/// What a file may ask for. docs/formats.md states each of these.
namespace residua::limits {

/// Rows, entries, nodes, corners of cells, vertices or edges.
constexpr std::int64_t items = std::numeric_limits<Index>::max();
/// Rows, columns or vertices that a file may declare beyond those that its entries or edges can touch.
constexpr std::int64_t untouchedItems = 10'000'000;
/// The columns of a file of right-hand sides.
constexpr int vectors = 256;
constexpr int polygonCorners = 1000;
/// Subgraphs within subgraphs.
constexpr int nesting = 100;
/// Archives within archives, and files that include files.
constexpr int fileNesting = 8;
constexpr int archiveMembers = 10'000;

} // namespace residua::limits
