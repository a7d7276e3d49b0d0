#include "engine/lessons/question.hpp"

#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {

std::vector<std::string> choicesOf(const Question& question) {
    std::vector<std::string> choices;
    for (const std::string_view line : split(question.choices, '\n'))
        if (!line.empty())
            choices.emplace_back(line);
    return choices;
}

std::string letterOfChoice(std::size_t index) {
    return {static_cast<char>('A' + index)};
}

std::optional<std::size_t> rightChoice(const Question& question) {
    for (std::size_t index = 0; index < std::min(choicesOf(question).size(), mostChoices); ++index)
        if (lowercase(trim(question.answer)) == lowercase(letterOfChoice(index)))
            return index;
    return std::nullopt;
}

std::string faultOf(const Question& question) {
    const std::size_t choices = choicesOf(question).size();
    const std::string_view answer = trim(question.answer);
    if (question.text.empty())
        return choices == 0 && answer.empty() ? "" : "There are choices or an answer, but no question is asked.";
    if (choices == 1 || choices > mostChoices)
        return fmt::format("A question has from 2 to {} choices, or none if it asks for a number.", mostChoices);
    if (choices > 0 && !rightChoice(question))
        return fmt::format("The answer must be a choice's letter, from A to {}.", letterOfChoice(choices - 1));
    if (answer.empty())
        return "The question has no answer yet.";
    if (choices == 0 && !typedNumber(answer) && !(answer.starts_with('{') && answer.ends_with('}')))
        return "With no choices, the answer must be a number or a placeholder.";
    return {};
}

std::optional<double> typedNumber(std::string_view text) {
    std::string plain(trim(text));
    const bool isPercentage = plain.ends_with('%');
    plain = trim(plain.substr(0, plain.size() - (isPercentage ? 1 : 0)));
    // The window writes 1,200 for a count, so three digits after a comma are thousands, unless they follow a zero.
    const std::size_t comma = plain.rfind(',');
    if (comma != std::string::npos && plain.size() == comma + 4 && plain.find_first_of("123456789") < comma)
        std::erase(plain, ',');
    std::ranges::replace(plain, ',', '.');
    const std::optional<double> number = toReal(plain);
    if (!number || !std::isfinite(*number))
        return std::nullopt;
    return *number / (isPercentage ? 100 : 1);
}

Mark markOf(double prediction, double answer) {
    if (fmt::format("{:.3g}", prediction) == fmt::format("{:.3g}", answer))
        return Mark::right;
    return std::abs(prediction - answer) <= 0.1 * std::abs(answer) ? Mark::close : Mark::wrong;
}

} // namespace residua
