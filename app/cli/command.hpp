#pragma once

#include "engine/base/interrupt.hpp"
#include "engine/io/load.hpp"
#include "engine/model/problem_setup.hpp"
#include "engine/report/figure_options.hpp"
#include "engine/study/study.hpp"
#include "kernels/exec/device.hpp"

#include <functional>

namespace residua::cli {

enum ExitCode : int { done = 0, notConverged = 1, badInput = 2, noResources = 3, interrupted = interruptedExitCode };

/// An option. `take` gets each value in turn ("" for a switch) and throws InputError for a wrong one.
struct Flag {
    std::string names; ///< such as "-m,--method"
    std::string value; ///< its name in the help; empty for a switch
    std::string help;
    std::function<void(const std::string&)> take;
};

/// The options that several commands share.
struct CommonOptions {
    std::string input;
    std::vector<std::string> furtherInputs;
    LoadOptions load;
    ProblemSetup setup;
    bool json = false;
    std::vector<std::string> outputs, reports;
    FigureOptions figure;
    std::vector<std::string> settings, styles, curves; ///< as they were written
    std::optional<std::string> notes;
    std::vector<std::string> located;
    std::optional<Device> device; ///< unset for auto
    std::optional<std::size_t> gpuMemory;
    /// If set, it has the first try at an input: for PETSc's ranks to read a large one themselves.
    std::function<std::optional<Study>()> openDistributed;
    /// Each flag that was written, as its Flag::names and its value, to be laid over what a saved study holds.
    std::vector<std::pair<std::string, std::string>> given;
};

/// A subcommand as data, so that one file alone compiles the option parser.
struct Command {
    std::string name;
    std::string summary;
    bool takesInput = true;
    std::vector<Flag> flags;
    std::string footer; ///< choices and examples, below the options in the help
    std::function<ExitCode()> run;
    std::string optionalInput = {};              ///< the help for a NAME that may be left out, in place of INPUT
    std::vector<std::string>* program = nullptr; ///< if set, it takes a program and its arguments in place of INPUT
    bool takesFurtherInputs = false;
};

} // namespace residua::cli
