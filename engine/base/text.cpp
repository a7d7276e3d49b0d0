#include "engine/base/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace residua {
namespace {

/// Past the range of a double, the value is zero or infinite.
const char* parse(const char* first, const char* last, double& value, fast_float::chars_format format) {
    const fast_float::parse_options options(format | fast_float::chars_format::allow_leading_plus);
    const auto [end, error] = fast_float::from_chars_advanced(first, last, value, options);
    return error == std::errc::invalid_argument ? first : end;
}

std::optional<double> parseWhole(std::string_view text, fast_float::chars_format format) {
    double value = 0;
    if (text.empty() || parse(text.data(), text.data() + text.size(), value, format) != text.data() + text.size())
        return std::nullopt;
    return value;
}

} // namespace

std::string_view trim(std::string_view text) {
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find(separator, begin), text.size());
        pieces.push_back(trim(text.substr(begin, end - begin)));
        begin = end + 1;
    }
    return pieces;
}

std::string_view baseName(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view folderOf(std::string_view path) {
    return path.substr(0, path.rfind('/') + 1);
}

std::string_view unquote(std::string_view text) {
    return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
    return lower;
}

bool isOneOf(std::string_view word, std::string_view list) {
    const auto words = split(list, ' ');
    return !word.empty() && std::ranges::find(words, word) != words.end();
}

std::string validUtf8(std::string_view text) {
    // The blanks keep a sequence that is cut short at the end from counting as an error of the call.
    constexpr std::size_t padding = 3;
    std::string valid = utf8::replace_invalid(std::string(text).append(padding, ' '));
    valid.resize(valid.size() - padding);
    return valid;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "…" : "");
}

std::string counted(std::int64_t count, std::string_view noun) {
    if (count != 1 && noun.ends_with("entry"))
        return fmt::format("{} {}ies", count, noun.substr(0, noun.size() - 1));
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

[[gnu::flatten]] const char* parseReal(const char* first, const char* last, double& value) {
    return parse(first, last, value, fast_float::chars_format::general);
}

std::optional<double> fortranToReal(std::string_view text) {
    return parseWhole(text, fast_float::chars_format::fortran);
}

std::optional<double> toReal(std::string_view text) {
    const auto value = parseWhole(text, fast_float::chars_format::general);
    return value || text.find_first_of("dD") == std::string_view::npos ? value : fortranToReal(text);
}

std::optional<std::int64_t> toInteger(std::string_view text) {
    std::int64_t whole = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
    if (error == std::errc{} && end == text.data() + text.size())
        return whole;
    constexpr double firstInexact = 0x1p53;
    const auto value = toReal(text);
    if (value && std::abs(*value) < firstInexact && *value == std::floor(*value))
        return static_cast<std::int64_t>(*value);
    return std::nullopt;
}

std::optional<std::array<double, 2>> toComplex(std::string_view text) {
    if (text.starts_with('(') && text.ends_with(')'))
        text = text.substr(1, text.size() - 2);
    if (!text.ends_with('i') && !text.ends_with('j'))
        return std::nullopt;
    const std::string_view parts = text.substr(0, text.size() - 1);
    if (const auto alone = toReal(parts)) // MATLAB never leaves the real part out, so its 2i has been cut off from one
        return text.ends_with('j') && !text.starts_with('+') ? std::optional(std::array{0.0, *alone}) : std::nullopt;
    double real = 0;
    const std::string_view rest = trim({parseReal(parts.begin(), parts.end(), real), parts.end()});
    if (rest.size() == parts.size() || (!rest.starts_with('+') && !rest.starts_with('-')))
        return std::nullopt;
    const auto imaginary = toReal(trim(rest.substr(1)));
    return imaginary ? std::optional(std::array{real, rest.starts_with('-') ? -*imaginary : *imaginary}) : std::nullopt;
}

std::string whyNotReal(std::string_view text, std::string_view what) {
    if (toReal(text))
        return fmt::format("expected {}, found {}, which is not a finite number", what, excerpt(text));
    if (toComplex(text))
        return fmt::format("expected {}, found {}, which is complex where a finite real number must be", what,
                           excerpt(text));
    const bool hasComma = text.find(',') != std::string_view::npos;
    return fmt::format("expected {}, found {}{}", what, text.empty() ? "nothing" : excerpt(text),
                       hasComma ? "; write numbers with a decimal point and no commas" : "");
}

} // namespace residua
