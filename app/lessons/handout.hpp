#pragma once

#include "engine/study/lesson.hpp"

namespace residua {

/// Where they are hidden, a step that asks has its question in place of its picture and its remarks.
enum class Answers { shown, hidden };

/// Writes a PDF with every step as it opens. `study` is what the steps with no exhibit show. It needs no display,
/// and runs on any thread while the main one handles events. Throws InputError or Cancelled.
void writeHandout(const Lesson& lesson, const Study& study, Answers answers, const std::string& path,
                  TaskControl& control);

} // namespace residua
