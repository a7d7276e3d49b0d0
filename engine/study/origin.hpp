#pragma once

#include "engine/io/bytes.hpp"
#include "engine/io/load.hpp"
#include "engine/study/study.hpp"

namespace residua {

/// Counts the releases that read some file otherwise than the one before them; 0.1.0 is the first.
constexpr std::int64_t currentRevision = 2;

/// A file as it was when the problem was made from it.
struct SourceFile {
    std::string name;     ///< as the user, or a file that includes it, wrote it
    std::string location; ///< its absolute path on this machine; empty if it came out of a study
    std::size_t size = 0;
    std::int64_t checksum = 0;
    SharedBytes content = {}; ///< null if it is linked
    /// Whose rules it is read by. A saved file keeps its own for as long as today's would change the study.
    std::int64_t revision = currentRevision;
    /// Whether release 0.1.0, which did not ask, took it from outside the folder of the deck that includes it.
    bool isOutside = false;
    SharedBytes portableContent = {}; ///< what is embedded in its place, if the content holds absolute paths
};

class FileBytes;

/// CRC-32, as in ZIP and gzip. Throws Cancelled.
std::int64_t checksumOf(const FileBytes& file, TaskControl& control);
/// Whether `path` is a plain file of that size and checksum.
bool isCopyOf(const SourceFile& file, const std::string& path, TaskControl& control = TaskControl::none());

/// What it takes to make a study's problem again.
struct Origin {
    LoadOptions load;
    /// A larger file is linked to the study, not embedded in it, unless it is a pipe.
    std::size_t mostEmbeddedBytes = std::size_t{64} << 20;
    std::vector<SourceFile> inputFiles, setupFiles;
    /// Those that came with a saved study. They stand in for the disk, also after a change of set-up is undone.
    std::vector<SourceFile> savedFiles;
    bool sealed = false;   ///< until the problem has been made, no other file is read
    std::string studyFile; ///< the absolute path that the study was read from, or empty
    /// Whether this user has allowed includes from outside their folder. What a saved study says of that is no leave.
    bool readsOutsideFiles = false;
};

/// A study of an input alone: its problem has no system yet. Throws what loadInput() does.
Study studyOf(const std::string& source, Origin origin, TaskControl& control = TaskControl::none());

/// The same input, notes, view settings and benchmark with a problem made anew, and no other results. Throws what
/// makeProblem() does.
Study withSetup(const Study& study, const ProblemSetup& setup, TaskControl& control = TaskControl::none());

/// Lets the files that withSetup() reads from now on include others from outside their folders.
void allowOutsideFiles(Study& study);

/// The machine's benchmark says nothing of the problem, so it outlasts a change of it.
void carryBenchmark(const Study& from, Study& to);

/// For files that the user has just named: the study lets go of its copies of those that are on the disk with another
/// content, or that it reads by earlier rules, so that withSetup() reads them. Returns whether there are any.
bool forgetChangedFiles(Study& study, const ProblemSetup& named, TaskControl& control = TaskControl::none());

/// The files that a problem will be made from, as far as the names tell.
std::vector<std::string> filesRead(const std::string& source, const ProblemSetup& setup);
/// All those that it was made from. For one that came out of a saved study, each place where it is likely to lie.
std::vector<std::string> filesRead(const Study& study);
/// Whether a file has the size and the checksum of one that came with the saved study, whatever its name.
bool isSavedInput(const Study& study, const std::string& path);

} // namespace residua
