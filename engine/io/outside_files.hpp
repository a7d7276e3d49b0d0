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

/// Checks the files that hold the pieces of a parallel or composite VTK XML file, which VTK opens by itself.
void checkVtkPieces(const Source& source);

} // namespace residua
