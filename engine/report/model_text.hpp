#pragma once

// A problem on a mesh and its results, in words.

#include "engine/problem/model_results.hpp"

namespace residua {

/// Pairs of a caption and a text.
using ModelFacts = std::vector<std::pair<std::string, std::string>>;

/// The equation, the elements, the coefficients and the conditions, with all defaults.
ModelFacts factsOfModel(const Problem& problem);
/// The reactions, the load that they balance, the largest stress or flux and the discretisation error.
ModelFacts factsOfSummary(const ModelSummary& summary);
/// Two digits, such as "4.2%".
std::string formatShare(double share);

} // namespace residua
