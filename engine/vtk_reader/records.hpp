#pragma once

#include "engine/io/meshes/vtk_records.hpp"
#include "engine/model/cells.hpp"

#include <optional>
#include <string>

class vtkDataSet; // NOLINT(readability-identifier-naming)

namespace residua::vtk {

class NetcdfFile;

/// The shape of the corners of one of VTK's types of cell, if it has a fixed number of them.
std::optional<CellType> firstOrderOf(int type);
/// A cell's point ids, valid until the next call.
std::span<long long> pointsOf(vtkDataSet& data, std::int64_t cell);

// Each of these writes records; see vtk_records.hpp. Nodes are given by their position, from 0.
[[noreturn]] void fail(const std::string& cause);
[[noreturn]] void failForOtherFile(const std::string& name);
[[noreturn]] void finish();
void startGroup(std::int64_t scope, std::int64_t number, const std::string& name);
void writeNode(std::int64_t id, std::span<const double, 3> point);
/// The corners come first.
void writeCell(CellType type, std::span<const long long> nodes);
void writePolygon(std::span<const long long> corners);
void writeMembers(std::span<const long long> nodes);
void writeObject(const std::string& path, const std::string& matlabClass, std::int64_t sparseRows,
                 std::span<const long long> extents);
/// Of numbers with 64 bits.
void writeArray(char kind, bool isComplex, std::string_view bytes);
/// One of VTK's cells, as whichever of these it is.
void writeCell(vtkDataSet& data, std::int64_t cell);

void convertExodus(const NetcdfFile& file);
/// As release 0.1.0 did; `file` lies at `path`.
void convertExodusByVtk(const NetcdfFile& file, const std::string& path);

} // namespace residua::vtk
