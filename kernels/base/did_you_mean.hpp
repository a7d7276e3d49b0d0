#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace residua {

/// " Did you mean 'gmres'?", to follow a sentence, if `typed` looks like a slip for one of the names; else nothing.
/// A slip is another letter case, a letter or two that are wrong, missing, extra or exchanged, or a name cut short.
std::string didYouMean(std::string_view typed, const std::vector<std::string>& names);

/// The same for the rows of a table, as in didYouMean(typed, methods(), &MethodInfo::name).
template <class Table, class NameOf>
std::string didYouMean(std::string_view typed, const Table& table, NameOf nameOf) {
    std::vector<std::string> names;
    names.reserve(std::size(table));
    for (const auto& row : table)
        names.emplace_back(std::invoke(nameOf, row));
    return didYouMean(typed, names);
}

} // namespace residua
