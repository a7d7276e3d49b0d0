#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "engine/base/input_error.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/io/formats.hpp"
#include "engine/model/machine.hpp"
#include "engine/report/output_file.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include <csignal>
#include <filesystem>

namespace residua::cli {
namespace {

std::string describeInputs() {
    std::string text =
        "INPUT is a file, a built-in problem or a saved study (.residua).\n\nFiles (--as NAME overrides the ending):\n";
    for (const FormatInfo& format : formats())
        text += fmt::format("  {:<18}{}{}\n", format.name, format.title,
                            format.extensions.empty() ? "" : fmt::format(" ({})", fmt::join(format.extensions, " ")));
    text += "\nBuilt-in problems:\n";
    for (const BuiltinInfo& builtin : builtins())
        text += fmt::format("  {:<18}{}\n", fmt::format("{}:{}", builtin.name, builtin.parameters), builtin.summary);
    return text;
}

void describe(CLI::App& app, const Command& command, CommonOptions& options, bool inputRequired) {
    if (command.program != nullptr)
        app.usage("residua " + command.name + " [OPTIONS] -- PROGRAM [ARGUMENTS...]");
    else if (!command.optionalInput.empty())
        app.add_option("NAME", options.input, command.optionalInput)->type_name("");
    else if (command.takesInput)
        app.add_option("INPUT", options.input, "A file, a built-in problem or a saved study")
            ->required(inputRequired)
            ->type_name("");
    if (command.takesFurtherInputs)
        app.add_option("MORE", options.furtherInputs, "Further inputs, on which the same methods are compared")
            ->type_name("");
    for (const Flag& flag : command.flags) {
        const auto take = [&](const std::string& text) {
            flag.take(text);
            options.given.emplace_back(flag.names, text);
        };
        if (flag.value.empty())
            app.add_flag_callback(flag.names, [take] { take(""); }, flag.help);
        else
            app.add_option_function<std::string>(flag.names, take, flag.help)
                ->type_name(flag.value)
                ->trigger_on_parse();
    }
    app.footer(command.footer);
}

std::vector<std::string> flagNames(const CLI::App& app) {
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options())
        for (const std::string& name : option->get_lnames())
            names.push_back("--" + name);
    return names;
}

/// `residua slove a.mtx` would otherwise be told that a.mtx is one input too many.
void refuseMistypedCommand(const std::string& word, const std::vector<Command>& subcommands) {
    std::error_code absent;
    if (word.starts_with('-') || word.find_first_of(":./") != std::string::npos ||
        std::filesystem::exists(word, absent) || std::ranges::count(subcommands, word, &Command::name) > 0)
        return;
    std::vector<std::string> names{"--help", "--version"};
    std::ranges::transform(subcommands, std::back_inserter(names), &Command::name);
    if (const std::string guess = didYouMean(word, names); !guess.empty())
        throw InputError(fmt::format("There is no command or file '{}'.{}", word, guess));
}

/// Throws InputError for the first flag that the chosen command does not have.
void refuseUnknownFlags(const CLI::App& app) {
    const CLI::App& chosen = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    const std::string command = &chosen == &app ? "residua" : "residua " + chosen.get_name();
    for (const std::string& word : app.remaining(true)) {
        if (!word.starts_with('-'))
            continue;
        const std::string flag = word.substr(0, word.find('='));
        std::vector<std::string> owners;
        for (const CLI::App* other : app.get_subcommands([](const CLI::App*) { return true; }))
            if (other->get_option_no_throw(flag) != nullptr)
                owners.push_back(other->get_name());
        const std::string hint = owners.empty() ? didYouMean(flag, flagNames(chosen))
                                                : fmt::format(" It belongs to {}.", fmt::join(owners, ", "));
        throw InputError(fmt::format("{} is not an option here.{} {} --help lists them.", flag, hint, command));
    }
}

std::string versionText() {
    const Machine built = machineOf({}, Device::cpu());
    return fmt::format(
        "residua {}\nBuilt by {}, {}, {} the window.\nFree software under the GNU General Public License, "
        "version 3 or later, with no warranty.",
        built.version, built.compiler, built.cuda.empty() ? "without CUDA" : "with CUDA " + built.cuda,
        RESIDUA_GUI != 0 ? "with" : "without");
}

ExitCode parseAndRun(int argc, char** argv) {
    CommonOptions options;
    Command window = windowCommand(options);
    window.footer = describeInputs() + window.footer;
    const std::vector<Command> subcommands{infoCommand(options),   solveCommand(options), sccCommand(options),
                                           exportCommand(options), watchCommand(options), lessonsCommand(options),
                                           devicesCommand(options)};

    CLI::App app(window.summary, "residua");
    app.get_formatter()->enable_footer_formatting(false);
    app.get_formatter()->column_width(34);
    app.set_version_flag("--version", versionText);
    app.require_subcommand(0, 1);
    describe(app, window, options, false);
    for (const Command& command : subcommands)
        describe(*app.add_subcommand(command.name, command.summary), command, options, true);
    if (argc > 1)
        refuseMistypedCommand(argv[1], subcommands);
    // A program's words are its own: the parser never sees them.
    const auto named = argc > 1 ? std::ranges::find(subcommands, argv[1], &Command::name) : subcommands.end();
    if (named != subcommands.end() && named->program != nullptr) {
        char** dashes = std::find(argv, argv + argc, std::string_view("--"));
        named->program->assign(std::min(dashes + 1, argv + argc), argv + argc);
        argc = static_cast<int>(dashes - argv);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() != 0 && named != subcommands.end() && named->program != nullptr &&
            named->program->empty())
            return named->run(); // which says where the program belongs
        if (error.get_exit_code() != 0)
            refuseUnknownFlags(app);
        return app.exit(error) == 0 ? done : badInput;
    }
    for (const Command& command : subcommands)
        if (app.got_subcommand(command.name))
            return command.run();
    return window.run();
}

ExitCode fail(ExitCode code, std::string_view message) {
    printMessage(message);
    return code;
}

} // namespace
} // namespace residua::cli

int main(int argc, char** argv) {
    using namespace residua;
    using namespace residua::cli;
    std::signal(SIGXFSZ, SIG_IGN); // a limit on the size of files then reads as a full disk
    try {
        return parseAndRun(argc, argv);
    } catch (const Cancelled&) {
        return fail(interrupted, "Interrupted.");
    } catch (const DeviceError& error) {
        return fail(noResources, error.what());
    } catch (const DiskFull& error) {
        return fail(noResources, error.what());
    } catch (const std::bad_alloc&) {
        return fail(noResources, "Not enough memory.");
    } catch (const std::exception& error) {
        return fail(badInput, error.what());
    }
}
