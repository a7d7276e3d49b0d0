#pragma once

// The built-in graphs; builtins.cpp lists their arguments. Each is the same on every machine.

#include "engine/model/input.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

Input makeRmat(std::span<const double> arguments, TaskControl& control);
Input makeRandomGraph(std::span<const double> arguments, TaskControl& control);
Input makeGridGraph(std::span<const double> arguments, TaskControl& control);
Input makeChain(std::span<const double> arguments, TaskControl& control);
Input makePath(std::span<const double> arguments, TaskControl& control);
Input makeCycle(std::span<const double> arguments, TaskControl& control);

} // namespace residua
