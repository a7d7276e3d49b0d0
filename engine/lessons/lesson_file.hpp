#pragma once

// The .lesson file, whose format docs/lessons.md describes.

#include "engine/study/lesson.hpp"

namespace residua {

constexpr std::string_view lessonExtension = ".lesson";

bool isLessonFile(const std::string& path);

/// The lesson's name is the file's, less a number in front. Throws InputError, with the line.
Lesson readLesson(const std::string& path);

/// The folder of the built-in lessons and their data, which is found from the program's own place.
std::string lessonsFolder();
/// In the order of their files' names. Throws InputError.
std::vector<Lesson> builtInLessons();
/// A built-in lesson, or the one in a .lesson file. Throws InputError.
Lesson lessonNamed(const std::string& name);

} // namespace residua
