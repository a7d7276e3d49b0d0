#pragma once

// Typed access to a study's view settings, which are saved as text. A setting is a constant with a key, a type and a
// default, declared beside its view. Text that is missing or unreadable gives the default.

#include "engine/study/view.hpp"

namespace residua {

template <class S>
concept Setting = requires { typename S::Value; };

struct TextSetting {
    using Value = std::string_view;
    const char* key;
    Value fallback = {}; ///< saved as empty text

    std::string parse(const std::string& text) const { return text.empty() ? std::string(fallback) : text; }
    std::string format(Value value) const { return std::string(value != fallback ? value : Value()); }
};

struct SwitchSetting {
    using Value = bool;
    const char* key;
    bool fallback = false;
    const char *on = "on", *off = "off";

    bool parse(const std::string& text) const { return fallback ? text != off : text == on; }
    std::string format(bool value) const { return value ? on : off; }
};

/// An enumerator or an index, saved by name. The first is the default.
template <class Enum>
struct ChoiceSetting {
    using Value = Enum;
    const char* key;
    std::vector<std::string_view> names;

    Enum parse(const std::string& text) const {
        const auto found = std::ranges::find(names, text);
        return static_cast<Enum>(found != names.end() ? found - names.begin() : 0);
    }
    std::string format(Enum value) const { return std::string(names.at(static_cast<std::size_t>(value))); }
};

/// A value with a text form of its own.
template <class Type>
struct CustomSetting {
    using Value = Type;
    const char* key;
    Type (*parse)(const std::string& text);
    std::string (*format)(const Type& value);
};

template <Setting S>
auto viewSetting(const ViewState& view, const S& setting) {
    const auto found = view.settings.find(setting.key);
    return setting.parse(found != view.settings.end() ? found->second : std::string());
}

template <Setting S>
auto viewSetting(const Study& study, const S& setting) {
    return viewSetting(study.view, setting);
}

/// For a view that no window shows. The window's goes through Workspace::setView().
template <Setting S>
void setViewSetting(ViewState& view, const S& setting, const typename S::Value& value) {
    view.settings[setting.key] = setting.format(value);
}

/// The page that shows: a page_key, or empty until the window has recorded one.
constexpr TextSetting pageSetting{"page"};

namespace page_key {
constexpr std::string_view field = "field", matrix = "matrix", spectrum = "spectrum", sweep = "sweep", speed = "speed",
                           problems = "problems", components = "components";
} // namespace page_key

} // namespace residua
