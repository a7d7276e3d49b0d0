#pragma once

#include "app/cli/command.hpp"
#include "app/export/exports.hpp"
#include "engine/report/figure_style.hpp"

namespace residua::cli {

/// -o, --report, --notes and the flags that say how figures are drawn.
std::vector<Flag> outputFlags(CommonOptions& options);
/// The endings and the views, for the help.
std::string describeOutputs(std::optional<Subject> subject);

/// The files that a command will write.
class Outputs {
public:
    /// Without a subject, each file's subject follows from the view, its ending and the study. Throws InputError for
    /// any failure that can be foreseen. From now on a closed pipe does not end the program.
    Outputs(const CommonOptions& options, std::optional<Subject> subject);

    ExportInfo::Needs needs() const { return needs_; }
    /// Checks the files before the work starts. Throws InputError if one is an input of the study, or needs results
    /// that the command cannot produce for it.
    void checkAgainst(const Study& study) const;
    /// Calls `print` and then, even if that fails, writes every file that it can and reports the others. A file for
    /// which the study has no content is a failure, unless a run of this command has failed already.
    ExitCode write(Study study, const std::function<void()>& print = [] {}) const;

private:
    struct File {
        std::string path, view;
    };
    /// A study's style with the command's settings.
    FigureStyle laidOver(FigureStyle saved) const;
    /// The file, and those that it brings with it.
    std::vector<std::string> pathsOf(const File& file) const;
    std::pair<const ExportInfo*, Subject> exportFor(const File& file, Subject likely) const;

    const CommonOptions& options_;
    std::optional<Subject> subject_;
    std::vector<FigureStyle> styles_;
    std::vector<File> files_;
    ExportInfo::Needs needs_;
};

} // namespace residua::cli
