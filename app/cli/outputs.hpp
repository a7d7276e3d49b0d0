#pragma once

#include "app/cli/command.hpp"
#include "app/export/exports.hpp"

namespace residua::cli {

/// -o, --report, --notes and the flags that say how figures are drawn.
std::vector<Flag> outputFlags(CommonOptions& options);
/// The endings and the views, for the help.
std::string describeOutputs(std::optional<Subject> subject);

/// The files that a command will write.
class Outputs {
public:
    /// With no subject, each file's follows from the view, its ending and the study. Throws InputError for whatever
    /// can be known to fail before the work. From now on a closed pipe does not end the program.
    Outputs(const CommonOptions& options, std::optional<Subject> subject);

    ExportInfo::Needs needs() const { return needs_; }
    /// For before the work. Throws InputError if one of them is a file that the study turned out to be made from, or
    /// shows what the command cannot give this study.
    void checkAgainst(const Study& study) const;
    /// Prints, and then, whatever became of that, writes all that it can and says why it could not write the others.
    /// A file that the study has nothing for is a failure, unless a run of this command has failed already.
    ExitCode write(const Study& study, const std::function<void()>& print = [] {}) const;

private:
    struct File {
        std::string path, view;
    };
    /// The file, and those that it brings with it.
    std::vector<std::string> pathsOf(const File& file) const;
    std::pair<const ExportInfo*, Subject> exportFor(const File& file, Subject likely) const;

    const CommonOptions& options_;
    std::optional<Subject> subject_;
    std::vector<File> files_;
    ExportInfo::Needs needs_;
};

} // namespace residua::cli
