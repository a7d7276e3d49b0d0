#pragma once

#include <cstddef>
#include <span>

/// The arrays of XDMF and of MATLAB's version 7.3. A file that keeps data in others is a fault.
namespace residua::vtk {

/// Writes a record for each group and each dataset.
void listObjects(const char* path);
/// Writes a record for each of these datasets, none of which may take more than `memory` bytes.
void writeDatasets(const char* path, std::span<char* const> names, std::size_t memory);

} // namespace residua::vtk
