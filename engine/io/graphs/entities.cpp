#include "engine/io/graphs/entities.hpp"

#include "engine/base/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <charconv>

namespace residua {
namespace {

/// Zero if the name, which stood between & and ;, is that of no character.
std::uint32_t characterNamed(std::string_view name) {
    if (name.starts_with('#')) {
        const bool isHex = name.starts_with("#x") || name.starts_with("#X");
        std::uint32_t code = 0;
        const char* end = std::from_chars(name.begin() + (isHex ? 2 : 1), name.end(), code, isHex ? 16 : 10).ptr;
        const bool isCharacter = code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
        return end == name.end() && isCharacter ? code : 0;
    }
    constexpr std::pair<std::string_view, char> markup[] = {
        {"quot", '"'}, {"amp", '&'}, {"apos", '\''}, {"lt", '<'}, {"gt", '>'}};
    for (const auto& [known, character] : markup)
        if (name == known)
            return character;
    constexpr std::uint32_t firstLatin = 160;
    static const auto latin = split(
        "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute "
        "micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring "
        "AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml "
        "times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil "
        "egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash "
        "ugrave uacute ucirc uuml yacute thorn yuml",
        ' ');
    const auto found = std::ranges::find(latin, name);
    return found == latin.end() ? 0 : firstLatin + static_cast<std::uint32_t>(found - latin.begin());
}

} // namespace

std::string withoutEntities(std::string_view text) {
    constexpr std::size_t longest = 12;
    std::string plain;
    for (std::size_t k = 0; k < text.size(); ++k) {
        const std::size_t length = text[k] == '&' ? text.substr(k, longest).find(';') : std::string_view::npos;
        const std::uint32_t code = length < longest ? characterNamed(text.substr(k + 1, length - 1)) : 0;
        if (code == 0) {
            plain += text[k];
        } else {
            utf8::append(code, std::back_inserter(plain));
            k += length;
        }
    }
    return plain;
}

} // namespace residua
