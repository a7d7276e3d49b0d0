#pragma once

#include <hdf5.h>

#include <span>

namespace residua::vtk {

/// Ends the program unless these bytes are an HDF5 file that names no other, by an external link, external storage or
/// a virtual dataset. HDF5 would read that file for netCDF, wherever it lies.
void requireSelfContained(std::span<char> image);
void requireSelfContained(hid_t file);

} // namespace residua::vtk
