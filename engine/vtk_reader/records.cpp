#include "engine/vtk_reader/records.hpp"

#include "engine/io/limits.hpp"

#include <vtkCellType.h>
#include <vtkDataSet.h>
#include <vtkIdList.h>
#include <vtkNew.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace residua::vtk {
namespace {

FILE* output() {
    static FILE* const stream = fdopen(recordDescriptor, "wb");
    if (stream == nullptr)
        std::_Exit(EXIT_FAILURE);
    return stream;
}

template <class Value>
void put(Value value) {
    static_assert(sizeof value == 8 || std::is_same_v<Value, Record>);
    std::fwrite(&value, sizeof value, 1, output());
}

void putText(std::string_view text) {
    put(text.size());
    std::fwrite(text.data(), 1, text.size(), output());
}

void putNodes(std::span<const vtkIdType> nodes) {
    put(nodes.size());
    for (const vtkIdType node : nodes)
        put(node);
}

[[noreturn]] void leave() {
    std::fflush(output());
    std::_Exit(EXIT_SUCCESS);
}

} // namespace

std::optional<CellType> firstOrderOf(int type) {
    switch (type) {
    case VTK_LINE:
    case VTK_QUADRATIC_EDGE:
    case VTK_CUBIC_LINE:
    case VTK_LAGRANGE_CURVE:
    case VTK_BEZIER_CURVE:
        return CellType::line;
    case VTK_TRIANGLE:
    case VTK_QUADRATIC_TRIANGLE:
    case VTK_BIQUADRATIC_TRIANGLE:
    case VTK_LAGRANGE_TRIANGLE:
    case VTK_BEZIER_TRIANGLE:
        return CellType::triangle;
    case VTK_QUAD:
    case VTK_PIXEL:
    case VTK_QUADRATIC_QUAD:
    case VTK_BIQUADRATIC_QUAD:
    case VTK_QUADRATIC_LINEAR_QUAD:
    case VTK_LAGRANGE_QUADRILATERAL:
    case VTK_BEZIER_QUADRILATERAL:
        return CellType::quad;
    case VTK_TETRA:
    case VTK_QUADRATIC_TETRA:
    case VTK_LAGRANGE_TETRAHEDRON:
    case VTK_BEZIER_TETRAHEDRON:
        return CellType::tetra;
    case VTK_PYRAMID:
    case VTK_QUADRATIC_PYRAMID:
    case VTK_TRIQUADRATIC_PYRAMID:
        return CellType::pyramid;
    case VTK_WEDGE:
    case VTK_QUADRATIC_WEDGE:
    case VTK_QUADRATIC_LINEAR_WEDGE:
    case VTK_BIQUADRATIC_QUADRATIC_WEDGE:
    case VTK_LAGRANGE_WEDGE:
    case VTK_BEZIER_WEDGE:
        return CellType::prism;
    case VTK_HEXAHEDRON:
    case VTK_VOXEL:
    case VTK_QUADRATIC_HEXAHEDRON:
    case VTK_TRIQUADRATIC_HEXAHEDRON:
    case VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON:
    case VTK_LAGRANGE_HEXAHEDRON:
    case VTK_BEZIER_HEXAHEDRON:
        return CellType::hexahedron;
    default:
        return std::nullopt;
    }
}

std::span<vtkIdType> pointsOf(vtkDataSet& data, std::int64_t cell) {
    static const vtkNew<vtkIdList> list;
    data.GetCellPoints(cell, list);
    return {list->begin(), list->end()};
}

void fail(const std::string& cause) {
    put(Record::failure);
    putText(cause);
    leave();
}

void failForOtherFile(const std::string& name) {
    put(Record::otherFile);
    putText(name);
    leave();
}

void finish() {
    put(Record::done);
    leave();
}

void startGroup(std::int64_t scope, std::int64_t number, const std::string& name) {
    put(Record::group);
    put(scope);
    put(number);
    putText(name);
}

void writeNode(std::int64_t id, std::span<const double, 3> point) {
    put(Record::node);
    put(id);
    for (const double coordinate : point)
        put(coordinate);
}

void writeCell(CellType type, std::span<const long long> nodes) {
    put(Record::cell);
    put(static_cast<std::int64_t>(type));
    putNodes(nodes);
}

void writePolygon(std::span<const long long> corners) {
    put(Record::polygon);
    putNodes(corners);
}

void writeMembers(std::span<const long long> nodes) {
    for (const long long node : nodes) {
        put(Record::member);
        put(node);
    }
}

void writeObject(const std::string& path, const std::string& matlabClass, std::int64_t sparseRows,
                 std::span<const long long> extents) {
    put(Record::object);
    putText(path);
    putText(matlabClass);
    put(sparseRows);
    putNodes(extents);
}

void writeArray(char kind, bool isComplex, std::string_view bytes) {
    put(Record::array);
    put(std::int64_t{kind});
    put(sizeof(double));
    put(std::int64_t{isComplex});
    putText(bytes);
}

void writeCell(vtkDataSet& data, std::int64_t cell) {
    const int type = data.GetCellType(cell);
    if (type == VTK_EMPTY_CELL || type == VTK_VERTEX || type == VTK_POLY_VERTEX)
        return;
    const std::span nodes = pointsOf(data, cell);
    const auto refuse = [&](const std::string& why) {
        fail("cell " + std::to_string(cell) + ", counted from 0, " + why);
    };
    const auto refuseCount = [&] {
        refuse("has a number of points, " + std::to_string(nodes.size()) + ", that does not suit its type");
    };
    if (type == VTK_POLY_LINE) {
        for (std::size_t first = 0; first + 1 < nodes.size(); ++first)
            writeCell(CellType::line, nodes.subspan(first, 2));
    } else if (type == VTK_TRIANGLE_STRIP) {
        put(Record::strip);
        putNodes(nodes);
    } else if (type == VTK_POLYGON) {
        if (nodes.size() < 3 || nodes.size() > limits::polygonCorners)
            refuseCount();
        writePolygon(nodes);
    } else if (const auto shape = firstOrderOf(type)) {
        const int corners = shapeOf(*shape).corners;
        if (std::ssize(nodes) < corners || (type <= VTK_PYRAMID && std::ssize(nodes) != corners))
            refuseCount();
        // These two list their corners row by row.
        if (type == VTK_PIXEL || type == VTK_VOXEL)
            for (std::size_t k = 2; k < nodes.size(); k += 4)
                std::swap(nodes[k], nodes[k + 1]);
        // The further points of a Bézier cell do not lie on it.
        writeCell(*shape, type >= VTK_BEZIER_CURVE ? nodes.first(corners) : nodes);
    } else {
        refuse(type == VTK_POLYHEDRON ? "is a general polyhedron, which is not supported"
                                      : "has VTK's type " + std::to_string(type) + ", which is not supported");
    }
}

} // namespace residua::vtk
