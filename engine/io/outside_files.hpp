#pragma once

// A file from a stranger may name any other on this machine, which a study would then pass on.

#include "engine/base/input_error.hpp"
#include "engine/io/source.hpp"

namespace residua {

/// An input names a file outside its own folder, and the user has not allowed that.
class OutsideFile : public InputError {
public:
    OutsideFile(const std::string& file, std::int64_t line, std::string path);
    /// With its symbolic links followed.
    const std::string& path() const { return path_; }

private:
    std::string path_;
};

/// Whether `path`, with its symbolic links followed, leads out of the folder that `input` lies in.
bool liesOutside(const std::string& path, const std::string& input);

/// For a file that `source` names at `where`. Throws OutsideFile unless it lies in or below the folder of the file
/// that the user gave, or the user allows it.
void checkNamedFile(const Source& source, const char* where, const std::string& path);

/// Checks such a file, and reads it so that a study lists it. The result points into `content`.
Source openNamedFile(const Source& source, const char* where, const std::string& path, SharedBytes& content);

bool isInArchive(const Source& source);
/// Whether the file is on the disk, or in the study that is being read.
bool isThere(const std::string& path);

/// The path of what the file at `namer` calls `written`, with slashes of either kind.
std::string pathBeside(const std::string& namer, std::string_view written);
/// The same for an include, whether or not it is there. Solvers look in the job's folder, however deep the include.
/// Decks that were put together for other programs have the file beside the one that includes it.
std::string findIncluded(const std::string& job, const std::string& includer, std::string_view written);

/// Checks the files that hold the pieces of a parallel or composite VTK XML file, which VTK opens by itself.
void checkVtkPieces(const Source& source);

} // namespace residua
