#pragma once

#include "engine/study/origin.hpp"

#include <map>

namespace residua {

/// What a study's files are called in anything that may be passed on. An absolute path tells who the user is and what
/// they work on, so it becomes a path from the input's folder, or else the file's own name.
class PortableNames {
public:
    /// Changes no name.
    PortableNames() = default;
    explicit PortableNames(const StudySystem& system);

    /// Of one of the study's files. Any other name, such as a built-in problem's, stays.
    std::string operator()(const std::string& name) const;
    ProblemSetup operator()(ProblemSetup setup) const;
    /// A sentence in which the files may be named.
    std::string within(std::string text) const;

private:
    std::map<std::string, std::string> names_;
};

/// With an archive's member chosen by its own name, if it was by an absolute path.
LoadOptions withPortableMember(LoadOptions options);

/// The way back: a file that the user names by its absolute path, and that a saved study has under its portable name,
/// gets that name, so that choosing it again changes nothing. Throws Cancelled.
ProblemSetup withSavedNames(const Study& study, ProblemSetup setup, TaskControl& control);

} // namespace residua
