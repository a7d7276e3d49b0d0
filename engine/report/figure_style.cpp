#include "engine/report/figure_style.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/report/run_style.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace residua {
namespace {

constexpr std::string_view automaticValue = "auto";

[[noreturn]] void refuseValue(std::string_view value, std::string_view wanted) {
    throw InputError(fmt::format("{} is not {}", excerpt(value), wanted));
}

double styleNumber(std::string_view text) {
    const std::optional<double> number = toReal(text);
    if (!number || !(std::abs(*number) <= 1e300))
        refuseValue(text, "a number");
    return *number;
}

std::size_t styleChoice(const StyleKey& key, std::string_view text) {
    const auto found = std::ranges::find(key.choices, lowercase(text));
    if (found == key.choices.end())
        refuseValue(text, fmt::format("one of {}.{}", fmt::join(key.choices, ", "),
                                      didYouMean(text, {key.choices.begin(), key.choices.end()})));
    return found - key.choices.begin();
}

/// The key's choices are the palette's colours and then these.
std::uint32_t styleColour(const StyleKey& key, std::string_view text) {
    constexpr std::uint32_t further[] = {0x000000, 0x808080, 0xc00000};
    if (!text.starts_with('#')) {
        const std::size_t index = styleChoice(key, text);
        return index < RunStyle::ink ? paperColours.at(index) : further[index - RunStyle::ink];
    }
    std::uint32_t colour = 0;
    if (text.size() != 7 || std::from_chars(text.data() + 1, text.data() + 7, colour, 16).ptr != text.data() + 7)
        refuseValue(text, "a colour such as #0072b2");
    return colour;
}

StyleRange styleRange(std::string_view text) {
    const std::vector<std::string_view> ends = split(text, ':');
    if (ends.size() != 2)
        refuseValue(text, "a range such as 1e-10:1, of which either end may be left out");
    const auto endOf = [](std::string_view end) {
        return end.empty() ? std::nullopt : std::optional(styleNumber(end));
    };
    const StyleRange range{endOf(ends[0]), endOf(ends[1])};
    if (range.from && range.to && !(*range.from < *range.to))
        refuseValue(text, "a range from a smaller number to a larger one");
    return range;
}

std::vector<double> styleTicks(std::string_view text) {
    constexpr std::size_t mostTicks = 50;
    std::vector<double> ticks;
    if (lowercase(text) != "none")
        std::ranges::transform(split(text, ','), std::back_inserter(ticks), styleNumber);
    if (ticks.size() > mostTicks)
        refuseValue(text, fmt::format("a list of at most {} ticks", mostTicks));
    std::ranges::sort(ticks);
    return ticks;
}

StyleNote styleNote(std::string_view text) {
    constexpr std::string_view form = "a note such as '40, 1e-3: words', '20%, 80%: words' or '40, 1e-3 -> 25, 1e-5: "
                                      "words', with all numbers or none in per cent";
    const std::string_view place = text.substr(0, text.find(':'));
    if (place.size() == text.size())
        refuseValue(text, form);
    StyleNote note{.at = {}, .inShares = place.find('%') != std::string_view::npos};
    const auto pointOf = [&](std::string_view pair) {
        const std::vector<std::string_view> parts = split(pair, ',');
        if (parts.size() != 2 || parts[0].ends_with('%') != note.inShares || parts[1].ends_with('%') != note.inShares)
            refuseValue(text, form);
        const auto valueOf = [&](std::string_view part) {
            return note.inShares ? std::clamp(styleNumber(trim(part.substr(0, part.size() - 1))) / 100, 0.0, 1.0)
                                 : styleNumber(part);
        };
        return StyleNote::Point{valueOf(parts[0]), valueOf(parts[1])};
    };
    const std::size_t arrow = place.find("->");
    note.at = pointOf(place.substr(0, arrow));
    if (arrow != std::string_view::npos)
        note.target = pointOf(place.substr(arrow + 2));
    note.text = trim(text.substr(place.size() + 1));
    return note;
}

std::vector<PanelChoice> stylePanels(std::string_view text) {
    std::vector<PanelChoice> panels;
    for (const std::string_view item : split(text, ',')) {
        const std::vector<std::string_view> parts = split(item, '@');
        const std::int64_t system = parts.size() == 2 ? toInteger(parts[1]).value_or(0) : 0;
        const bool ofEach = parts.size() == 2 && parts[1] == "all";
        if (item.empty() || parts.front().empty() || (parts.size() > 1 && system < 1 && !ofEach))
            refuseValue(item, "a view such as convergence, convergence@2 or convergence@all");
        panels.push_back({lowercase(parts.front()), static_cast<std::size_t>(system), ofEach});
    }
    if (panels.empty() || panels.size() > mostPanels)
        refuseValue(text, fmt::format("a list of 1 to {} views", mostPanels));
    return panels;
}

void checkStyleValue(const StyleKey& key, std::string_view text) {
    using Kind = StyleKey::Kind;
    if (key.kind == Kind::choice) {
        styleChoice(key, text);
    } else if (key.kind == Kind::colour) {
        styleColour(key, text);
    } else if (key.kind == Kind::range) {
        styleRange(text);
    } else if (key.kind == Kind::ticks) {
        styleTicks(text);
    } else if (key.kind == Kind::note) {
        styleNote(text);
    } else if (key.kind == Kind::panels) {
        stylePanels(text);
    } else if (key.kind == Kind::number) {
        styleNumber(text);
    } else if (const auto whole = toInteger(text).value_or(-1); key.kind == Kind::count && (whole < 0 || whole > 1e9)) {
        refuseValue(text, "a whole number from 0 on");
    }
}

template <class Parse>
auto parsedIf(const std::optional<std::string>& text, Parse parse) -> std::optional<decltype(parse(*text))> {
    return text ? std::optional(parse(*text)) : std::nullopt;
}

} // namespace

const StyleKey& styleKeyNamed(std::string_view name) {
    const auto found = std::ranges::find(styleKeys(), name, &StyleKey::name);
    if (found == styleKeys().end())
        throw InputError(fmt::format("there is no setting {}.{} residua export --help lists them.", excerpt(name),
                                     didYouMean(name, styleKeys(), &StyleKey::name)));
    return *found;
}

std::string StyleAddress::itemName(std::string_view name) {
    std::string item = lowercase(trim(name));
    std::ranges::replace_if(item, [](char c) { return c == '=' || isSpace(c); }, ' ');
    return item;
}

StyleAddress StyleAddress::parse(std::string_view text) {
    const std::string whole = lowercase(validUtf8(trim(text)));
    std::string_view rest = whole;
    const auto hasItem = [&] { return rest.starts_with("curve.") || rest.starts_with("note."); };
    StyleAddress address;
    if (const std::size_t dot = rest.find('.'); dot != std::string_view::npos && !hasItem()) {
        address.scope = rest.substr(0, dot);
        rest.remove_prefix(dot + 1);
    }
    if (rest.starts_with("curve.")) {
        const std::size_t last = rest.rfind('.');
        if (last <= 6)
            throw InputError("a curve's setting is written as curve.NAME.colour, with its method, title or number");
        address.key = &styleKeyNamed(fmt::format("curve{}", rest.substr(last)));
        address.item = itemName(rest.substr(6, last - 6));
    } else if (rest == "note" || rest.starts_with("note.")) {
        address.key = &styleKeyNamed("note");
        address.item = rest.size() > 5 ? itemName(rest.substr(5)) : "1";
    } else {
        address.key = &styleKeyNamed(rest);
    }
    return address;
}

std::string StyleAddress::text() const {
    std::string name(key->name);
    if (!item.empty())
        name.insert(std::min(name.find('.'), name.size()), "." + item);
    return scope.empty() ? name : scope + "." + name;
}

void FigureStyle::set(std::string_view key, std::string_view value) {
    constexpr std::size_t mostSettings = 500, mostBytes = 4000;
    const StyleAddress address = StyleAddress::parse(key);
    std::string line = validUtf8(trim(value));
    std::ranges::replace_if(line, isSpace, ' ');
    try {
        if (line.size() > mostBytes || (values_.size() == mostSettings && !values_.contains(address.text())))
            throw InputError(fmt::format("the limit is {} settings of {} bytes each", mostSettings, mostBytes));
        if (line != automaticValue)
            checkStyleValue(*address.key, line);
    } catch (const InputError& fault) {
        throw InputError(address.text(), fault.what());
    }
    values_[address.text()] = line;
}

void FigureStyle::set(std::string_view setting) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos)
        refuseValue(setting, "a setting such as x-label=Steps");
    set(setting.substr(0, equals), setting.substr(equals + 1));
}

void FigureStyle::eraseIf(const std::function<bool(const StyleAddress&)>& isUnwanted) {
    std::erase_if(values_, [&](const auto& setting) { return isUnwanted(StyleAddress::parse(setting.first)); });
}

void FigureStyle::overlay(const FigureStyle& later) {
    eraseIf([&](const StyleAddress& address) {
        return !address.isOfPanel() && later.values_.contains(StyleAddress{"", address.key, address.item}.text());
    });
    for (const auto& [key, value] : later.values_)
        if (value != automaticValue || !StyleAddress::parse(key).scope.empty())
            set(key, value);
}

FigureStyle FigureStyle::within(const std::vector<std::string>& scopes) const {
    FigureStyle flat;
    for (std::size_t k = 0; k <= scopes.size(); ++k)
        for (const auto& [key, value] : values_)
            if (const StyleAddress address = StyleAddress::parse(key); address.scope == (k == 0 ? "" : scopes[k - 1]))
                flat.values_[StyleAddress{"", address.key, address.item}.text()] = value;
    return flat;
}

std::optional<std::string> FigureStyle::value(std::string_view key) const {
    const auto found = values_.find(key);
    return found != values_.end() && found->second != automaticValue ? std::optional(found->second) : std::nullopt;
}

std::optional<std::string> FigureStyle::text(std::string_view key) const {
    return parsedIf(value(key),
                    [](const std::string& each) { return std::string(each == "none" ? "" : unquote(each)); });
}

std::optional<double> FigureStyle::number(std::string_view key) const {
    return parsedIf(value(key), styleNumber);
}

std::optional<std::size_t> FigureStyle::choice(std::string_view key) const {
    return parsedIf(value(key),
                    [&](const std::string& each) { return styleChoice(*StyleAddress::parse(key).key, each); });
}

std::optional<bool> FigureStyle::isOn(std::string_view key) const {
    return parsedIf(value(key), [](const std::string& each) { return lowercase(each) == "on"; });
}

std::optional<std::uint32_t> FigureStyle::colour(std::string_view key) const {
    return parsedIf(value(key),
                    [&](const std::string& each) { return styleColour(*StyleAddress::parse(key).key, each); });
}

std::optional<std::vector<double>> FigureStyle::ticks(std::string_view key) const {
    return parsedIf(value(key), styleTicks);
}

StyleRange FigureStyle::range(std::string_view key) const {
    return parsedIf(value(key), styleRange).value_or(StyleRange());
}

std::vector<StyleNote> FigureStyle::notes() const {
    std::vector<StyleNote> all;
    for (const auto& [key, each] : values_)
        if (key.starts_with("note.") && each != automaticValue)
            all.push_back(styleNote(each));
    return all;
}

std::vector<PanelChoice> FigureStyle::panels() const {
    return parsedIf(value(panelsView), stylePanels).value_or(std::vector<PanelChoice>());
}

FigureStyle figureStyleOf(const ViewState& view) {
    FigureStyle style;
    for (auto each = view.settings.lower_bound(stylePrefix);
         each != view.settings.end() && each->first.starts_with(stylePrefix); ++each) {
        try {
            style.set(each->first.substr(stylePrefix.size()), each->second);
        } catch (const InputError&) {
            continue;
        }
    }
    return style;
}

void setFigureStyle(ViewState& view, const FigureStyle& style) {
    std::erase_if(view.settings, [](const auto& setting) { return setting.first.starts_with(stylePrefix); });
    for (const auto& [key, value] : style.values())
        view.settings[std::string(stylePrefix) + key] = value;
}

} // namespace residua
