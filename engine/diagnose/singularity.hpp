#pragma once

#include "engine/diagnose/subject.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

struct Singularity {
    Finding finding;
    enum Load { unknown, balances, unbalanced } load = unknown;
};

/// By the pattern, by likely null vectors, and by a factorisation if that takes no more than `seconds`. If `isTold`,
/// another finding already says that the matrix is singular, and this one is a note that adds the null vector.
std::optional<Singularity> findSingularity(const Subject& subject, bool isTold, double seconds, TaskControl& control);

} // namespace residua
