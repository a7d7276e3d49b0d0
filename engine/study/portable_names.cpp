#include "engine/study/portable_names.hpp"

#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace residua {

PortableNames::PortableNames(const StudySystem& system) {
    const std::string& source = system.problem->input->source;
    const ProblemSetup& setup = system.problem->setup;
    std::set<std::string> taken;
    // The folder that is taken off a name.
    const auto rootOf = [&](std::string_view name) {
        const std::string_view inputFolder = folderOf(source);
        const bool isBesideInput = inputFolder.size() > 1 && name.starts_with(inputFolder);
        return !name.starts_with('/') ? "" : isBesideInput ? inputFolder : folderOf(name);
    };
    const auto add = [&](const std::string& name, std::string_view root, std::string_view prefix) {
        const std::size_t start = name.find_first_not_of('/', root.size());
        const std::string own = std::string(prefix) + name.substr(std::min(start, name.size()));
        std::string free = own;
        for (int copy = 2; !names_.contains(name) && !taken.insert(free).second; ++copy)
            free = fmt::format("{}/{}", copy, own);
        names_.emplace(name, free);
    };
    // Or the name would be taken for "ones" or for a built-in problem.
    const auto prefixOf = [&](std::string_view name) {
        const std::string_view rest = name.substr(rootOf(name).size());
        return name.starts_with('/') && (rest == "ones" || rest.find(':') != std::string_view::npos) ? "./" : "";
    };

    // A deck's includes are found from its folder, so they move with it, and have the first choice of names.
    const std::string& deck = setup.mesh.empty() ? source : setup.mesh;
    std::vector<std::string> named = filesRead(source, setup);
    add(deck, rootOf(deck), prefixOf(deck));
    std::vector<std::string> included;
    if (system.origin)
        for (const auto* files : {&system.origin->inputFiles, &system.origin->setupFiles})
            for (const SourceFile& file : *files)
                if (!file.includedBy.empty())
                    included.push_back(file.name);
    for (const std::string& name : included)
        if (std::ranges::count(named, name) == 0 && name.starts_with(rootOf(deck)) &&
            name.starts_with('/') == deck.starts_with('/'))
            add(name, rootOf(deck), prefixOf(deck));
    named.insert(named.end(), included.begin(), included.end());
    for (const std::string& name : named)
        if (!name.empty())
            add(name, rootOf(name), prefixOf(name));
}

std::string PortableNames::operator()(const std::string& name) const {
    const auto found = names_.find(name);
    return found != names_.end() ? found->second : name;
}

ProblemSetup PortableNames::operator()(ProblemSetup setup) const {
    for (const auto member : setupFileMembers)
        setup.*member = (*this)(setup.*member);
    return setup;
}

std::string PortableNames::within(std::string text) const {
    // From the last, so that a name comes before those that it starts with.
    for (const auto& [name, portable] : names_ | std::views::reverse) {
        if (!name.starts_with('/'))
            continue;
        const std::string shown = validUtf8(name), replacement = validUtf8(portable);
        for (std::size_t at = text.find(shown); at != std::string::npos; at = text.find(shown, at + replacement.size()))
            text.replace(at, shown.size(), replacement);
    }
    // What is left of such paths names the members of an archive that was packed with them.
    for (std::size_t at = text.find('/'); at != std::string::npos; at = text.find('/', at + 1)) {
        const std::size_t last = text.rfind('/', text.find(' ', at));
        if ((at == 0 || text[at - 1] == ' ') && last > at)
            text.erase(at, last + 1 - at);
    }
    return text;
}

LoadOptions withPortableMember(LoadOptions options) {
    for (std::string* name : {&options.as, &options.member})
        if (name->starts_with('/'))
            *name = std::string(baseName(*name));
    return options;
}

ProblemSetup withSavedNames(const Study& study, ProblemSetup setup, TaskControl& control) {
    const ProblemSetup& own = study.problem->setup;
    if (!study.origin)
        return setup;
    const std::vector<SourceFile>& files = study.origin->setupFiles;
    for (const auto member : setupFileMembers) {
        std::string& name = setup.*member;
        const auto file = std::ranges::find(files, own.*member, &SourceFile::name);
        // A deck that is as it was may include a file that is not.
        if (name.starts_with('/') && file != files.end() && !file->name.starts_with('/') &&
            baseName(name) == baseName(file->name) && !file->isReadByEarlierRules &&
            std::ranges::count(files, file->name, &SourceFile::includedBy) == 0 && isCopyOf(*file, name, control))
            name = file->name;
    }
    return setup;
}

} // namespace residua
