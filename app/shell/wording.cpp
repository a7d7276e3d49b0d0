#include "app/shell/wording.hpp"

#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace residua {

QString powerOfTenText(int exponent) {
    QString text = "10";
    for (const QChar digit : QString::number(exponent))
        text += digit == '-' ? QChar(u'⁻') : QChar(u"⁰¹²³⁴⁵⁶⁷⁸⁹"[digit.digitValue()]);
    return text;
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
    return QLocale(QLocale::English).toString(static_cast<qlonglong>(count));
}

QString countText(std::int64_t count, const QString& one, const QString& many) {
    return countText(count) + " " + (count == 1 ? one : many);
}

QString secondsText(double seconds) {
    const auto withUnit = [](double value, const char* unit) {
        return QString::number(value, 'f', value < 9.995 ? 2 : value < 99.95 ? 1 : 0) + unit;
    };
    if (seconds < 0.9995e-3)
        return withUnit(seconds * 1e6, " µs");
    if (seconds < 0.9995)
        return withUnit(seconds * 1e3, " ms");
    return seconds < 600 ? withUnit(seconds, " s") : withUnit(seconds / 60, " min");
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
