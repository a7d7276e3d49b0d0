#include "engine/io/tables/fields.hpp"

#include "engine/base/text.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

std::optional<double> numberIn(std::string_view field) {
    if (field.find(',') == std::string_view::npos)
        return toReal(field);
    std::string text(field);
    std::ranges::replace(text, ',', '.');
    return toReal(text);
}

bool isNumber(std::string_view field) {
    return numberIn(field) || (toComplex(field) && field.find_first_of("+-", 1) != std::string_view::npos);
}

bool isIndex(std::string_view field) {
    const double number = numberIn(field).value_or(-1);
    return number >= 0 && std::isfinite(number) && number == std::floor(number);
}

bool countsUp(std::span<const std::string_view> fields) {
    double next = !fields.empty() && numberIn(fields.front()) == 0.0 ? 0 : 1;
    return std::ranges::all_of(fields, [&](std::string_view field) { return numberIn(field) == next++; });
}

bool resemblesNumber(std::string_view field) {
    constexpr auto none = std::string_view::npos;
    const std::size_t first = field.find_first_not_of("+-.(\u2212");
    return isNumber(field) || field.starts_with('#') ||
           (first != none && isDigit(field[first]) && field.find(' ') == none);
}

bool isMisspeltNegative(std::string_view field) {
    constexpr std::string_view minus = "\u2212";
    return (field.starts_with(minus) && isNumber(field.substr(minus.size()))) ||
           (field.ends_with('-') && isNumber(field.substr(0, field.size() - 1))) ||
           (field.starts_with('(') && field.ends_with(')') && isNumber(field.substr(1, field.size() - 2)));
}

std::vector<std::string_view> itemsIn(std::string_view field, bool byBlanks) {
    // A name may be in brackets too, but is then a single word.
    const bool isEnclosed =
        (field.starts_with('[') && field.ends_with(']')) || (field.starts_with('{') && field.ends_with('}'));
    const std::string_view inside = isEnclosed ? field.substr(1, field.size() - 2) : field;
    const bool isPrinted =
        isEnclosed && (inside.empty() || isNumber(inside) || inside.find_first_of(",'") != std::string_view::npos);
    if (isPrinted)
        field = inside;
    const std::size_t separator = field.find_first_of(byBlanks ? " " : ",;|");
    std::vector items = split(field, separator == std::string_view::npos ? ',' : field[separator]);
    for (std::string_view& item : items)
        if (isPrinted && item.size() > 1 && item.starts_with('\'') && item.ends_with('\''))
            item = item.substr(1, item.size() - 2);
    return items;
}

bool isArrow(std::string_view field) {
    return field == "->" || field == "-->" || field == "=>" || field == "→" || field == "--" || field == "<->";
}

bool isMark(std::string_view field) {
    return !field.empty() && !isNumber(field) && marksEdge(field).has_value();
}

std::optional<bool> marksEdge(std::string_view field) {
    if (field.empty())
        return false;
    if (const auto number = numberIn(field))
        return std::isfinite(*number) ? std::optional(*number != 0) : std::nullopt;
    const std::string word = lowercase(field);
    if (word == "x" || word == "true" || word == "yes")
        return true;
    return isOneOf(word, "- . false no na") ? std::optional(false) : std::nullopt;
}

} // namespace residua
