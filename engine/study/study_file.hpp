#pragma once

// The .residua file, whose format docs/studies.md describes.

#include "engine/base/input_error.hpp"
#include "engine/study/origin.hpp"

#include <iosfwd>

namespace residua {

constexpr std::string_view studyExtension = ".residua";

/// By its ending or its first bytes.
bool isStudyFile(const std::string& path);

/// The name of a file that the study holds from outside its deck's folder without anybody's leave; empty if none.
std::string outsideFileIn(const Study& study);
/// Throws InputError if there is one. allowOutsideFiles() gives the leave.
void checkForOutsideFiles(const Study& study);

/// `path` is where the file will lie, for links to be relative to it. Throws Cancelled, or as checkForOutsideFiles().
void writeStudy(const Study& study, std::ostream& out, const std::string& path,
                TaskControl& control = TaskControl::none());
/// The same for a copy that stays with this user. It keeps outside files, and that they lack leave.
void writePrivateCopy(const Study& study, std::ostream& out, const std::string& path, TaskControl& control);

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

/// Makes the problem again and solves nothing. Throws LostInput, InputError, OutOfMemory or Cancelled.
OpenedStudy readStudy(const std::string& path, const ReadOptions& options = {},
                      TaskControl& control = TaskControl::none());

} // namespace residua
