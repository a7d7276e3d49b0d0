#include "engine/base/escape.hpp"

#include "engine/base/text.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>

#include <cmath>
#include <span>

namespace residua {
namespace {

using Replacement = std::pair<char, std::string_view>;

std::string_view lookUp(std::span<const Replacement> table, char c, std::string_view forControls) {
    for (const auto& [special, other] : table)
        if (c == special)
            return other;
    return static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? forControls : "";
}

std::string replaced(std::string_view text, std::string_view old, std::string_view fresh) {
    std::string result;
    for (std::size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
        result.append(text.substr(0, at)).append(fresh);
        text.remove_prefix(at + old.size());
    }
    return result.append(text);
}

} // namespace

std::string escaped(std::string_view text, std::string_view (*replacement)(char)) {
    std::string result;
    for (const char& c : text) {
        const std::string_view other = replacement(c);
        result += other.empty() ? std::string_view(&c, 1) : other;
    }
    return result;
}

std::string csvField(std::string text) {
    const std::size_t first = text.find_first_not_of(" \n");
    const bool mayRun = first != std::string::npos && text.find_first_of("=+-@\t\r") == first;
    if (mayRun && !(text.starts_with('-') && std::isfinite(toReal(text).value_or(NAN))))
        text.insert(0, "'");
    if (text.find_first_of(",;\"\t\r\n ") == std::string::npos)
        return text;
    return '"' + escaped(text, [](char c) { return std::string_view(c == '"' ? "\"\"" : ""); }) + '"';
}

std::string csvField(double number) {
    return std::isfinite(number) ? fmt::to_string(number) : "";
}

std::string xmlCharacters(std::string_view text) {
    std::string result = escaped(validUtf8(text), [](char c) {
        return std::string_view(static_cast<unsigned char>(c) < ' ' && !isSpace(c) ? "\uFFFD" : "");
    });
    for (const std::string_view nonCharacter : {"\uFFFE", "\uFFFF"})
        if (result.find(nonCharacter) != std::string::npos)
            result = replaced(result, nonCharacter, "\uFFFD");
    return result;
}

std::string xmlText(std::string_view text) {
    static constexpr Replacement table[] = {{'&', "&amp;"}, {'<', "&lt;"},   {'>', "&gt;"},  {'"', "&quot;"},
                                            {'\t', "&#9;"}, {'\n', "&#10;"}, {'\r', "&#13;"}};
    return escaped(xmlCharacters(text), [](char c) { return lookUp(table, c, ""); });
}

std::string latexText(std::string_view text) {
    // The braces after a hyphen or a quote keep two of them from becoming one sign.
    static constexpr Replacement table[] = {{'&', "\\&"},
                                            {'%', "\\%"},
                                            {'$', "\\$"},
                                            {'#', "\\#"},
                                            {'_', "\\_"},
                                            {'{', "\\{"},
                                            {'}', "\\}"},
                                            {'\\', "\\textbackslash{}"},
                                            {'~', "\\textasciitilde{}"},
                                            {'^', "\\textasciicircum{}"},
                                            {'<', "\\textless{}"},
                                            {'>', "\\textgreater{}"},
                                            {'|', "\\textbar{}"},
                                            {'"', "\\texttt{\\char34}"},
                                            {'`', "\\texttt{\\char96}"},
                                            {'\'', "'{}"},
                                            {'-', "-{}"},
                                            {'[', "{[}"},
                                            {']', "{]}"},
                                            {'*', "{*}"}};
    return replaced(escaped(validUtf8(text), [](char c) { return lookUp(table, c, " "); }), "ω", "$\\omega$");
}

std::string markdownText(std::string_view text) {
    static constexpr Replacement table[] = {{'\\', "\\\\"}, {'`', "\\`"},  {'*', "\\*"}, {'_', "\\_"}, {'[', "\\["},
                                            {']', "\\]"},   {'|', "\\|"},  {'#', "\\#"}, {'~', "\\~"}, {'$', "\\$"},
                                            {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}};
    return escaped(validUtf8(text), [](char c) { return lookUp(table, c, " "); });
}

std::string base64(std::string_view bytes) {
    using namespace boost::archive::iterators;
    using Encoder = base64_from_binary<transform_width<std::string_view::iterator, 6, 8>>;
    std::string text(Encoder(bytes.begin()), Encoder(bytes.end()));
    return text.append((3 - bytes.size() % 3) % 3, '=');
}

} // namespace residua
