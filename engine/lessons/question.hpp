#pragma once

// The rules of the questions that steps ask.

#include "engine/study/lesson.hpp"

namespace residua {

constexpr std::size_t mostChoices = 6;

/// Without blank lines. Empty if a number is asked for.
std::vector<std::string> choicesOf(const Question& question);
/// "A" for the first.
std::string letterOfChoice(std::size_t index);
/// Unset if the answer is the letter of none.
std::optional<std::size_t> rightChoice(const Question& question);

/// A sentence on what keeps the question from being asked. Empty if it can be, or if there is none.
std::string faultOf(const Question& question);
inline bool asks(const LessonStep& step) {
    return !step.question.text.empty() && faultOf(step.question).empty();
}

/// A number as people type one, also with a decimal comma or as a percentage. Unset unless it is finite.
std::optional<double> typedNumber(std::string_view text);

enum class Mark { right, close, wrong };
/// A prediction is right to the three digits that the answer is shown with, and close within a tenth.
Mark markOf(double prediction, double answer);

} // namespace residua
