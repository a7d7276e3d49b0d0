#include "app/ui/wording.hpp"

#include "engine/report/run_text.hpp"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace residua {

QString powerOfTenText(int exponent) {
    return toQt(formatPowerOfTen(exponent));
}

QString numberText(double value, int digits) {
    if (std::isnan(value))
        return "–";
    if (value < 0)
        return "−" + numberText(-value, digits);
    if (std::isinf(value))
        return "∞";
    if (value == 0)
        return "0";
    const QString rounded = QString::number(value, 'e', digits - 1);
    const int exponent = rounded.section('e', 1).toInt();
    if (exponent >= -3 && exponent < 5)
        return QString::number(rounded.toDouble(), 'g', 15);
    const double mantissa = rounded.section('e', 0, 0).toDouble();
    return (mantissa == 1 ? "" : QString::number(mantissa, 'g', 15) + "·") + powerOfTenText(exponent);
}

QString countText(std::int64_t count) {
    return toQt(formatCount(count));
}

QString countText(std::int64_t count, const QString& one, const QString& many) {
    return toQt(formatCount(count, one.toStdString(), many.toStdString()));
}

QString secondsText(double seconds) {
    return toQt(formatSeconds(seconds));
}

QString typeset(std::string_view words) {
    // Only a whole word as printf writes it, so that a name, or a value that is to be typed, stays.
    static const QRegularExpression number(R"((?<![^\s(])(-?)(\d(?:\.\d+)?)e([-+]\d{2,3})(?!\.?\w))");
    QString text = toQt(words);
    for (auto match = number.match(text); match.hasMatch(); match = number.match(text)) {
        const QString sign = match.capturedLength(1) > 0 ? "−" : "";
        const QString factor = match.captured(2) == "1" ? "" : match.captured(2) + "·";
        text.replace(match.capturedStart(), match.capturedLength(),
                     sign + factor + powerOfTenText(match.captured(3).toInt()));
    }
    return text;
}

QString asTyped(const QString& text) {
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

} // namespace residua
