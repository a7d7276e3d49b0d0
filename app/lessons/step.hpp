#pragma once

// From a lesson's step to what is shown of it.

#include "app/lessons/exhibit.hpp"
#include "engine/study/lesson.hpp"

namespace residua {

/// The step's exhibit, or its view of the study. Throws InputError, NothingToExport or Cancelled.
Shown showStep(const LessonStep& step, const Study& study, TaskControl& control);

} // namespace residua
