#include "engine/io/meshes/abaqus_includes.hpp"

#include "engine/base/text.hpp"
#include "engine/io/file_bytes.hpp"

#include <fmt/format.h>
#include <zlib-ng.h>

#include <algorithm>
#include <filesystem>

namespace residua {
namespace {

std::string withSlashes(std::string_view written) {
    std::string path(written);
    std::ranges::replace(path, '\\', '/');
    return path;
}

std::string referenceTo(std::string_view absolutePath) {
    const std::string_view folder = folderOf(absolutePath);
    const auto checksum = zng_crc32_z(0, reinterpret_cast<const std::uint8_t*>(folder.data()), folder.size());
    return fmt::format("{:08x}/{}", checksum, baseName(absolutePath));
}

bool isOnDisk(const DeckFile& file) {
    std::error_code absent;
    return std::filesystem::exists(file.path, absent);
}

} // namespace

bool DeckFile::isInStudy() const {
    const FileSupply* supply = FileSupply::current();
    return supply != nullptr && (supply->holds(name) || supply->holds(path));
}

/// Abaqus looks in the job's folder, however deep the include. Decks that were put together for other programs have
/// the file beside the one that includes it, which is where release 0.1.0 looked.
DeckFile findIncluded(const Source& job, const DeckFile& includer, std::string_view written) {
    const std::string path = withSlashes(written), jobFolder(folderOf(job.name));
    const auto at = [&](const std::string& place, const std::string& reference) {
        return DeckFile{place, reference, jobFolder + reference};
    };
    if (path.starts_with('/'))
        return at(path, referenceTo(path));
    std::array places{at(jobFolder + path, path), at(std::string(folderOf(includer.path)) + path,
                                                     std::string(folderOf(includer.reference)) + path)};
    if (job.isReadAsFirstRelease)
        std::ranges::reverse(places);
    auto* found = std::ranges::find_if(places, &DeckFile::isInStudy);
    if (found == places.end())
        found = std::ranges::find_if(places, isOnDisk);
    return found != places.end() ? *found : places.front();
}

void hideAbsolutePaths(const DeckFile& file, const Source& text, std::span<const std::string_view> paths) {
    const auto isAbsolute = [](std::string_view path) { return withSlashes(path).starts_with('/'); };
    FileSupply* supply = FileSupply::current();
    if (supply == nullptr || std::ranges::none_of(paths, isAbsolute))
        return;
    Spool portable;
    // The text has been decoded, and a byte order mark overrules the study's encoding.
    if (!text.options.encoding.empty())
        portable.append("\xef\xbb\xbf");
    const char* copied = text.bytes.begin();
    for (const std::string_view path : paths)
        if (isAbsolute(path)) {
            portable.append({copied, path.begin()});
            portable.append(referenceTo(withSlashes(path)));
            copied = path.end();
        }
    portable.append({copied, text.bytes.end()});
    supply->passOnAs(file.name, std::move(portable).finish());
}

} // namespace residua
