#pragma once

#include "engine/io/load.hpp"
#include "engine/study/study.hpp"

#include <functional>

namespace residua {

/// A file as it was when the problem was made from it.
struct SourceFile {
    std::string name;     ///< as the user, or a file that includes it, wrote it
    std::string location; ///< its absolute path on this machine; empty for a pipe, or if it came out of a study
    std::size_t size = 0;
    std::int64_t checksum = 0;
    std::string includedBy = {}; ///< the file that the user named, if this is another
    /// What a file of the set-up was read as, each time in turn: a mesh may be read with its cells apart, then joined.
    std::vector<std::shared_ptr<const Input>> readings = {};
    /// Whether today's readers might make something else of it than the study has.
    bool isReadByEarlierRules = false;
};

class FileBytes;

/// CRC-32, as in ZIP and gzip. Throws Cancelled.
std::int64_t checksumOf(const FileBytes& file, TaskControl& control);
/// Whether `path` is a plain file of that size and checksum.
bool isCopyOf(const SourceFile& file, const std::string& path, TaskControl& control = TaskControl::none());

/// The files of a problem, and what it takes to make it with another set-up.
struct Origin {
    LoadOptions load;
    /// A saved study links to a larger file of a matrix or a graph, and makes a larger matrix of its own again.
    std::size_t mostEmbeddedBytes = std::size_t{64} << 20;
    std::vector<SourceFile> inputFiles, setupFiles;
    bool linksInput = false; ///< to the first of the inputFiles
    /// Those that came with a saved study. Where a set-up names one as `savedSetup` does, its readings stand in for the
    /// disk, also after a change of set-up is undone.
    std::vector<SourceFile> savedFiles;
    ProblemSetup savedSetup;
    std::string studyFile; ///< the absolute path that the study was read from, or empty
    /// Whether this user has allowed includes from outside their folder. What a saved study says of that is no leave.
    bool readsOutsideFiles = false;
};

/// Notes that the origin's files and this set-up came out of the study file at `path`.
void markAsSaved(Origin& origin, const ProblemSetup& setup, const std::string& path);
/// Changes the selected system's origin, also for the systems that share it.
void editOrigin(Study& study, const std::function<void(Origin&)>& edit);

/// As makeProblem(), with the origin's saved files. It lists the files of the set-up there.
std::shared_ptr<const Problem> problemOf(std::shared_ptr<const Input> input, const ProblemSetup& setup, Origin& origin,
                                         TaskControl& control);

/// A study of an input alone: its problem has no system yet. Throws what loadInput() does.
Study studyOf(const std::string& source, Origin origin, TaskControl& control = TaskControl::none());

/// The same input, notes, view settings and benchmark with a problem made anew, and none of its results. It has a
/// system for each right-hand side, in place of those that share the selected one's origin; others stay as they are.
/// Throws what makeProblem() does.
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
/// All those that a study's systems were made from. For one that came out of a saved study, each place where it is
/// likely to lie.
std::vector<std::string> filesRead(const Study& study);
/// Whether a file has the size and the checksum of one that came with the saved study, whatever its name.
bool isSavedInput(const Study& study, const std::string& path);

} // namespace residua
