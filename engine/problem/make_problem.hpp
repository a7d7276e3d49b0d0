#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// Assembles an input as the set-up says, and examines the result. Throws InputError, OutOfMemory or Cancelled.
std::shared_ptr<const Problem> makeProblem(std::shared_ptr<const Input> input, const ProblemSetup& setup = {},
                                           TaskControl& control = TaskControl::none());

} // namespace residua
