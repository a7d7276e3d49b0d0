#pragma once

// Numbers and names as the window and the figures write them.

#include <QString>

#include <cstdint>
#include <string_view>

namespace residua {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Such as 10⁻⁸.
QString powerOfTenText(int exponent);
/// Such as 0.25, 1200 or 3.1·10⁻⁹.
QString numberText(double value, int digits = 3);
/// Such as 48,210.
QString countText(std::int64_t count);
/// Such as "1 node" or "48,210 nodes".
QString countText(std::int64_t count, const QString& one, const QString& many);
/// Three digits and a unit, such as 4.10 ms.
QString secondsText(double seconds);

/// A message from the engine, with each number such as 9.8e-09 written as 9.8·10⁻⁹.
QString typeset(std::string_view words);

/// Escapes text for places where Qt would read it as markup, such as a tooltip.
QString asTyped(const QString& text);

} // namespace residua
