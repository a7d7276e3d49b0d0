#pragma once

#include "engine/model/input.hpp"
#include "kernels/exec/monitor.hpp"

namespace residua {

struct LoadOptions {
    /// Settles a file that could be two things; the command implies it.
    std::optional<InputKind> preferred;
    /// A kind, the name of a format or a file within an archive, from --as. It overrides everything else.
    std::string as;
};

/// Reads a file or builds a built-in problem. Throws InputError, OutOfMemory or Cancelled.
std::shared_ptr<const Input> loadInput(const std::string& source, const LoadOptions& options = {},
                                       Monitor& monitor = Monitor::none());

/// Reads a file that holds one column or one row of numbers.
std::vector<double> loadVector(const std::string& path, Monitor& monitor = Monitor::none());

} // namespace residua
