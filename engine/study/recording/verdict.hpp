#pragma once

#include "engine/study/recording/kept_solve.hpp"

namespace residua::recording {

/// A recorded solve as a run, with our verdict beside the program's reason. `kept` may be null. With `isOver`, a solve
/// that has not ended never will.
Run runOf(const LoggedSolve& solve, const Kept* kept, bool isOver);

} // namespace residua::recording
