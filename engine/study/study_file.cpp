#include "engine/study/study_file.hpp"

#include "engine/base/text.hpp"
#include "engine/model/machine.hpp"
#include "engine/study/contents/systems.hpp"
#include "engine/study/migration/migration.hpp"
#include "engine/study/recording/batch_results.hpp"
#include "engine/study/recording/recording.hpp"
#include "engine/study/systems.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace residua {
namespace {

namespace fs = std::filesystem;
using saved::Node;

/// Raised only by a change that an earlier version must not read past. Keys that it may ignore are simply added.
constexpr std::int64_t formatVersion = 2;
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

Heading readHeading(const Node& root, const std::string& path) {
    Heading heading;
    transferHeading(root, heading);
    if (heading.format != formatName)
        throw InputError(path, "this is not a Residua study");
    if (heading.version > formatVersion)
        throw InputError(path, fmt::format("this study was saved by a newer Residua ({}) in format version {}, and "
                                           "this one reads up to version {}; update Residua to open it",
                                           validUtf8(heading.writer), heading.version, formatVersion));
    root["version"].require(heading.version >= 1, "is not a version");
    return heading;
}

/// Returns what OpenedStudy::loss says.
std::string transferStudy(const Node& root, Study& study, const std::string& path, const ReadOptions& options,
                          TaskControl& control) {
    std::size_t selected = selectedSystem(study);
    std::vector<StudySystem> systems = takeSystems(study);
    saved::SystemTransfer transfer(root, path, options, control);
    list(root, "systems", systems,
         [&](const Node& node, StudySystem& system) { transfer.transferSystem(node, system); });
    field(root, "selected_system", selected);
    root["systems"].require(selected < systems.size(), "lacks the selected system");
    setSystems(study, std::move(systems), selected);
    saved::transferSpeed(root, study);
    saved::transferPresentation(root, study, &transfer);
    return transfer.loss();
}

} // namespace

bool isStudyFile(const std::string& path) {
    if (lowercase(path).ends_with(studyExtension) || isRecording(path) || isBatchFolder(path))
        return true;
    std::string start(64, '\0');
    if (std::error_code absent; fs::is_regular_file(path, absent))
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return saved::Container::recognises(start);
}

void writeStudy(const Study& study, std::ostream& out, const std::string& path, TaskControl& control) {
    Heading heading{std::string(formatName), formatVersion, machineOf(nullptr, Device::cpu()).version};
    saved::Container container;
    Study copy = study;
    transferHeading(container.root(), heading);
    transferStudy(container.root(), copy, path, {}, control);
    container.checkSize();
    container.write(out, control);
}

OpenedStudy readStudy(const std::string& path, const ReadOptions& options, TaskControl& control) {
    if (isRecording(path))
        return {readRecording(path, {.layOutMatrix = options.layOutMatrix}, control)};
    if (isBatchFolder(path))
        return readStudy(fs::path(path) / batchStudyName, options, control);
    saved::Container container(path, control);
    OpenedStudy opened;
    if (readHeading(container.root(), path).version == 1)
        opened = migration::readFirstVersion(container, path, options, control);
    else
        opened.loss = transferStudy(container.root(), opened.study, path, options, control);
    if (isBatchStudy(path))
        takeBatchResults(opened.study, path, control);
    if (!opened.loss.empty()) // so that saving does not put less in its place
        editOrigin(opened.study, [](Origin& origin) { origin.studyFile.clear(); });
    return opened;
}

} // namespace residua
