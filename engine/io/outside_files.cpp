#include "engine/io/outside_files.hpp"

#include "engine/base/text.hpp"
#include "engine/io/file_bytes.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <filesystem>

namespace residua {

namespace fs = std::filesystem;
namespace {

bool isInStudy(const std::string& path) {
    const FileSupply* supply = FileSupply::current();
    return supply != nullptr && supply->holds(path);
}

} // namespace

OutsideFile::OutsideFile(const std::string& file, std::int64_t line, std::string path)
    : InputError(file, line,
                 fmt::format("{:?} lies outside the input's folder, and a study would pass it on; to read it all the "
                             "same, give --allow-outside-files",
                             path)),
      path_(std::move(path)) {}

bool Source::allowsOutsideFiles() const {
    const FileSupply* supply = FileSupply::current();
    return options.allowsOutsideFiles || (supply != nullptr && supply->allowsOutsideFiles());
}

bool liesOutside(const std::string& path, const std::string& input) {
    std::error_code unresolved, folderUnresolved;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), unresolved);
    const fs::path folder = fs::canonical(fs::absolute(input).parent_path(), folderUnresolved);
    const bool isBelow = std::ranges::mismatch(folder, target).in1 == folder.end();
    // What comes through /dev/stdin has no folder.
    return unresolved || folderUnresolved || !isBelow || folder == "/dev";
}

void checkNamedFile(const Source& source, const char* where, const std::string& path) {
    if (source.allowsOutsideFiles() || !liesOutside(path, source.file))
        return;
    std::error_code unresolved;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), unresolved);
    throw OutsideFile(source.name, source.lineOf(where), unresolved ? path : target.string());
}

bool isInArchive(const Source& source) {
    return source.name.starts_with(source.file + "/");
}

bool isThere(const std::string& path) {
    std::error_code absent;
    return isInStudy(path) || fs::exists(path, absent);
}

Source openNamedFile(const Source& source, const char* where, const std::string& path, SharedBytes& content) {
    if (!isInStudy(path)) {
        if (isInArchive(source))
            source.fail(where, "a file in an archive cannot include other files; unpack it first");
        checkNamedFile(source, where, path);
    }
    try {
        const FileBytes file(path, source.control);
        content = file.content();
        Source named = source.derived(validUtf8(path), *content);
        named.isOnDisk = file.isOnDisk() && named.name == path;
        return named;
    } catch (const InputError& error) {
        source.fail(where, "cannot include " + validUtf8(error.what()));
    }
}

std::string pathBeside(const std::string& namer, std::string_view written) {
    std::string path(written);
    std::ranges::replace(path, '\\', '/');
    return path.starts_with('/') ? path : std::string(folderOf(namer)) + path;
}

std::string findIncluded(const std::string& job, const std::string& includer, std::string_view written) {
    const std::string first = pathBeside(job, written), second = pathBeside(includer, written);
    std::error_code absent;
    return fs::exists(first, absent) || !fs::exists(second, absent) ? first : second;
}

void checkVtkPieces(const Source& source) {
    constexpr auto none = std::string_view::npos;
    const std::string_view text = source.bytes;
    if (text.find("Source") == none && text.find("file") == none)
        return;
    // Raw appended data end the parsing early, for VTK too.
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_doctype, pugi::encoding_utf8);
    if (!document.find_child([](pugi::xml_node node) { return node.type() == pugi::node_doctype; }).empty())
        source.fail("a VTK file has no DOCTYPE, whose entities could name other files");
    for (const pugi::xpath_node& piece : document.select_nodes("//Piece/@Source | //DataSet/@file")) {
        const char* where =
            text.data() + std::clamp<std::ptrdiff_t>(piece.parent().offset_debug(), 0, std::ssize(text));
        const std::string path =
            fs::path(source.isOnDisk ? source.name : source.file).parent_path() / piece.attribute().value();
        checkNamedFile(source, where, path);
        if (!source.isOnDisk)
            source.fail(where, "the mesh's pieces are files of their own, which an archive cannot "
                               "hold; save it as one .vtu file");
        if (SharedBytes content; source.rules.listsPieces)
            openNamedFile(source, where, path, content);
    }
}

} // namespace residua
