#pragma once

// The .residua file, whose format docs/studies.md describes.

#include "engine/base/input_error.hpp"
#include "engine/study/origin.hpp"

#include <iosfwd>

namespace residua {

constexpr std::string_view studyExtension = ".residua";

/// By its ending or its first bytes.
bool isStudyFile(const std::string& path);

/// `path` is where the file will lie, for links to be relative to it. Throws Cancelled, or InputError for a study past
/// the format's limits.
void writeStudy(const Study& study, std::ostream& out, const std::string& path,
                TaskControl& control = TaskControl::none());

/// A file that a study links to is missing or has changed.
class LostInput : public InputError {
public:
    LostInput(const std::string& study, const std::string& cause) : InputError(study, cause), cause_(cause) {}
    const std::string& cause() const { return cause_; }

private:
    std::string cause_;
};

struct ReadOptions {
    std::vector<std::string> located; ///< files or folders where linked inputs may be now
    bool layOutMatrix = false;        ///< as in ProblemSetup
};

struct OpenedStudy {
    Study study;
    std::string loss; ///< in sentences, what could not be taken from the file; empty if it is whole
};

/// Solves nothing, and makes again only what was too large to be saved. Throws LostInput, InputError, OutOfMemory or
/// Cancelled.
OpenedStudy readStudy(const std::string& path, const ReadOptions& options = {},
                      TaskControl& control = TaskControl::none());

} // namespace residua
