#pragma once

// The data of a zip archive's members, without libarchive's copies and its slower checksum and inflation. Large .npz
// files take most of their time in those.

#include "engine/io/source.hpp"

#include <map>

namespace residua {

/// What the header before a member's data says.
struct ZipData {
    std::string_view packed;
    std::uint64_t size = 0;
    std::uint32_t checksum = 0;
    bool isDeflated = false;
    bool hasZlibFrame = false; ///< with a checksum of its own, as outside zip archives
};

/// By where they start: the members at the front of a zip archive that are stored or deflated, with their sizes stated.
std::map<std::int64_t, ZipData> findZipData(const Source& source);

/// Null if it is damaged. That of a stored member points into the source's bytes.
SharedBytes unzip(const Source& source, const ZipData& data);

} // namespace residua
