// Styles as text: the built-in ones, and files.

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/io/plain_text.hpp"
#include "engine/io/unicode.hpp"
#include "engine/report/figure_style.hpp"

#include <fmt/ranges.h>

#include <filesystem>

namespace residua {
namespace {

constexpr std::pair<std::string_view, std::string_view> builtInStyles[] = {
    {"journal", "typeface = serif\ntitle = none\nframe = on\ngrid = off\n"},
    {"journal-grey", "typeface = serif\ntitle = none\nframe = on\ngrid = off\npalette = black\ncolour-map = grey\n"
                     "hatching = on\n"}};

FigureStyle parseStyle(const std::string& name, std::string_view text) {
    FigureStyle style;
    for (std::int64_t number = 0; const std::string_view line : split(text, '\n')) {
        ++number;
        if (line.empty() || line.starts_with('#'))
            continue;
        if (const std::string fault = whyNotUtf8(line); !fault.empty())
            throw InputError(name, number, fault);
        try {
            style.set(line);
        } catch (const InputError& fault) {
            throw InputError(name, number, fault.what());
        }
    }
    return style;
}

} // namespace

std::vector<std::string_view> styleNames() {
    std::vector<std::string_view> names;
    for (const auto& style : builtInStyles)
        names.push_back(style.first);
    return names;
}

FigureStyle loadStyle(const std::string& nameOrPath) {
    constexpr std::size_t mostBytes = 4 << 20;
    for (const auto& [name, text] : builtInStyles)
        if (name == nameOrPath)
            return parseStyle(nameOrPath, text);
    if (std::error_code absent; !std::filesystem::exists(nameOrPath, absent))
        throw InputError(nameOrPath, fmt::format("there is no such file, and the built-in styles are {}",
                                                 fmt::join(styleNames(), " and ")));
    const FileBytes file(nameOrPath, TaskControl::none());
    if (file.view().size() > mostBytes)
        throw InputError(nameOrPath, "this is too large for a style, which has a setting on each line");
    SharedBytes converted;
    const Source source = plainText({nameOrPath, file.view(), TaskControl::none()}, converted);
    return parseStyle(nameOrPath, source.bytes);
}

std::string styleText(const FigureStyle& style) {
    std::string shared, own;
    for (const auto& [key, value] : style.values()) {
        const StyleAddress address = StyleAddress::parse(key);
        if (address.isOfPanel() || (address.key->reach == StyleKey::Reach::figure && value != "none"))
            own += fmt::format("# {} = {}\n", key, value);
        else
            shared += fmt::format("{} = {}\n", key, value);
    }
    return "# A style for Residua's figures: give it to --style, or load it in the export dialog.\n" + shared +
           (own.empty() ? "" : "\n# These belong to one figure, so they are switched off.\n" + own);
}

} // namespace residua
