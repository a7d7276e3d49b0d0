#include "engine/io/vtu_writer.hpp"

#include "engine/base/escape.hpp"
#include "engine/mesh/reference_cell.hpp"

#include <fmt/format.h>
#include <zlib-ng.h>

#include <algorithm>
#include <ostream>

namespace residua {
namespace {

template <class Value>
std::string_view bytesOf(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// In blocks, each compressed by itself, after a header with their number and their sizes.
std::string dataArray(std::string_view name, std::string_view type, std::size_t components, std::string_view bytes) {
    constexpr std::size_t blockBytes = 1 << 20;
    std::vector<std::uint64_t> header{(bytes.size() + blockBytes - 1) / blockBytes, blockBytes,
                                      bytes.size() % blockBytes};
    std::string packed;
    for (std::size_t at = 0; at < bytes.size(); at += blockBytes) {
        const std::string_view block = bytes.substr(at, blockBytes);
        const std::size_t start = packed.size();
        std::size_t size = zng_compressBound(block.size());
        packed.resize(start + size);
        if (zng_compress2(reinterpret_cast<std::uint8_t*>(packed.data() + start), &size,
                          reinterpret_cast<const std::uint8_t*>(block.data()), block.size(), 2) != Z_OK)
            throw std::bad_alloc();
        packed.resize(start + size);
        header.push_back(size);
    }
    return fmt::format("<DataArray Name=\"{}\" type=\"{}\"{} format=\"binary\">\n{}{}\n</DataArray>\n", xmlText(name),
                       type, components > 1 ? fmt::format(" NumberOfComponents=\"{}\"", components) : "",
                       base64(bytesOf(header)), base64(packed));
}

/// VTK has no pyramid of 14 nodes, so the centre of its base is left out.
std::span<const Index> vtkNodesOf(const Cells& cells, Index cell) {
    const auto nodes = cells.nodesOf(cell);
    return cells.types[cell] == CellType::pyramid && nodes.size() == 14 ? nodes.first(13) : nodes;
}

std::uint8_t vtkTypeOf(CellType type, std::ptrdiff_t nodes) {
    // Of first order, serendipity and complete, in the order of CellType.
    constexpr std::uint8_t numbers[][7] = {
        {3, 5, 9, 10, 14, 13, 12}, {21, 22, 23, 24, 27, 26, 25}, {0, 0, 28, 0, 0, 32, 29}};
    return numbers[nodes == shapeOf(type).corners           ? 0
                   : nodes == fem::serendipityNodesOf(type) ? 1
                                                            : 2][static_cast<int>(type)];
}

} // namespace

VtuWriter::VtuWriter(const Mesh& mesh, std::span<const Index> vertices)
    : nodes_(mesh.nodes()), cells_(mesh.cells.size() + static_cast<Index>(vertices.size())) {
    constexpr std::uint8_t vertexType = 1;
    if (!mesh.nodeIds.empty())
        nodeIds_ = dataArray("node", "Int64", 1, bytesOf(mesh.nodeIds));
    std::vector<std::uint8_t> types(cells_, vertexType);
    std::vector<Index> connectivity, ends;
    for (Index cell = 0; cell < mesh.cells.size(); ++cell) {
        const auto nodes = vtkNodesOf(mesh.cells, cell);
        types[cell] = vtkTypeOf(mesh.cells.types[cell], std::ssize(nodes));
        connectivity.insert(connectivity.end(), nodes.begin(), nodes.end());
        ends.push_back(static_cast<Index>(connectivity.size()));
    }
    for (const Index node : vertices) {
        connectivity.push_back(node);
        ends.push_back(static_cast<Index>(connectivity.size()));
    }
    geometry_ = fmt::format(
        "<Points>\n{}</Points>\n<Cells>\n{}{}{}</Cells>\n", dataArray("Points", "Float64", 3, bytesOf(mesh.points)),
        dataArray("connectivity", "Int32", 1, bytesOf(connectivity)), dataArray("offsets", "Int32", 1, bytesOf(ends)),
        dataArray("types", "UInt8", 1, bytesOf(types)));
}

void VtuWriter::write(std::ostream& out, std::span<const PointArray> arrays) const {
    const std::size_t first = arrays.front().values.size() / nodes_;
    out << fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64"
 compressor="vtkZLibDataCompressor">
<UnstructuredGrid>
<Piece NumberOfPoints="{}" NumberOfCells="{}">
<PointData {}="{}">
)",
                       nodes_, cells_, first == 2 || first == 3 ? "Vectors" : "Scalars", xmlText(arrays.front().name));
    for (const auto& [name, values] : arrays) {
        const std::size_t components = values.size() / nodes_;
        std::vector<Point> padded;
        for (std::size_t k = 0; components == 2 && k < values.size(); k += 2)
            padded.push_back({values[k], values[k + 1], 0});
        out << (components == 2 ? dataArray(name, "Float64", 3, bytesOf(padded))
                                : dataArray(name, "Float64", components, bytesOf(values)));
    }
    out << nodeIds_ << "</PointData>\n" << geometry_ << "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
}

} // namespace residua
