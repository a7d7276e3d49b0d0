#include "engine/study/study_file.hpp"

#include "engine/base/text.hpp"
#include "engine/model/machine.hpp"
#include "engine/study/contents.hpp"
#include "engine/study/last_seen.hpp"
#include "engine/study/migration/migration.hpp"
#include "engine/study/portable_names.hpp"
#include "engine/study/transfer.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace residua {
namespace {

namespace fs = std::filesystem;
using saved::Node;

/// Raised only by a change that an earlier version must not read past. Keys that it may ignore are simply added.
constexpr std::int64_t formatVersion = 1;
constexpr std::string_view formatName = "residua-study";

struct Heading {
    std::string format;
    std::int64_t version = 0;
    std::string writer;
};

void transferHeading(const Node& root, Heading& heading) {
    field(root, "format", heading.format);
    field(root, "version", heading.version);
    field(root, "written_by", heading.writer);
}

/// Returns the version of Residua that wrote it.
std::string checkHeading(const Node& root, const std::string& path) {
    Heading heading;
    transferHeading(root, heading);
    if (heading.format != formatName)
        throw InputError(path, "this is not a Residua study");
    if (heading.version > formatVersion)
        throw InputError(path, fmt::format("this study was saved by a newer Residua ({}) in format version {}, and "
                                           "this one reads up to version {}; update Residua to open it",
                                           validUtf8(heading.writer), heading.version, formatVersion));
    root["version"].require(heading.version >= 1, "is not a version");
    return validUtf8(heading.writer);
}

/// A file of the problem as the study lists it.
struct Listed {
    SourceFile file;
    std::string link; ///< from the study's folder; empty if the file is embedded
};

struct Recipe {
    std::int64_t revision = migration::firstRevision;
    std::string source;
    LoadOptions load;
    ProblemSetup setup;
    std::vector<Listed> files;
};

void transferRecipe(const Node& root, Recipe& recipe) {
    field(root, "revision", recipe.revision);
    root["input"].transfer(recipe.source);
    saved::transfer(root["read"], recipe.load);
    saved::transfer(root["problem"], recipe.setup);
    list(root, "files", recipe.files, [&](const Node& node, Listed& listed) {
        if (node.reading())
            listed.file.revision = recipe.revision;
        field(node, "name", listed.file.name);
        field(node, "size", listed.file.size);
        field(node, "crc32", listed.file.checksum);
        field(node, "revision", listed.file.revision);
        field(node, "outside", listed.file.isOutside);
        if (node.reading() ? node["embedded"].present() : listed.file.content != nullptr) {
            node["embedded"].transfer(listed.file.content);
        } else {
            node["link"].transfer(listed.link);
            if (node.reading()) // the first revision wrote it
                field(node, "last_seen", listed.file.location);
        }
    });
}

fs::path realFolderOf(const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path)).parent_path();
}

/// From the study's folder. A way through the root would spell the absolute path out, so the name alone stands for it.
std::string linkTo(const std::string& location, const std::string& study) {
    const fs::path file = fs::weakly_canonical(location), folder = realFolderOf(study);
    const auto [parted, unused] = std::ranges::mismatch(file, folder);
    return std::distance(file.begin(), parted) > 1 ? file.lexically_relative(folder) : file.filename();
}

/// Where a linked file is now. Its name may have changed; its content may not.
std::string find(const Listed& listed, const std::string& study, const ReadOptions& options, TaskControl& control) {
    const SourceFile& file = listed.file;
    const fs::path expected = (realFolderOf(study) / listed.link).lexically_normal(), name = expected.filename();
    std::vector<fs::path> candidates{expected, realFolderOf(study) / name, file.location, lastPlaceOf(file)};
    for (const std::string& place : options.located)
        candidates.insert(candidates.end(), {fs::path(place) / name, fs::path(place)});

    std::string changed;
    for (const fs::path& candidate : candidates) {
        std::error_code absent;
        if (!fs::is_regular_file(candidate, absent))
            continue;
        if (isCopyOf(file, candidate, control))
            return fs::absolute(candidate);
        if (changed.empty() || candidate.filename() == name)
            changed = candidate;
    }
    const std::string what = fmt::format("its input {} ({})", validUtf8(name.string()), formatBytes(file.size));
    throw LostInput(study, changed.empty()
                               ? fmt::format("{} is missing from {}", what, validUtf8(expected.parent_path().string()))
                               : fmt::format("{} has changed: {} is not the file that it was saved with", what,
                                             validUtf8(changed)));
}

} // namespace

bool isStudyFile(const std::string& path) {
    if (lowercase(path).ends_with(studyExtension))
        return true;
    std::string start(64, '\0');
    if (std::error_code absent; fs::is_regular_file(path, absent))
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return saved::Container::recognises(start);
}

std::string outsideFileIn(const Study& study) {
    if (!study.origin->load.allowsOutsideFiles)
        for (const auto* files : {&study.origin->inputFiles, &study.origin->setupFiles})
            for (const SourceFile& file : *files)
                if (file.isOutside && file.content)
                    return validUtf8(file.name);
    return {};
}

void checkForOutsideFiles(const Study& study) {
    if (const std::string name = outsideFileIn(study); !name.empty())
        throw InputError(fmt::format("This study holds {:?}, which Residua 0.1.0 took from outside the deck's folder, "
                                     "and a new study would pass it on. To allow that, give --allow-outside-files.",
                                     name));
}

void writeStudy(const Study& study, std::ostream& out, const std::string& path, TaskControl& control) {
    checkForOutsideFiles(study);
    writePrivateCopy(study, out, path, control);
}

void writePrivateCopy(const Study& study, std::ostream& out, const std::string& path, TaskControl& control) {
    Heading heading{std::string(formatName), formatVersion, machineOf(nullptr, Device::cpu()).version};
    const PortableNames portable(study);
    Recipe recipe{currentRevision,
                  portable(study.problem->input->source),
                  study.origin->load,
                  portable(study.problem->setup),
                  {}};
    for (const auto* files : {&study.origin->inputFiles, &study.origin->setupFiles}) {
        for (SourceFile file : *files) {
            file.name = portable(file.name);
            if (file.portableContent)
                file.content = file.portableContent;
            if (std::ranges::any_of(recipe.files, [&](const Listed& other) { return other.file.name == file.name; }))
                continue;
            recipe.files.push_back({file, file.content ? "" : linkTo(file.location, path)});
            if (!file.content)
                rememberPlace(file);
        }
    }

    saved::Container container;
    Study results = study;
    transferHeading(container.root(), heading);
    transferRecipe(container.root(), recipe);
    saved::transferResults(container.root(), results, control);
    container.write(out, control);
}

OpenedStudy readStudy(const std::string& path, const ReadOptions& options, TaskControl& control) {
    saved::Container container(path, control);
    const std::string writer = checkHeading(container.root(), path);
    Recipe recipe;
    transferRecipe(container.root(), recipe);
    recipe.setup.layOutMatrix = options.layOutMatrix;

    Origin origin{.load = recipe.load, .sealed = true, .studyFile = fs::absolute(path)};
    for (Listed& listed : recipe.files) {
        if (!listed.file.content)
            listed.file.location = find(listed, path, options, control);
        origin.savedFiles.push_back(listed.file);
    }
    migration::markOutsideFiles(recipe.revision, recipe.source, recipe.setup, origin);
    OpenedStudy opened;
    try {
        migration::migrateOptions(recipe.revision, recipe.source, origin, control);
        opened.study = withSetup(studyOf(recipe.source, origin, control), recipe.setup, control);
        migration::migrateSetup(recipe.revision, container.root(), opened.study, control);
    } catch (const InputError& error) {
        throw InputError(path, std::string("its problem cannot be made again: ") + error.what());
    }
    if (!saved::transferResults(container.root(), opened.study, control)) {
        auto apart = std::make_shared<Origin>(*opened.study.origin);
        apart->studyFile.clear(); // so that saving does not put less in its place
        opened.study.origin = apart;
        opened.loss = fmt::format("This version makes another problem of the study's input than Residua {} did. The "
                                  "curves and verdicts are the saved ones; fields and components that no longer fit "
                                  "are left out. Run again to get them.",
                                  writer);
    }
    return opened;
}

} // namespace residua
