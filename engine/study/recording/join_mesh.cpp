#include "engine/study/recording/parts.hpp"

#include "engine/mesh/geometry.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace residua::recording {
namespace {

CellType typeOfCells(const RecordFile& file, const Record& shape) {
    const std::int64_t dim = file.whole(shape, 0), corners = file.whole(shape, 1);
    auto type = CellType::line;
    for (; shapeOf(type).dim != dim || shapeOf(type).corners != corners; type = CellType(static_cast<int>(type) + 1))
        file.require(type != CellType::hexahedron, "its cells have an unknown shape");
    return type;
}

/// Adds a rank's cells, and those of its points that are corners. A point that an earlier rank has is that one.
void addCells(Mesh& mesh, const Part& part, boost::unordered_flat_map<Point, Index, fem::PointHash>& known) {
    const Record* points = part.find("points");
    if (points == nullptr)
        return;
    const Index earlier = mesh.nodes();
    std::vector<Index> nodeOf(points->numbers.size() / 3, -1);
    auto type = CellType::line;
    for (const Record& record : part.records) {
        if (record.name == "cell_shape")
            type = typeOfCells(part.file, record);
        if (record.name != "cells")
            continue;
        std::vector<Index> corners;
        for (std::size_t k = 0; k < record.numbers.size(); ++k) {
            const std::int64_t own = part.file.whole(record, k, static_cast<double>(nodeOf.size()) - 1);
            if (nodeOf[own] < 0) {
                const Point point{points->numbers[3 * own], points->numbers[3 * own + 1], points->numbers[3 * own + 2]};
                const Index other = part.ranks > 1 ? known.try_emplace(point, mesh.nodes()).first->second : earlier;
                nodeOf[own] = other < earlier ? other : mesh.nodes();
                if (other >= earlier)
                    mesh.points.push_back(point);
            }
            corners.push_back(nodeOf[own]);
            if (std::ssize(corners) == shapeOf(type).corners) {
                mesh.cells.add(type, corners);
                corners.clear();
            }
        }
    }
}

/// A lattice's points are the places of its unknowns. Each rank has a box of it, x first.
void addLatticePoints(Mesh& mesh, const Part& part, const std::array<std::int64_t, 3>& size,
                      const std::vector<double>& places) {
    const Record* lattice = part.find("lattice");
    part.file.require(lattice != nullptr, "a rank lacks its share of the lattice");
    std::array<std::int64_t, 3> corner{}, own{};
    for (std::size_t k = 0; k < 3; ++k) {
        corner[k] = part.file.whole(*lattice, 3 + k, static_cast<double>(size[k]));
        own[k] = part.file.whole(*lattice, 6 + k, static_cast<double>(size[k] - corner[k]));
    }
    const std::int64_t nodes = own[0] * own[1] * own[2];
    part.file.require(nodes <= part.rows, "a rank's share of the lattice is larger than its rows");
    for (std::int64_t node = 0; node < nodes; ++node) {
        const std::int64_t x = corner[0] + node % own[0], y = corner[1] + node / own[0] % own[1],
                           z = corner[2] + node / own[0] / own[1];
        std::copy_n(&places[3 * (part.firstRow + node * (part.rows / nodes))], 3,
                    mesh.points[x + size[0] * (y + size[1] * z)].begin());
    }
}

Mesh latticeOf(const std::deque<Part>& parts, const std::vector<double>& places) {
    const Part& first = parts.front();
    std::array<std::int64_t, 3> size{};
    std::vector<std::int64_t> strides; // along the directions that have cells
    std::int64_t nodes = 1;
    for (std::size_t k = 0; k < 3; ++k) {
        size[k] =
            first.file.whole(*first.find("lattice"), k, nodes > 0 ? static_cast<double>(first.unknowns) / nodes : 0);
        if (size[k] > 1)
            strides.push_back(nodes);
        nodes *= size[k];
    }
    Mesh mesh;
    if (strides.empty() || nodes == 0)
        return mesh;
    mesh.points.resize(nodes);
    for (const Part& part : parts)
        addLatticePoints(mesh, part, size, places);
    const CellType type = std::array{CellType::line, CellType::quad, CellType::hexahedron}[strides.size() - 1];
    strides.resize(3);
    const auto [a, b, c] = std::array{strides[0], strides[1], strides[2]};
    for (std::int64_t node = 0; node < nodes; ++node) {
        const auto hasNext = [&](std::int64_t at, std::size_t k) { return size[k] == 1 || at % size[k] + 1 < size[k]; };
        if (!hasNext(node, 0) || !hasNext(node / size[0], 1) || !hasNext(node / size[0] / size[1], 2))
            continue;
        std::array<Index, 8> corners{};
        std::ranges::transform(std::array{std::int64_t{0}, a, a + b, b, c, a + c, a + b + c, b + c}, corners.begin(),
                               [&](std::int64_t offset) { return static_cast<Index>(node + offset); });
        mesh.cells.add(type, std::span(corners).first(shapeOf(type).corners));
    }
    return mesh;
}

} // namespace

std::shared_ptr<const Mesh> joinMesh(const std::deque<Part>& parts, const std::vector<double>& places) {
    Mesh mesh;
    if (parts.front().find("lattice") != nullptr && !places.empty()) {
        mesh = latticeOf(parts, places);
    } else {
        boost::unordered_flat_map<Point, Index, fem::PointHash> known;
        for (const Part& part : parts)
            addCells(mesh, part, known);
    }
    if (mesh.cells.size() == 0)
        return nullptr;
    mesh.dim = shapeOf(mesh.cells.types.front()).dim;
    parts.front().file.require(
        std::ranges::all_of(mesh.cells.types, [&](CellType type) { return shapeOf(type).dim == mesh.dim; }) &&
            std::ranges::all_of(mesh.points, [](const Point& at) { return std::isfinite(at[0] + at[1] + at[2]); }),
        "its mesh has cells of several dimensions, or a point that is not finite");
    mesh.nodeIds.resize(mesh.points.size());
    std::iota(mesh.nodeIds.begin(), mesh.nodeIds.end(), 1);
    return std::make_shared<const Mesh>(std::move(mesh));
}

} // namespace residua::recording
