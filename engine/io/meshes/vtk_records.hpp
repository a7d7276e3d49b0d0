#pragma once

#include <cstdint>
#include <string_view>

/// What the program residua-vtk-reader writes for the engine: records of a tag and its fields. Numbers are 64 bits wide
/// in the machine's byte order, and a text is its length followed by its bytes.
namespace residua::vtk {

/// The descriptor to which the records go; libraries may write what they like to the standard ones.
constexpr int recordDescriptor = 3;

enum class Record : std::uint8_t {
    node,      ///< id, x, y, z
    group,     ///< scope, number, name: what follows belongs to this group; scope 0 is none
    cell,      ///< CellType, count, nodes
    polygon,   ///< count, nodes
    strip,     ///< count, nodes
    member,    ///< a node of a set
    failure,   ///< text
    otherFile, ///< text: the name of a file in which the mesh keeps data, and which has not been read
    done,
};

/// The formats of netCDF that are not HDF5.
inline bool isClassicNetcdf(std::string_view bytes) {
    return bytes.starts_with("CDF\x01") || bytes.starts_with("CDF\x02") || bytes.starts_with("CDF\x05");
}

} // namespace residua::vtk
