#pragma once

#include "engine/io/meshes/vtk_records.hpp"

#include <vtkPointSet.h>

#include <span>
#include <string>

namespace residua::vtk {

/// Each of these writes records; see vtk_records.hpp.
[[noreturn]] void fail(const std::string& cause);
[[noreturn]] void finish();
void startGroup(std::int64_t scope, std::int64_t number, const std::string& name);
/// A point that `ids` does not reach has its position, counted from `firstId`, as its id.
void writePoints(vtkPointSet& data, std::span<const long long> ids, std::int64_t firstId);
void writeCell(vtkDataSet& data, std::int64_t cell);
/// Writes the cell's points as members of a set of nodes.
void writeMembers(vtkDataSet& data, std::int64_t cell);

void convertExodus(const std::string& path);

} // namespace residua::vtk
