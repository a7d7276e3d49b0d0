#pragma once

// Cuts, traps and paths in words, for the terminal, the report and the window.

#include "engine/components/attributes.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/components/names.hpp"
#include "engine/components/traps.hpp"

namespace residua {

using TextRows = std::vector<std::vector<std::string>>;

/// Such as 1,200 or 0.25.
std::string weightText(double weight);
/// Such as "a → b".
std::string edgeText(const ShortNames& names, Digraph::Edge edge);
/// All of it, such as "0 –send→ 4 –ack→ 7".
std::string pathText(const Graph& graph, const ShortNames& names, std::span<const Index> path);
/// In a grouped graph, a line for each step of a path with the file's edges behind it, such as "a → b: a.x → b.y".
std::vector<std::string> linesBehind(const Graph& graph, std::span<const Index> path);
/// Empty if they share none.
std::string prefixSentence(const ShortNames& names);

/// How large the cut is, and whether a smaller one may exist. It must have been found.
std::string cutSentence(const Decomposition& split);
/// The headings, and the cut's first entries. All columns but the first and the last hold numbers.
TextRows cutRows(const Decomposition& split, std::size_t most);
constexpr std::string_view freesMeaning = "Frees: the vertices that are on no cycle once that edge alone is cut. In "
                                          "turn: once it is cut after those above it.";

/// How many deadlocks and traps the initial state leads to. They must have been looked for.
std::string trapsSentence(const Decomposition& split);
/// Such as "deadlock" or "trap of 2,184 states".
std::string trapTitle(const Components& components, const Trap& trap);

} // namespace residua
