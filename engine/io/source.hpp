#pragma once

#include "engine/io/bytes.hpp"
#include "engine/io/load.hpp"

namespace residua {

/// What a reader is given: the content of one file, and the means to blame a place in it.
struct Source {
    std::string name; ///< the path, followed by the member's name if the file came out of an archive
    std::string_view bytes;
    TaskControl& control;
    std::optional<InputKind> wanted = {}; ///< settles a file that could be two things
    bool isOnDisk = false;                ///< whether `name` is a file with exactly these bytes
    bool isMapped = false;                ///< whether the bytes come back if they are read after they were shed
    mutable std::size_t shedUpTo = 0;
    std::string file = {}; ///< the path that the user gave, whatever has been unpacked from it since
    LoadOptions options = {};
    /// Whether it is read as release 0.1.0 read it, mistakes and all, because a study has results of that reading.
    bool isReadAsFirstRelease = false;

    /// A file that was unpacked or converted from this one.
    Source derived(std::string itsName, const Bytes& content) const;
    /// Whether the user lets it name files outside its folder; see outside_files.hpp.
    bool allowsOutsideFiles() const;

    /// Throws an InputError.
    [[noreturn]] void fail(const std::string& cause) const;
    /// The same with the line of `where`, which points into `bytes`.
    [[noreturn]] void fail(const char* where, const std::string& cause) const;
    /// The same with a library's message, whose "line N", if it has one, becomes the line to blame.
    [[noreturn]] void failQuoting(std::string_view message) const;
    std::int64_t lineOf(const char* where) const;

    /// Unmaps the pages before `position`. For a large file that takes long, so a reader does it as it goes.
    void shed(const char* position) const;
    /// Sheds, and reports that everything before `position` has been read. Throws Cancelled.
    void reportProgress(const char* position, std::string_view stage = "Reading") const;
};

using Reader = Input (*)(const Source&);

/// Throws OutOfMemory unless the machine has this much to spare.
void requireMemory(double bytes);

} // namespace residua
