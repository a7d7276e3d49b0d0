#include "app/ui/wording.hpp"

#include "engine/report/run_text.hpp"

namespace residua {

QString powerOfTenText(int exponent) {
    return toQt(formatPowerOfTen(exponent));
}

QString numberText(double value, int digits) {
    return toQt(formatNumber(value, digits));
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
    return toQt(typesetNumbers(std::string(words)));
}

QString asTyped(const QString& text) {
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

} // namespace residua
