#include "engine/study/portable_names.hpp"

#include "engine/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace residua {

PortableNames::PortableNames(const Study& study) {
    const std::string& source = study.problem->input->source;
    const ProblemSetup& setup = study.problem->setup;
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
    const std::vector<std::string> named = filesRead(source, setup);
    add(deck, rootOf(deck), prefixOf(deck));
    if (study.origin)
        for (const SourceFile& file : setup.mesh.empty() ? study.origin->inputFiles : study.origin->setupFiles)
            if (std::ranges::count(named, file.name) == 0 && file.name.starts_with(rootOf(deck)))
                add(file.name, rootOf(deck), prefixOf(deck));
    for (const std::string& name : named)
        if (!name.empty())
            add(name, rootOf(name), prefixOf(name));
}

std::string PortableNames::operator()(const std::string& name) const {
    const auto found = names_.find(name);
    return found != names_.end() ? found->second : name;
}

ProblemSetup PortableNames::operator()(ProblemSetup setup) const {
    for (std::string* name : {&setup.rhs, &setup.start, &setup.mesh, &setup.nodeIndex})
        *name = (*this)(*name);
    return setup;
}

ProblemSetup withSavedNames(const Study& study, ProblemSetup setup, TaskControl& control) {
    const ProblemSetup& own = study.problem->setup;
    const std::vector<SourceFile>& files = study.origin->setupFiles;
    const std::vector<std::string> named = filesRead({}, own);
    // A deck that is as it was may include a file that is not.
    const bool hasIncludes =
        std::ranges::any_of(files, [&](const SourceFile& file) { return std::ranges::count(named, file.name) == 0; });
    for (const auto member :
         {&ProblemSetup::rhs, &ProblemSetup::start, &ProblemSetup::mesh, &ProblemSetup::nodeIndex}) {
        std::string& name = setup.*member;
        const auto file = std::ranges::find(files, own.*member, &SourceFile::name);
        if (name.starts_with('/') && file != files.end() && !file->name.starts_with('/') &&
            baseName(name) == baseName(file->name) && file->revision == currentRevision &&
            (member != &ProblemSetup::mesh || !hasIncludes) && isCopyOf(*file, name, control))
            name = file->name;
    }
    return setup;
}

} // namespace residua
