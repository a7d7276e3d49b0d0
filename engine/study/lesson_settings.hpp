#pragma once

#include <map>
#include <string>
#include <variant>

namespace residua {

/// The whole state of an exhibit, as text by name. Reading one that is missing or unreadable throws InputError.
class ExhibitSettings {
public:
    std::map<std::string, std::string, std::less<>> values;

    /// Empty if it is missing.
    const std::string& text(std::string_view name) const;
    double number(std::string_view name) const;
    int whole(std::string_view name) const;
    /// A switch is "on" or "off".
    bool isOn(std::string_view name) const { return text(name) == "on"; }

    void set(const std::string& name, std::string value) { values[name] = std::move(value); }
    void set(const std::string& name, double value);
    /// These settings, with the others in place of those of the same name.
    ExhibitSettings with(const ExhibitSettings& others) const;

    bool operator==(const ExhibitSettings&) const = default;
};

/// What an exhibit has measured, by names of letters, digits and underscores. Texts quote them and claims check them.
using Measures = std::map<std::string, std::variant<double, std::string>, std::less<>>;

} // namespace residua
