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
    object,    ///< of an HDF5 file: path, MATLAB's class, rows if it is sparse or else -1, count, extents
    array,     ///< a NumberType's kind and bytes, whether it is complex, and the numbers as a text
    failure,   ///< text
    otherFile, ///< text: the name of a file in which the mesh keeps data, and which has not been read
    done,
};

/// The cell arrays with which meshio, Gmsh, SfePy, MFEM and others number regions and boundaries.
constexpr const char* groupArrays[] = {"gmsh:physical", "CellEntityIds", "medit:ref", "mat_id",
                                       "MaterialIDs",   "MaterialID",    "material",  "attribute",
                                       "region",        "RegionId",      "ObjectId",  "BlockId"};

/// The formats of netCDF that are not HDF5.
inline bool isClassicNetcdf(std::string_view bytes) {
    return bytes.starts_with("CDF\x01") || bytes.starts_with("CDF\x02") || bytes.starts_with("CDF\x05");
}

} // namespace residua::vtk
