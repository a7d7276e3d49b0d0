#include "kernels/base/did_you_mean.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace residua {
namespace {

/// Without what people do not count: letter case, and the marks before and between words.
std::string essenceOf(std::string_view name) {
    std::string essence;
    for (const unsigned char letter : name)
        if (std::string_view("-_. ").find(static_cast<char>(letter)) == std::string_view::npos)
            essence += static_cast<char>(std::tolower(letter));
    return essence;
}

/// The fewest letters to insert, delete, replace or exchange with a neighbour.
std::size_t editsBetween(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

constexpr std::size_t unlike = 4;

/// 0 for the likeliest slip.
std::size_t remoteness(std::string_view typed, std::string_view name) {
    const std::size_t longer = std::max(typed.size(), name.size()), shorter = std::min(typed.size(), name.size());
    const std::size_t allowed = longer < 2 ? 0 : longer < 6 ? 1 : 2;
    if (longer - shorter <= allowed)
        if (const std::size_t edits = editsBetween(typed, name); edits <= allowed)
            return edits;
    const bool isPart = name.starts_with(typed) || name.ends_with(typed) || typed.starts_with(name);
    return shorter >= 3 && isPart ? unlike - 1 : unlike;
}

} // namespace

std::string didYouMean(std::string_view typed, const std::vector<std::string>& names) {
    constexpr std::size_t mostOffered = 3;
    const std::string essence = essenceOf(typed);
    std::vector<std::string_view> nearest;
    std::size_t least = unlike - 1;
    for (const std::string& name : names) {
        const std::size_t distance = name.empty() || name == typed ? unlike : remoteness(essence, essenceOf(name));
        if (distance < least)
            nearest.clear();
        least = std::min(least, distance);
        if (distance == least && nearest.size() < mostOffered && std::ranges::count(nearest, name) == 0)
            nearest.emplace_back(name);
    }
    return nearest.empty() ? "" : fmt::format(" Did you mean '{}'?", fmt::join(nearest, "' or '"));
}

} // namespace residua
