#include "app/lessons/reply.hpp"

#include "app/lessons/placeholders.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/text.hpp"
#include "engine/lessons/question.hpp"

namespace residua {
namespace {

/// Unset if there is no prediction, or the answer is not known yet.
std::optional<Mark> markOfReply(const Question& question, const Reply& reply) {
    if (reply.prediction.empty())
        return std::nullopt;
    if (const std::optional<std::size_t> right = rightChoice(question))
        return reply.prediction == letterOfChoice(*right) ? Mark::right : Mark::wrong;
    const std::string_view answer = trim(question.answer);
    std::optional<double> number = typedNumber(answer);
    if (const auto found = reply.values.find(answer.substr(1, answer.find_first_of(":}") - 1));
        !number && found != reply.values.end() && std::holds_alternative<double>(found->second))
        number = std::get<double>(found->second);
    const bool impliesPercent =
        (answer.ends_with('%') || answer.ends_with(":percent}")) && !reply.prediction.ends_with('%');
    const std::optional<double> predicted = typedNumber(reply.prediction + (impliesPercent ? "%" : ""));
    return number && predicted ? std::optional(markOf(*predicted, *number)) : std::nullopt;
}

} // namespace

QString answerOf(const Question& question, const Measures& values) {
    const std::optional<std::size_t> right = rightChoice(question);
    const QString text = fillIn(right ? "(" + letterOfChoice(*right) + ") " + choicesOf(question)[*right]
                                      : std::string(trim(question.answer)),
                                values, values.empty() ? "…" : "");
    return text.endsWith('.') ? text : text + ".";
}

QString verdictOn(const Question& question, const Reply& reply) {
    const std::optional<Mark> mark = markOfReply(question, reply);
    if (!mark)
        return "Answer";
    return *mark == Mark::right
               ? "Right"
               : (*mark == Mark::close ? "Close: you said " : "No: you said ") + toQt(reply.prediction);
}

QString answerAfter(const Question& question, const Reply& reply) {
    return fillIn(question.text, reply.values, reply.values.empty() ? "…" : "") + " " +
           answerOf(question, reply.values);
}

} // namespace residua
