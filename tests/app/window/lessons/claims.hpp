#pragma once

#include "engine/study/lesson.hpp"

namespace residua::test {

/// All that is wrong with a step whose exhibit has given these values: claims that are false, numbers that nothing
/// vouches for, faulty formulas, and placeholders, settings or controls that do not exist.
std::vector<std::string> faultsOf(const LessonStep& step, const Measures& values);

} // namespace residua::test
