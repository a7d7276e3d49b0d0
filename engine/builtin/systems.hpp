#pragma once

// The built-in linear systems; builtins.cpp lists their arguments.

#include "engine/model/input.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

Input makePoisson2d(std::span<const double> arguments, TaskControl& control);
Input makePoisson3d(std::span<const double> arguments, TaskControl& control);
Input makeLaplace2d(std::span<const double> arguments, TaskControl& control);
Input makeConvDiff2d(std::span<const double> arguments, TaskControl& control);
Input makeDense(std::span<const double> arguments, TaskControl& control);

} // namespace residua
