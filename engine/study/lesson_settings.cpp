#include "engine/study/lesson_settings.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {

const std::string& ExhibitSettings::text(std::string_view name) const {
    static const std::string none;
    const auto found = values.find(name);
    return found != values.end() ? found->second : none;
}

double ExhibitSettings::number(std::string_view name) const {
    const std::optional<double> value = toReal(text(name));
    if (!value || !std::isfinite(*value))
        throw InputError(fmt::format("The setting {} must be a number, not {}.", excerpt(name), excerpt(text(name))));
    return *value;
}

int ExhibitSettings::whole(std::string_view name) const {
    constexpr double largest = 2e9;
    const double value = number(name);
    if (std::abs(value) > largest)
        throw InputError(fmt::format("The setting {} is too large.", excerpt(name)));
    return static_cast<int>(std::lround(value));
}

void ExhibitSettings::set(const std::string& name, double value) {
    values[name] = fmt::format("{:.12g}", value);
}

ExhibitSettings ExhibitSettings::with(const ExhibitSettings& others) const {
    ExhibitSettings all = others;
    all.values.insert(values.begin(), values.end());
    return all;
}

} // namespace residua
