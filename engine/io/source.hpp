#pragma once

#include "engine/io/bytes.hpp"
#include "engine/io/load.hpp"

namespace residua {

/// The rules of the formats that a study's migration may relax, to get the reading on which its results rest.
struct ReadingRules {
    bool normalisesNames = true;        ///< a vertex's name must be UTF-8, and is composed
    bool scopesSubgraphs = true;        ///< DOT: a subgraph's name holds within its parent alone
    bool tellsScalarTypes = true;       ///< PETSc: values that fit doubles may yet be something else
    bool includesFromJob = true;        ///< Abaqus: a nested include is looked for in the job's folder too
    bool readsModels = true;            ///< Abaqus: the step, the node sets and the elements' idealisation count
    bool readsSequences = true;         ///< PETSc: further matrices are further systems
    bool listsPieces = true;            ///< VTK: a study lists the files of a mesh's pieces
    std::string_view exodusReader = {}; ///< replaces the reader program's format "exodus"
    bool (*skipsElement)(std::string_view type) = nullptr; ///< Abaqus: further types to pass over
};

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
    ReadingRules rules = {};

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
