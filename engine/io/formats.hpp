#pragma once

#include "engine/model/input.hpp"

namespace residua {

struct Source;

/// A kind of file that can be opened.
struct FormatInfo {
    std::string_view name;                    ///< for --as
    std::string_view title;                   ///< such as "Matrix Market"
    std::vector<std::string_view> extensions; ///< such as ".mtx", in lower case; files match in any case
    InputKind kind;
    /// Whether the content is of this format, whatever the file is called. Null if the format has no signature.
    bool (*recognises)(std::string_view bytes);
    Input (*read)(const Source& source);
};

std::span<const FormatInfo> formats();

/// A file's format by its content, or else by an ending that only one format has. Null if neither decides, as for
/// tables of text.
const FormatInfo* identifyFormat(std::string_view name, std::string_view bytes);

/// For a file that identifyFormat() does not know. Throws InputError, with a way out, if it is of a format such as MED.
void refuseUnreadFormat(const Source& source);

/// In lower case, and without an ending such as ".gz".
std::string withoutArchiveEnding(std::string_view name);

/// False in a build without the window, which refuses VTK, Exodus and HDF5 files.
bool hasVtkReaders();

/// The endings of the archives in which a file of any format may come, such as ".gz".
std::span<const std::string_view> archiveExtensions();

} // namespace residua
