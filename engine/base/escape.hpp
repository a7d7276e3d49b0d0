#pragma once

// A user's text, written so that each kind of file shows it as it was typed.

#include <string>
#include <string_view>

namespace residua {

/// The text with each character replaced as `replacement` says; an empty replacement keeps the character.
std::string escaped(std::string_view text, std::string_view (*replacement)(char));

/// A CSV field. Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csvField(std::string text);
/// A number as a CSV field; empty unless it is finite.
std::string csvField(double number);

/// With a replacement character for each that XML has no way to write, and for each byte that is not UTF-8.
std::string xmlCharacters(std::string_view text);
/// For XML and HTML, between tags or in double quotes.
std::string xmlText(std::string_view text);
/// Escaped for LaTeX and for Markdown, on one line.
std::string latexText(std::string_view text);
std::string markdownText(std::string_view text);

std::string base64(std::string_view bytes);

} // namespace residua
