#include "engine/study/origin.hpp"

#include "engine/analysis/speed_report.hpp"
#include "engine/base/input_error.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/study/migration/migration.hpp"

#include <zlib-ng.h>

#include <algorithm>
#include <filesystem>

namespace residua {
namespace {

namespace fs = std::filesystem;

SharedBytes copyOf(const Bytes& bytes, TaskControl& control) {
    Spool copy;
    bytes.forEachBlock(control, [&](std::string_view block) { copy.append(block); });
    return std::move(copy).finish();
}

/// Notes each file that the readers ask for, and gives them a saved one in place of the disk's.
class Recorder final : public FileSupply {
public:
    Recorder(Origin& origin, std::vector<SourceFile>& read) : origin_(origin), read_(read) {}

    SharedBytes contentOf(const std::string& name, const std::string& path, TaskControl& control) override {
        auto file = std::ranges::find(read_, name, &SourceFile::name);
        if (file == read_.end()) {
            file = read_.insert(file, record(holds(name) ? name : path, control));
            file->name = name;
        }
        if (file->content || file->location == fs::absolute(path))
            return file->content;
        return FileBytes(file->location, control).content();
    }

    bool holds(const std::string& name) const override {
        return std::ranges::count(origin_.savedFiles, name, &SourceFile::name) > 0;
    }

    bool allowsOutsideFiles() const override { return origin_.readsOutsideFiles; }

    const LoadOptions& inputOptions() const override { return origin_.load; }

    void passOnAs(const std::string& name, SharedBytes text) override {
        if (const auto file = std::ranges::find(read_, name, &SourceFile::name); file != read_.end() && file->content)
            file->portableContent = std::move(text);
    }

    Input inputOf(const std::string& /*name*/, const std::function<Input()>& read) override { return read(); }

    Input interpret(const Source& source, Reader read) override {
        const auto file = [&] { return std::ranges::find(read_, source.file, &SourceFile::name); };
        if (file()->revision >= currentRevision)
            return read(source);
        migration::Reading reading = migration::readAsSaved(file()->revision, source, read);
        if (reading.options && *reading.options != source.options) // only an input has any
            origin_.load = *reading.options;
        // The other members of an archive may still need the earlier rules.
        if (reading.options && source.name == source.file)
            file()->revision = currentRevision;
        return std::move(reading.input);
    }

private:
    SourceFile record(const std::string& path, TaskControl& control) const {
        const auto saved = std::ranges::find(origin_.savedFiles, path, &SourceFile::name);
        const bool isSaved = saved != origin_.savedFiles.end();
        if (isSaved && (saved->content || origin_.sealed))
            return *saved;
        if (origin_.sealed)
            throw InputError(path, "the study does not hold this file");
        const std::string location = isSaved ? saved->location : path;
        const FileBytes bytes(location, control);
        SourceFile file{path, fs::absolute(location), bytes.view().size(), checksumOf(bytes, control)};
        file.revision = isSaved ? saved->revision : currentRevision;
        file.isOutside = isSaved && saved->isOutside;
        if (!bytes.isOnDisk())
            file.content = bytes.content();
        else if (file.size <= origin_.mostEmbeddedBytes)
            file.content = copyOf(*bytes.content(), control);
        return file;
    }

    Origin& origin_;
    std::vector<SourceFile>& read_;
};

} // namespace

bool isCopyOf(const SourceFile& file, const std::string& path, TaskControl& control) {
    std::error_code absent;
    return fs::is_regular_file(path, absent) && fs::file_size(path, absent) == file.size &&
           checksumOf(FileBytes(path, control), control) == file.checksum;
}

std::int64_t checksumOf(const FileBytes& file, TaskControl& control) {
    std::uint32_t checksum = 0;
    file.content()->forEachBlock(control, [&](std::string_view block) {
        checksum = zng_crc32_z(checksum, reinterpret_cast<const std::uint8_t*>(block.data()), block.size());
    });
    return checksum;
}

Study studyOf(const std::string& source, Origin origin, TaskControl& control) {
    auto problem = std::make_shared<Problem>();
    LoadOptions load = origin.load;
    origin.readsOutsideFiles = load.allowsOutsideFiles = load.allowsOutsideFiles && !origin.sealed;
    Recorder recorder(origin, origin.inputFiles);
    problem->input = loadInput(source, load, control);
    return {{.problem = problem, .origin = std::make_shared<const Origin>(origin)}};
}

Study withSetup(const Study& study, const ProblemSetup& setup, TaskControl& control) {
    auto origin = std::make_shared<Origin>(*study.origin);
    origin->setupFiles.clear();
    Recorder recorder(*origin, origin->setupFiles);
    auto problem = makeProblem(study.problem->input, setup, control);
    origin->sealed = false;
    Study made{{.problem = std::move(problem), .origin = origin}};
    made.notes = study.notes;
    made.view.settings = study.view.settings;
    made.lesson = study.lesson;
    carryBenchmark(study, made);
    return made;
}

void allowOutsideFiles(Study& study) {
    auto origin = std::make_shared<Origin>(*study.origin);
    origin->readsOutsideFiles = origin->load.allowsOutsideFiles = true;
    study.origin = origin;
}

void carryBenchmark(const Study& from, Study& to) {
    if (from.speed && !from.speed->benchmark.empty())
        to.speed = std::make_shared<const SpeedReport>(
            SpeedReport{to.speed ? to.speed->race : std::vector<DeviceSpeed>(), from.speed->benchmark});
}

bool forgetChangedFiles(Study& study, const ProblemSetup& named, TaskControl& control) {
    const ProblemSetup& own = study.problem->setup;
    const auto lists = [](std::initializer_list<std::string> names, const SourceFile& file) {
        return std::ranges::count(names, file.name) > 0;
    };
    auto origin = std::make_shared<Origin>(*study.origin);
    const auto hasChanged = [&](const SourceFile& file) {
        std::error_code absent;
        // Only a mesh includes other files.
        const bool included = fs::exists(named.mesh, absent) && !lists({own.rhs, own.start, own.nodeIndex}, file);
        return (included || lists({named.rhs, named.start, named.mesh, named.nodeIndex}, file)) &&
               std::ranges::count(origin->inputFiles, file.name, &SourceFile::name) == 0 &&
               fs::exists(file.name, absent) &&
               (file.revision < currentRevision || !isCopyOf(file, file.name, control));
    };
    if (std::erase_if(origin->savedFiles, hasChanged) + std::erase_if(origin->setupFiles, hasChanged) == 0)
        return false;
    study.origin = origin;
    return true;
}

std::vector<std::string> filesRead(const std::string& source, const ProblemSetup& setup) {
    return {source, setup.rhs, setup.start, setup.mesh, setup.nodeIndex};
}

std::vector<std::string> filesRead(const Study& study) {
    std::vector<std::string> paths = filesRead(study.problem->input->source, study.problem->setup);
    if (!study.origin)
        return paths;
    const fs::path folder = fs::path(study.origin->studyFile).parent_path();
    for (const auto* files : {&study.origin->inputFiles, &study.origin->setupFiles}) {
        for (const SourceFile& file : *files) {
            if (file.location.empty())
                paths.insert(paths.end(), {file.name, (folder / file.name).string(),
                                           (folder / fs::path(file.name).filename()).string()});
            else
                paths.push_back(file.location);
        }
    }
    return paths;
}

bool isSavedInput(const Study& study, const std::string& path) {
    return study.origin &&
           std::ranges::any_of(study.origin->savedFiles, [&](const SourceFile& file) { return isCopyOf(file, path); });
}

} // namespace residua
