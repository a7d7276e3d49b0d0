#pragma once

#include "engine/model/problem.hpp"
#include "engine/run/outcome.hpp"

namespace residua {

/// Why no method can solve the problem, if that is plain beforehand.
std::optional<Outcome> whyUnsolvable(const Problem& problem, double tolerance);

/// Why this method cannot apply to the problem, if it cannot.
std::optional<Outcome> whyUnsuitable(const Problem& problem, Method method, const Treatments& treatments = {});

} // namespace residua
