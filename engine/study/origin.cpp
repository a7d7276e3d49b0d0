#include "engine/study/origin.hpp"

#include "engine/analysis/speed_report.hpp"
#include "engine/base/input_error.hpp"
#include "engine/io/file_bytes.hpp"
#include "engine/problem/make_problem.hpp"
#include "engine/study/lesson.hpp"
#include "engine/study/recorder.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"

#include <zlib-ng.h>

#include <algorithm>
#include <filesystem>

namespace residua {
namespace {

namespace fs = std::filesystem;

/// The first system of each stretch that shares an origin.
std::vector<const StudySystem*> ofEachOrigin(const Study& study) {
    std::vector<const StudySystem*> systems = systemsOf(study);
    const auto repeats = std::ranges::unique(systems, {}, &StudySystem::origin);
    systems.erase(repeats.begin(), repeats.end());
    return systems;
}

/// Whether the disk has another content than the listed one for a named file, or for one that it includes.
bool hasChanged(const std::string& name, const std::vector<SourceFile>& files, TaskControl& control) {
    return std::ranges::any_of(files, [&](const SourceFile& file) {
        std::error_code absent;
        return (file.name == name || file.includedBy == name) && fs::exists(file.name, absent) &&
               (file.isReadByEarlierRules || !isCopyOf(file, file.name, control));
    });
}

/// A recorded run cannot be made again, so it stays with its equations through a change of their mesh or their fields.
void carryRecorded(const StudySystem& from, std::vector<StudySystem>& made) {
    const Problem& before = *from.problem;
    Problem after = *made.front().problem;
    if (made.size() > 1 || after.system->matrix != before.system->matrix || after.system->rhs != before.system->rhs)
        throw InputError(before.input->source, "a recorded solve keeps its matrix and its right-hand side; write them "
                                               "out with solve --system to try others");
    if (after.setup.start.empty() && before.setup.start.empty())
        after.system->start = before.system->start;
    for (std::size_t k = 0; after.system->fieldOf == before.system->fieldOf && k < after.dofs.fields.size(); ++k)
        after.dofs.fields[k].name = before.dofs.fields.at(k).name;
    made.front().problem = std::make_shared<const Problem>(std::move(after));
    made.front().runs = recordedRuns(from);
    made.front().recorded = from.recorded;
}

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

void markAsSaved(Origin& origin, const ProblemSetup& setup, const std::string& path) {
    origin.savedFiles = origin.setupFiles;
    origin.savedFiles.insert(origin.savedFiles.end(), origin.inputFiles.begin(), origin.inputFiles.end());
    origin.savedSetup = setup;
    origin.studyFile = fs::absolute(path);
}

void editOrigin(Study& study, const std::function<void(Origin&)>& edit) {
    auto origin = std::make_shared<Origin>(study.origin ? *study.origin : Origin());
    edit(*origin);
    for (auto* others : {&study.earlier, &study.later})
        for (StudySystem& other : *others)
            if (study.origin && other.origin == study.origin)
                other.origin = origin;
    study.origin = origin;
}

std::shared_ptr<const Problem> problemOf(std::shared_ptr<const Input> input, const ProblemSetup& setup, Origin& origin,
                                         TaskControl& control) {
    origin.setupFiles.clear();
    Recorder recorder(origin, &setup);
    return makeProblem(std::move(input), setup, control);
}

Study studyOf(const std::string& source, Origin origin, TaskControl& control) {
    auto problem = std::make_shared<Problem>();
    origin.readsOutsideFiles = origin.load.allowsOutsideFiles;
    Recorder recorder(origin, nullptr);
    problem->input = loadInput(source, origin.load, control);
    origin.linksInput = !problem->input->mesh && problem->input->laterSystems.empty() &&
                        origin.inputFiles.size() == 1 && !origin.inputFiles.front().location.empty() &&
                        origin.inputFiles.front().size > origin.mostEmbeddedBytes;
    Study study{{.problem = problem, .origin = std::make_shared<const Origin>(origin)}};
    for (const auto& later : problem->input->laterSystems) {
        auto input = std::make_shared<Input>(*later);
        input->source = problem->input->source;
        input->name = problem->input->name;
        addSystem(study, {.problem = std::make_shared<const Problem>(Problem{input}), .origin = study.origin});
    }
    return study;
}

Study withSetup(const Study& study, const ProblemSetup& setup, TaskControl& control) {
    const auto& input = study.problem->input;
    if (study.problem->lacksMatrix && input->matrix)
        throw InputError(input->source, "the study lacks this matrix, so its problem cannot be changed");
    auto origin = std::make_shared<Origin>(study.origin ? *study.origin : Origin());
    std::vector<StudySystem> made;
    for (const StudySystem* system : systemsOf(study)) // a sequence has an input for each
        if ((system == &study || (study.origin && system->origin == study.origin)) &&
            (made.empty() || made.back().problem->input != system->problem->input))
            std::ranges::move(systemsFor(problemOf(system->problem->input, setup, *origin, control), origin),
                              std::back_inserter(made));
    if (study.recorded)
        carryRecorded(study, made);

    std::vector<StudySystem> systems;
    std::size_t replaced = 0, first = 0, selected = 0;
    for (const StudySystem* system : systemsOf(study)) {
        if (system != &study && (!study.origin || system->origin != study.origin)) {
            systems.push_back(*system);
            continue;
        }
        if (replaced == 0) {
            first = systems.size();
            systems.insert(systems.end(), made.begin(), made.end());
        }
        if (system == &study)
            selected = first + (replaced < made.size() ? replaced : 0);
        ++replaced;
    }
    if (replaced == 1 && made.size() == 1)
        systems[first].name = study.name;

    Study changed;
    setSystems(changed, std::move(systems), selected);
    changed.notes = study.notes;
    changed.view.settings = study.view.settings;
    changed.lesson = lessonWithResults(study);
    carryBenchmark(study, changed);
    return changed;
}

void allowOutsideFiles(Study& study) {
    editOrigin(study, [](Origin& origin) { origin.readsOutsideFiles = origin.load.allowsOutsideFiles = true; });
}

void carryBenchmark(const Study& from, Study& to) {
    if (from.speed && !from.speed->benchmark.empty())
        to.speed = std::make_shared<const SpeedReport>(
            SpeedReport{to.speed ? to.speed->race : std::vector<DeviceSpeed>(), from.speed->benchmark});
}

bool forgetChangedFiles(Study& study, const ProblemSetup& named, TaskControl& control) {
    if (!study.origin)
        return false;
    const Origin& origin = *study.origin;
    std::vector<std::string ProblemSetup::*> changed;
    for (const auto member : setupFileMembers) {
        const std::string& name = named.*member;
        if (std::error_code absent; !fs::exists(name, absent))
            continue;
        const bool isSaved = origin.savedSetup.*member == name;
        if (hasChanged(name, isSaved ? origin.savedFiles : origin.setupFiles, control) ||
            (isSaved && std::ranges::count(origin.savedFiles, name, &SourceFile::name) == 0))
            changed.push_back(member);
    }
    if (changed.empty())
        return false;
    editOrigin(study, [&](Origin& edited) {
        for (const auto member : changed)
            if (edited.savedSetup.*member == named.*member)
                (edited.savedSetup.*member).clear();
    });
    return true;
}

std::vector<std::string> filesRead(const std::string& source, const ProblemSetup& setup) {
    std::vector<std::string> paths{source};
    for (const auto member : setupFileMembers)
        paths.push_back(setup.*member);
    return paths;
}

std::vector<std::string> filesRead(const Study& study) {
    std::vector<std::string> paths;
    for (const StudySystem* system : ofEachOrigin(study)) {
        std::ranges::copy(filesRead(system->problem->input->source, system->problem->setup), std::back_inserter(paths));
        if (!system->origin)
            continue;
        const fs::path folder = fs::path(system->origin->studyFile).parent_path();
        for (const auto* files : {&system->origin->inputFiles, &system->origin->setupFiles}) {
            for (const SourceFile& file : *files) {
                if (file.location.empty())
                    paths.insert(paths.end(), {file.name, (folder / file.name).string(),
                                               (folder / fs::path(file.name).filename()).string()});
                else
                    paths.push_back(file.location);
            }
        }
    }
    return paths;
}

bool isSavedInput(const Study& study, const std::string& path) {
    return std::ranges::any_of(ofEachOrigin(study), [&](const StudySystem* system) {
        return system->origin && std::ranges::any_of(system->origin->savedFiles,
                                                     [&](const SourceFile& file) { return isCopyOf(file, path); });
    });
}

} // namespace residua
