#pragma once

#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// Gives a problem's system the right-hand sides and the start that its set-up names. A complex one makes the system's
/// matrix complex, so for a matrix this comes before all that counts its rows. Throws InputError.
void takeVectors(Problem& problem, TaskControl& control);

} // namespace residua
