// Formats that are known and not read. Without this they would be taken for tables, and blamed as such.

#include "engine/io/formats.hpp"
#include "engine/io/scanner.hpp"

namespace residua {
namespace {

/// A universal file is blocks between lines of -1, each with its number, right-aligned in six columns.
bool isUniversal(std::string_view bytes) {
    const auto lines = split(bytes.substr(0, 512), '\n');
    return bytes.starts_with("    -1") && lines.size() > 2 && lines[0] == "-1" &&
           isOneOf(lines[1], "151 164 2400 2411 2420") && !toReal(lines[2]);
}

} // namespace

void refuseUnreadFormat(const Source& source) {
    const std::string name = withoutArchiveEnding(source.name);
    const std::string ending = name.substr(std::min(name.rfind('.'), name.size()));
    const std::string start = firstLine(source.bytes, "%");
    const bool isHdf5 = source.bytes.starts_with("\x89HDF\r\n");
    if (isOneOf(ending, ".med .rmed .mmed"))
        source.fail("this is a MED file, which Residua does not read; convert it with \"gmsh FILE.med -save -o "
                    "FILE.msh\"");
    if (ending == ".unv" || isUniversal(source.bytes))
        source.fail("this is an I-DEAS universal (UNV) file, which Residua does not read; convert it with \"gmsh "
                    "FILE.unv -save -o FILE.msh\"");
    if (ending == ".su2" || start.starts_with("ndime=") || start.starts_with("nzone="))
        source.fail("this is an SU2 mesh, which Residua does not read; convert it with \"meshio convert FILE.su2 "
                    "FILE.vtu\"");
    if (isHdf5)
        source.fail("this is an HDF5 file, which does not say what its arrays are; open the .xdmf file that goes with "
                    "it, or give --as exodus if it is one");
    if (source.bytes.starts_with("\xd0\xcf\x11\xe0"))
        source.fail("this is an old or an encrypted Office file, such as .xls; save it as .xlsx with no password, or "
                    "as CSV");
}

} // namespace residua
