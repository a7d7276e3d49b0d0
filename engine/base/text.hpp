#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace residua {

/// White space within a line.
constexpr bool isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}
constexpr bool isSpace(char c) {
    return isBlank(c) || c == '\n';
}
constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

std::string_view trim(std::string_view text);
/// The trimmed pieces between separators.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The last part of a path.
std::string_view baseName(std::string_view path);
/// All before that, with its slash.
std::string_view folderOf(std::string_view path);
/// Without one pair of enclosing double quotes.
std::string_view unquote(std::string_view text);
/// Changes ASCII letters only.
std::string lowercase(std::string_view text);
/// Whether `word` is among the blank-separated words of `list`.
bool isOneOf(std::string_view word, std::string_view list);

/// With a replacement character for each byte that is not UTF-8.
std::string validUtf8(std::string_view text);
/// A piece of a file for a message: quoted, cut short, and with control characters escaped.
std::string excerpt(std::string_view text);
/// Such as "1 node" or "3 nodes".
std::string counted(std::int64_t count, std::string_view noun);

/// The whole text as a number, which may be infinite or NaN. Fortran's D may stand for E.
std::optional<double> toReal(std::string_view text);
/// The same for a Fortran field, where an exponent may also follow with its sign alone.
std::optional<double> fortranToReal(std::string_view text);
/// The whole text as a whole number, which may be written like 3.0e+00.
std::optional<std::int64_t> toInteger(std::string_view text);
/// Reads the number that starts at `first` and returns its end, or `first` if there is none.
const char* parseReal(const char* first, const char* last, double& value);
/// The two parts of a complex number as MATLAB or Python write it: 1+2i, (1+2j) or 2j. Nothing for a real number.
std::optional<std::array<double, 2>> toComplex(std::string_view text);
/// Why `text` will not do as `what`, which must be a finite real number.
std::string whyNotReal(std::string_view text, std::string_view what);

} // namespace residua
