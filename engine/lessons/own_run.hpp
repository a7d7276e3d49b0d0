#pragma once

// The files through which a student's Python script solves a step's system, and hands back its run.

#include "engine/run/run.hpp"
#include "kernels/base/task_control.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// The script, and what it writes. resources/lessons has the first version of the script.
constexpr std::string_view ownScriptName = "my_method.py", ownResultName = "my_method.residua";

/// A checksum of A and b to single precision, which is the same after a way through Python or another machine.
std::string signatureOf(const LinearSystem& system);

struct OwnRun {
    std::shared_ptr<const Run> run; ///< null if the file is no recorded solve with its system
    std::string signature;
};
/// From a study or a recording. Throws what readStudy() does.
OwnRun readOwnRun(const std::string& path, TaskControl& control);

} // namespace residua
