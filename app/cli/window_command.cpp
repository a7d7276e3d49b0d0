#include "app/cli/commands.hpp"
#include "app/cli/flags.hpp"
#include "app/cli/source.hpp"
#include "engine/study/study_file.hpp"

#if RESIDUA_GUI
#include "app/cli/solve_command.hpp"
#include "app/session/first_example.hpp"
#include "app/window/open_window.hpp"
#include "engine/lessons/lesson_file.hpp"

#include <fmt/format.h>

#include <filesystem>
#endif

namespace residua::cli {
namespace {

#if RESIDUA_GUI

ExitCode drawFirstExample(CommonOptions options) {
    const std::filesystem::path folder = std::filesystem::absolute("residua-example");
    std::filesystem::create_directories(folder);
    options.input = firstExamplePath();
    options.outputs = {folder / "first-example.png", folder / "first-example.csv"};
    const ExitCode code = solve(options, firstExampleRequests());
    fmt::print("There is no display, so the picture and the history were written to\n  {}\n  {}\n", options.outputs[0],
               options.outputs[1]);
    return code;
}

ExitCode showWindow(CommonOptions& options) {
    if (isLessonFile(options.input))
        return lessonsCommand(options).run();
    if (isStudyFile(options.input) && (options.setup != ProblemSetup{} || options.load != LoadOptions{}))
        throw InputError(options.input,
                         "a study opens as it was saved; change its problem in the window, or with solve");
    if (hasDisplay())
        return static_cast<ExitCode>(openWindow({options.input, options.load, options.setup, options.located}));
    if (options.input.empty())
        return drawFirstExample(options);
    // A mistyped command or a faulty file is the likelier fault.
    openSource(options, InputKind::matrix, {}, TaskControl::none());
    throw DeviceError(
        fmt::format("There is no display to open '{}' on. The commands info, solve, scc and export need none; "
                    "residua --help lists them.",
                    options.input));
}

#else

ExitCode showWindow(const CommonOptions& /*options*/) {
    throw InputError("This build has no window. Use a command; residua --help lists them.");
}

#endif

} // namespace

Command windowCommand(CommonOptions& options) {
    std::vector<Flag> flags = readingFlags(options);
    flags.push_back(locateFlag(options));
    append(flags, problemFlags(options.setup));
    return {"residua",
            "Shows what iterative solvers and graph algorithms do. With no subcommand it opens the window.",
            true,
            flags,
            "\nExamples:\n  residua bracket.msh\n  residua solve poisson3d:64 -m cg -m cg+amg\n  residua scc rmat:18 "
            "--json",
            [&options] { return showWindow(options); }};
}

} // namespace residua::cli
