// Finds the problem among the files of an archive.

#include "engine/base/text.hpp"
#include "engine/io/ambiguous_input.hpp"
#include "engine/io/archives/archive.hpp"
#include "engine/io/formats.hpp"
#include "engine/io/unicode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

namespace residua {
namespace {

using Members = std::vector<const Member*>;

/// The path in lower case without its ending.
std::string stemOf(const Member& member) {
    const std::string_view name = baseName(member.name);
    return lowercase(member.name.substr(0, member.name.size() - name.size() + std::min(name.rfind('.'), name.size())));
}

bool isPaperwork(const Member& member) {
    const std::string stem = stemOf(member);
    return baseName(member.name).starts_with('.') || member.name.starts_with("__MACOSX/") ||
           isOneOf(baseName(stem), "readme license licence copying citation");
}

/// Keeps those that pass, unless none does.
template <class Test>
void narrow(Members& members, const Test& test) {
    if (std::ranges::any_of(members, test))
        std::erase_if(members, std::not_fn(test));
}

} // namespace

const Member& chooseMember(const Source& source, const std::vector<Member>& members, const std::string& typed) {
    if (isOnlyCompressed(members))
        return members.front();
    const std::string name = composed(typed);
    Members left;
    std::set<std::string> stems;
    for (const Member& member : members)
        if (name.empty() ? !isPaperwork(member) : member.name == name || baseName(member.name) == name) {
            left.push_back(&member);
            stems.insert(stemOf(member));
        }
    if (left.empty())
        source.fail(name.empty() ? "the archive holds no data file" : "the archive holds no file " + excerpt(name));

    const auto formatOf = [](const Member* member) { return identifyFormat(member->name, member->content->view()); };
    narrow(left, [&](const Member* member) { return formatOf(member) != nullptr; });
    narrow(left, [&](const Member* member) {
        return formatOf(member) != nullptr && formatOf(member)->kind == source.wanted;
    });
    // NAME_b, NAME_x and NAME_coord accompany NAME.
    narrow(left, [&](const Member* member) {
        const std::string stem = stemOf(*member);
        for (std::size_t cut = stem.find('_'); cut != std::string::npos; cut = stem.find('_', cut + 1))
            if (stems.contains(stem.substr(0, cut)))
                return false;
        return !isOneOf(baseName(stem), "b rhs x x0");
    });
    if (left.size() == 1)
        return *left.front();

    constexpr std::size_t mostChoices = 20;
    std::vector<AmbiguousInput::Choice> choices;
    for (const Member* member : std::span(left).first(std::min(left.size(), mostChoices))) {
        const FormatInfo* format = formatOf(member);
        choices.push_back({member->name, std::string(format != nullptr ? format->title : "text")});
    }
    throw AmbiguousInput(source.name, "holds more than one problem", std::move(choices));
}

const Member* findRhs(const std::vector<Member>& members, const Member& matrix) {
    const std::string stem = stemOf(matrix);
    const std::string folder = stem.substr(0, stem.size() - baseName(stem).size());
    for (const std::string& wanted : {stem + "_b", stem + "_rhs", stem + "_rhs1", folder + "b", folder + "rhs"})
        for (const Member& member : members)
            if (&member != &matrix && stemOf(member) == wanted)
                return &member;
    return nullptr;
}

} // namespace residua
