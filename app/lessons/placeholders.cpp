#include "app/lessons/placeholders.hpp"

#include "app/render/typeset/prose.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/text.hpp"
#include "kernels/exec/device.hpp"

#include <QRegularExpression>

#include <cmath>

namespace residua {
namespace {

QString textOf(const Measures::mapped_type& value, const QString& form) {
    if (const auto* words = std::get_if<std::string>(&value))
        return toQt(*words);
    const double number = std::get<double>(value);
    if (!std::isfinite(number) || std::abs(number) > 1e18)
        return numberText(number);
    if (form == "count" || (form.isEmpty() && number >= 1000 && number < 1e9 && number == std::round(number)))
        return countText(std::llround(number));
    if (form == "percent")
        return numberText(100 * number) + "%";
    if (form == "seconds" || form == "bytes")
        return (form == "bytes" ? toQt(formatBytes(static_cast<std::size_t>(std::abs(number)))) : secondsText(number))
            .replace(' ', QChar::Nbsp);
    return numberText(number, form.isEmpty() ? 3 : form.toInt());
}

} // namespace

Measures valuesOf(const ExhibitSettings& settings, const Measures& measures) {
    Measures values = measures;
    for (const auto& [name, text] : settings.values) {
        if (const std::optional<double> number = toReal(text))
            values.try_emplace(name, *number);
        else
            values.try_emplace(name, text);
    }
    return values;
}

QString fillIn(const std::string& text, const Measures& values, const QString& missing) {
    static const QString placeholder = R"(\{([A-Za-z_]\w*)(?::([1-9]|1[0-5]|count|percent|seconds|bytes))?\})";
    static const QRegularExpression inWords(placeholder), inFormula(R"(\\value)" + placeholder);
    static const QRegularExpression special(R"([\\{}$])");
    QString filled;
    for (const Passage& passage : passagesOf(toQt(text))) {
        const bool isWords = passage.kind == Passage::Kind::words;
        qsizetype done = 0;
        for (const QRegularExpressionMatch& match : (isWords ? inWords : inFormula).globalMatch(passage.typed)) {
            const auto found = values.find(match.captured(1).toStdString());
            if (found == values.end() && missing.isEmpty())
                continue;
            QString value = found != values.end() ? textOf(found->second, match.captured(2)) : missing;
            filled += passage.typed.mid(done, match.capturedStart() - done) +
                      (isWords ? value.replace("$", "\\$") : "\\text{" + value.remove(special) + "}");
            done = match.capturedEnd();
        }
        filled += passage.typed.mid(done);
    }
    return filled;
}

} // namespace residua
