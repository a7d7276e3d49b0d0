#include "engine/study/recording/driver_faults.hpp"

#include "engine/base/text.hpp"
#include "engine/study/recording/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <fstream>

namespace residua::recording {
namespace {

constexpr const char* lessMemory = "Use more ranks or nodes, or options that need less memory, such as multigrid's.";
constexpr const char* rightLauncher =
    "Use the launcher of the MPI that PETSc was built with. For srun, try --mpi=pmix or --mpi=pmi2.";

/// Of the cause that the driver itself has left: a line with its kind, and then its words.
Outcome namedFault(std::string_view fault) {
    const std::string_view kind = fault.substr(0, fault.find('\n'));
    std::string cause = gistOf(fault.substr(kind.size()));
    if (cause.ends_with('.'))
        cause.pop_back();
    if (kind == "memory")
        return {Verdict::failed, fmt::format("A rank ran out of memory: {}.", cause), lessMemory};
    if (kind == "room")
        return {Verdict::failed, fmt::format("The system does not fit in memory: {}.", cause), "Use more nodes."};
    if (kind == "launcher")
        return {Verdict::failed, fmt::format("The launcher does not belong to PETSc's MPI: {}.", cause), rightLauncher};
    if (kind == "petsc")
        return {Verdict::unsuitable, fmt::format("PETSc stopped with an error: {}.", cause), "Check the options."};
    return {Verdict::failed, fmt::format("The ranks could not go on: {}.", cause)};
}

} // namespace

std::string tailOf(const std::string& path) {
    constexpr std::streamoff most = 1 << 20;
    std::ifstream in(path, std::ios::binary | std::ios::ate);
    in.seekg(std::max<std::streamoff>(0, static_cast<std::streamoff>(in.tellg()) - most));
    return {std::istreambuf_iterator<char>(in), {}};
}

std::string withoutFolders(std::string_view text) {
    std::string shorter;
    for (std::size_t k = 0; k < text.size(); ++k) {
        const bool startsPath = text[k] == '/' && !text.substr(k).starts_with("//") &&
                                (k == 0 || std::string_view(" \t\n:='\"(").find(text[k - 1]) != std::string_view::npos);
        if (startsPath)
            k = text.rfind('/', text.find_first_of(" \t\n", k));
        else
            shorter += text[k];
    }
    return shorter;
}

std::string gistOf(std::string_view printed) {
    constexpr std::size_t enough = 400;
    std::string gist;
    for (const std::string_view line : split(printed, '\n'))
        if (gist.size() < enough && line.find_first_not_of("-=* ") != std::string_view::npos &&
            line.find("------") == std::string_view::npos)
            gist.append(gist.empty() ? "" : " ").append(line.substr(0, enough));
    std::ranges::replace_if(gist, [](char c) { return c >= 0 && c < ' '; }, ' ');
    return validUtf8(withoutFolders(gist));
}

std::optional<Outcome> faultOf(const std::string& stem, std::optional<int> exitCode, bool hasBegun, bool hasResult) {
    if (const std::string fault = tailOf(stem + std::string(recordingExtension) + "/fault"); !fault.empty())
        return namedFault(fault);
    if (hasResult)
        return std::nullopt;
    const std::string printed = tailOf(stem + ".err"), gist = gistOf(printed);
    const auto says = [&](std::string_view words) { return printed.find(words) != std::string::npos; };
    const std::string said = gist.empty() ? "" : " It said: " + gist;
    if (exitCode == 128 + SIGKILL || says("signal 9") || says("oom-kill") || says("oom_kill"))
        return Outcome{Verdict::failed, "A rank was killed, as the system does when memory runs out." + said,
                       lessMemory};
    if (says("Out of memory") || says("out of memory") || says("bad_alloc")) // hypre, and other packages
        return Outcome{Verdict::failed, "A rank ran out of memory." + said, lessMemory};
    if (!exitCode)
        return Outcome{Verdict::cancelled,
                       (hasBegun ? "The job has not ended, or was stopped." : "The job has not run.") + said,
                       "Open its folder again once it has ended."};
    const std::string code = fmt::format(" with exit code {}", *exitCode);
    if (hasBegun || says("Caught signal"))
        return Outcome{Verdict::failed, fmt::format("A rank died{}.{}", code, said),
                       "Run it again with other options."};
    if (const std::size_t at = printed.find("Unable to open options file"); at != std::string::npos) // as PETSc starts
        return namedFault("petsc\n" + printed.substr(at, printed.find('\n', at) - at));
    return Outcome{Verdict::failed, fmt::format("The ranks ended{} before PETSc had the system.{}", code, said),
                   says("slots")         ? "Use fewer ranks, or the launcher 'mpiexec --oversubscribe'."
                   : says("as root")     ? "Run it as another user, or with the launcher 'mpiexec --allow-run-as-root'."
                   : says("PETSC ERROR") ? "Check the options."
                                         : rightLauncher};
}

} // namespace residua::recording
