#pragma once

#include "engine/study/origin.hpp"
#include "engine/study/recording/parts.hpp"

namespace residua::recording {

/// Makes a problem of arrays, as if each were a file that its study holds. What `given` names comes from the disk
/// instead. Throws what makeProblem() does, but a mesh or fields that do not fit are left out with a warning if
/// `forgives` is set.
StudySystem systemOf(KeptArrays arrays, std::vector<double> start, const std::string& name, const ProblemSetup& given,
                     bool forgives, TaskControl& control);

} // namespace residua::recording
