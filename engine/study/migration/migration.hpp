#pragma once

// Opens the studies of earlier releases as they were saved, where today's readers would make something else of their
// files. The earlier rules for tables are in this folder; the other readers heed Source::isReadAsFirstRelease.

#include "engine/io/source.hpp"
#include "engine/study/container.hpp"
#include "engine/study/origin.hpp"

namespace residua::migration {

/// Of a study that has no key "revision", as those of release 0.1.0.
constexpr std::int64_t firstRevision = 1;

struct Reading {
    Input input;
    /// With which today's reader makes the same of the file, if any are known to.
    std::optional<LoadOptions> options = {};
};

/// What an earlier revision made of a file that `read` reads today.
Reading readAsSaved(std::int64_t revision, const Source& source, Reader read);

/// Mends the options of an earlier study before its input is read.
void migrateOptions(std::int64_t revision, const std::string& source, Origin& origin, TaskControl& control);

/// Sets SourceFile::isOutside of an earlier study's saved files.
void markOutsideFiles(std::int64_t revision, const std::string& source, const ProblemSetup& setup, Origin& origin);

/// Mends the set-up of an earlier study whose problem has been made, and whose results have not yet been read.
void migrateSetup(std::int64_t revision, const saved::Node& root, Study& study, TaskControl& control);

} // namespace residua::migration
