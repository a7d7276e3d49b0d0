#include "engine/io/outside_files.hpp"

#include "engine/base/text.hpp"
#include "engine/io/file_bytes.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <filesystem>

namespace residua {

namespace fs = std::filesystem;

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
        checkNamedFile(source, where, fs::path(source.file).parent_path() / piece.attribute().value());
        if (!source.isOnDisk)
            source.fail(where, "the mesh's pieces are files of their own, which an archive cannot "
                               "hold; save it as one .vtu file");
    }
}

} // namespace residua
