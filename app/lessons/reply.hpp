#pragma once

// A student's reply to a step's question, and the words that it gets.

#include "engine/study/lesson.hpp"

#include <QString>

namespace residua {

struct Reply {
    bool isGiven = false;
    std::string prediction; ///< a choice's letter or a number; empty if the answer was only looked at
    Measures values;        ///< of the step as it opens
};

/// The right choice with its letter, or the number.
QString answerOf(const Question& question, const Measures& values);
/// Such as "Right" or "Close: you said 12".
QString verdictOn(const Question& question, const Reply& reply);
/// The question and its answer.
QString answerAfter(const Question& question, const Reply& reply);

} // namespace residua
