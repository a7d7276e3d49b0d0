#pragma once

// Where the files that an Abaqus deck names are found, and what a study calls them.

#include "engine/io/source.hpp"

namespace residua {

/// One file of a deck.
struct DeckFile {
    std::string path;
    /// From the job's folder. An absolute folder would give the user away, so its checksum stands for it.
    std::string reference;
    std::string name; ///< in a study

    bool isInStudy() const;
};

/// The file that `includer` names as `written`, whether or not it is there.
DeckFile findIncluded(const Source& job, const DeckFile& includer, std::string_view written);

/// Lets a study hold the text of `file` with references in place of those `paths` that are absolute. They point into
/// the text, in order.
void hideAbsolutePaths(const DeckFile& file, const Source& text, std::span<const std::string_view> paths);

} // namespace residua
