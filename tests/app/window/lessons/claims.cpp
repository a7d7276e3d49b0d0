#include "tests/app/window/lessons/claims.hpp"

#include "app/lessons/placeholders.hpp"
#include "app/lessons/step.hpp"
#include "app/render/typeset/prose.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/question.hpp"

#include <QRegularExpression>

#include <fmt/ranges.h>

#include <muParser.h>

#include <cmath>
#include <numbers>

namespace residua::test {
namespace {

using Faults = std::vector<std::string>;

void define(mu::Parser& parser, const Measures& values, const std::string& prefix, std::string& listing) {
    for (const auto& [name, value] : values) {
        const auto* text = std::get_if<std::string>(&value);
        if (text != nullptr && *text != "on" && *text != "off")
            continue;
        const double number = text != nullptr ? *text == "on" : std::get<double>(value);
        parser.DefineConst(prefix + name, number);
        listing += fmt::format(" {}{}={:g}", prefix, name, number);
    }
}

void checkClaim(const Claim& claim, LessonStep step, const Measures& base, Faults& faults) {
    const Exhibit& exhibit = exhibitNamed(step.exhibit);
    step.settings = step.settings.with(claim.when);
    const bool varies = !claim.when.values.empty();
    std::string listing;
    try {
        mu::Parser parser;
        parser.DefineConst("pi", std::numbers::pi);
        parser.DefineFun(
            "near", +[](double a, double b, double share) -> double { return std::abs(a - b) <= share * std::abs(b); });
        define(parser,
               varies ? valuesOf(settingsFor(exhibit, step.settings), showStep(step, {}, TaskControl::none()).measures)
                      : base,
               "", listing);
        if (varies)
            define(parser, base, "base_", listing);
        parser.SetExpr(claim.condition);
        if (parser.Eval() != 1)
            faults.push_back("\"" + claim.words + "\" is false: " + claim.condition + " with" + listing);
    } catch (const mu::ParserError& error) {
        faults.push_back("\"" + claim.words + "\": " + error.GetMsg() + " Known are" + listing);
    } catch (const std::exception& error) {
        faults.push_back("\"" + claim.words + "\": " + error.what());
    }
}

bool isSetting(const QString& number, const LessonStep& step) {
    std::vector<ExhibitSettings> all{step.settings};
    for (const Claim& claim : step.claims)
        all.push_back(claim.when);
    for (const ExhibitSettings& settings : all)
        for (const auto& [name, value] : settings.values)
            if (QString(number).remove(',') == toQt(value))
                return true;
    return false;
}

void checkNumbers(const std::string& typed, const LessonStep& step, Faults& faults) {
    static const QRegularExpression number(
        R"((?<![\w.])\d+([.,]\d+)*|\b(two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred|)"
        R"(thousand|million|half|halves|twice|doubles?|quarter|tenth)\b)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression exempt(R"(\{\w+(:\w+)?\}|\b[Ll]esson \d+)");
    const QString text = toQt(typed);
    QString bare;
    for (const Passage& passage : passagesOf(text))
        bare += passage.kind == Passage::Kind::words ? passage.typed : QString(passage.typed.size(), ' ');
    for (const Claim& claim : step.claims)
        if (const QString words = toQt(claim.words); text.contains(words))
            bare.replace(text.indexOf(words), words.size(), QString(words.size(), ' '));
    for (const QRegularExpressionMatch& match : number.globalMatch(bare.replace(exempt, " ")))
        if (!isSetting(match.captured(), step))
            faults.push_back("no claim covers the number " + match.captured().toStdString());
}

} // namespace

std::vector<std::string> faultsOf(const LessonStep& step, const Measures& values) {
    Faults faults;
    std::vector<std::string> texts{step.text, step.tryThis, step.notice};
    const std::vector<std::string> choices = choicesOf(step.question);
    if (asks(step)) {
        // A wrong choice may say what it likes, and the right one must be vouched for.
        const std::optional<std::size_t> right = rightChoice(step.question);
        const std::string answer = right ? choices[*right] : step.question.answer;
        texts.insert(texts.end(), {step.question.text, answer});
        if (right && std::ranges::none_of(step.claims, [&](const Claim& claim) {
                return answer.find(claim.words) != std::string::npos;
            }))
            faults.emplace_back("no claim covers the right choice");
    }
    for (const std::string& text : texts) {
        const QString filled = fillIn(text, values);
        if (text.empty())
            faults.emplace_back("text, try or notice is missing");
        for (const Passage& passage : passagesOf(filled))
            if (passage.kind == Passage::Kind::words && passage.typed.contains('{'))
                faults.push_back("a placeholder is unknown in: " + passage.typed.toStdString());
        const Prose prose(filled, 16, 300);
        for (const QString& fault : prose.faults())
            faults.push_back(fault.toStdString());
        checkNumbers(text, step, faults);
    }
    for (const Claim& claim : step.claims) {
        if (fmt::format("{}\n{}", fmt::join(texts, "\n"), step.question.choices).find(claim.words) == std::string::npos)
            faults.push_back("the text does not say \"" + claim.words + "\"");
        checkClaim(claim, step, values, faults);
    }
    return faults;
}

} // namespace residua::test
