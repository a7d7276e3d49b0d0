#pragma once

#include "engine/model/input.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// A family of generated problems, named as in "poisson2d:64".
struct BuiltinInfo {
    std::string_view name;
    std::string_view parameters; ///< such as "N:P". P and DEGREE may be fractions; the others are whole and positive
    std::string_view example;
    std::string_view summary;
    /// Gets as many numbers as there are parameters. Calls requireRoom() before it allocates.
    Input (*make)(std::span<const double> arguments, TaskControl& control);
};

std::span<const BuiltinInfo> builtins();

struct BuiltinCall {
    const BuiltinInfo* row;
    std::vector<double> arguments;
};
/// What makeBuiltin() would make.
std::optional<BuiltinCall> parseBuiltin(const std::string& source);

/// Nothing if `source` is not a built-in's name. Throws InputError for wrong arguments.
std::optional<Input> makeBuiltin(const std::string& source, TaskControl& control = TaskControl::none());

} // namespace residua
