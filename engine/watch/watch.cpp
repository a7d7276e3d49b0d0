#include "engine/watch/watch.hpp"

#include "engine/base/text.hpp"
#include "engine/base/worker.hpp"
#include "engine/report/output_file.hpp"
#include "engine/study/study_file.hpp"

#include <fmt/format.h>

#include <atomic>
#include <fstream>
#include <thread>

namespace residua {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// The script, or else the first file among the words that is no launcher.
std::string programIn(const std::vector<std::string>& command) {
    auto word = std::ranges::find_if(command, [](const std::string& each) { return each.ends_with(".py"); });
    if (word == command.end())
        word = std::ranges::find_if(command, [](const std::string& each) {
            const std::string_view name = baseName(each);
            std::error_code absent;
            return !name.starts_with("mpi") && !isOneOf(name, "srun env time") && fs::is_regular_file(each, absent) &&
                   (fs::status(each, absent).permissions() & fs::perms::owner_exec) != fs::perms::none;
        });
    return validUtf8(baseName(word != command.end() ? *word : command.front()));
}

/// STEM.ENDING, or else STEM-2.ENDING and so on.
std::string freeName(const std::string& stem, std::string_view ending) {
    std::string name = stem + std::string(ending);
    std::error_code absent;
    for (int number = 2; fs::exists(name, absent); ++number)
        name = fmt::format("{}-{}{}", stem, number, ending);
    return name;
}

WatchRequest withStudyNamed(WatchRequest request, const std::string& program) {
    if (request.study.empty())
        request.study = freeName(fs::path(program).stem(), studyExtension);
    if (!lowercase(request.study).ends_with(studyExtension))
        throw InputError(request.study,
                         "watch writes a study, whose name ends in .residua; export makes the rest of it");
    for (const auto member : setupFileMembers) // now, and not after hours
        if (std::error_code absent; !(request.setup.*member).empty() && !fs::exists(request.setup.*member, absent))
            throw InputError(request.setup.*member, "there is no such file");
    checkWritable(request.study, filesRead("", request.setup));
    return request;
}

void addRecorder(Environment& environment, const WatchRequest& request, const std::string& folder) {
    const auto prepend = [&](const std::string& name, const std::string& value) {
        std::string& list = environment[name];
        list = list.empty() ? value : value + ":" + list;
    };
    const fs::path own = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/residua";
    const fs::path library = own / "libresidua-recorder.so";
    if (!fs::exists(library))
        throw InputError(library, "the recorder is missing, so install Residua again");
    const bool hasSpace = own.string().find(' ') != std::string::npos; // at which LD_PRELOAD would be split
    if (hasSpace)
        prepend("LD_LIBRARY_PATH", own);
    prepend("LD_PRELOAD", hasSpace ? library.filename() : library);
    prepend("PYTHONPATH", own / "site");
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0"); // or a sanitised program would refuse to start
    environment["RESIDUA_RECORDING"] = fs::absolute(folder);
    environment["RESIDUA_BUDGET"] = std::to_string(request.budget);
    environment["RESIDUA_FRAMES"] = std::to_string(request.frameStride);
    environment["RESIDUA_SHELLS"] = request.appliesShells ? "1" : "0";
}

constexpr const char* nothingRecorded =
    "No solve was recorded. Watching needs a program that calls KSPSolve in a shared PETSc library. If it links PETSc "
    "statically, link it with libpetsc.so instead. If it has solvers of its own, record them with residua.record in "
    "Python, or with residua.h in C.";

} // namespace

Watch::Watch(WatchRequest request)
    : program_(programIn(request.command)), request_(withStudyNamed(std::move(request), program_)),
      folder_(freeName(fs::path(request_.study).replace_extension(), recordingExtension)),
      environment_(usersEnvironment()), recording_(folder_, program_, request_.setup) {
    addRecorder(environment_, request_, folder_);
}

void Watch::start() {
    if (std::error_code refused; !fs::create_directory(folder_, refused))
        throw InputError(folder_, "the recording's folder cannot be made: " + refused.message());
    try {
        writeStream(folder_ + "/whole", [](std::ostream& /*empty*/) {});
        result_ = std::async(std::launch::async, [this, program = Program(request_.command, environment_)]() mutable {
            return follow(program);
        });
    } catch (...) {
        fs::remove_all(folder_);
        throw;
    }
}

WatchResult Watch::follow(Program& program) {
    std::atomic<bool> isOver = false;
    Worker keeper;
    keeper.start([&](TaskControl& control) {
        for (bool isLast = false; !isLast; std::this_thread::sleep_for(isLast ? 0ms : 50ms)) {
            isLast = isOver;
            recording_.readKept(control);
            control.report("Watching", -1);
        }
    });
    WatchResult result;
    try {
        for (; !program.poll(); std::this_thread::sleep_for(15ms))
            recording_.readLogs();
        recording_.end();
        isOver = true;
        while (!keeper.waitUntilIdle(1s)) {
        }
        if (const auto failure = keeper.status().failure)
            std::rethrow_exception(failure);
        result.study = recording_.study();
        if (result.study.problem)
            replaceByStream(request_.study, [&](std::ostream& out) { writeStudy(result.study, out, request_.study); });
        else
            result.trouble =
                *program.poll() != 0
                    ? fmt::format("No solve was recorded before the program ended with exit code {}.", *program.poll())
                : fs::exists(folder_ + "/whole") ? nothingRecorded
                                                 : "No solve was recorded.";
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    } catch (const std::exception& fault) {
        result.trouble = fmt::format("No study was written. {}. The recording stays in {}.", fault.what(), folder_);
    }
    while (!program.poll()) // whatever befalls the recording, the program goes on
        std::this_thread::sleep_for(15ms);
    result.exitCode = *program.poll();
    return result;
}

} // namespace residua
