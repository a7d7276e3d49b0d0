#pragma once

#include "engine/run/entrant.hpp"

namespace residua::petsc {

/// For RaceOptions::onPetsc: a run that the driver makes, as a child process. Every fault becomes its verdict.
std::unique_ptr<Entrant> makeRunner(const Problem& problem, const RunRequest& request, Audience audience);

} // namespace residua::petsc
