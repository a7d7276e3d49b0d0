// MFEM's format for conforming meshes. A cell's attribute numbers its region or its boundary.

#include "engine/io/limits.hpp"
#include "engine/io/meshes/mesh_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"
#include "engine/mesh/reference_cell.hpp"
#include "engine/mesh/topology.hpp"

#include <bit>
#include <fmt/format.h>

namespace residua {
namespace {

/// The nodes of this order within a cell, not counting those on its sides. That of a pyramid depends on MFEM's version.
std::int64_t innerNodesOf(CellType type, std::int64_t order) {
    const std::int64_t line = order - 1, triangle = line * (order - 2) / 2;
    return std::array<std::int64_t, 7>{line, triangle,        line * line,       triangle * (order - 3) / 3,
                                       0,    triangle * line, line * line * line}[static_cast<std::size_t>(type)];
}

/// The nodes of this order that are no vertices.
std::int64_t higherOrderNodesOf(const Cells& cells, int dim, std::int64_t order) {
    std::int64_t count = 0;
    Cells sides;
    for (Index cell = 0; cell < cells.size() && order > 1; ++cell) {
        if (shapeOf(cells.types[cell]).dim != dim)
            continue;
        count += innerNodesOf(cells.types[cell], order);
        const Cells& facets = fem::facetsOf(cells.types[cell]);
        for (Index facet = 0; facet < facets.size() && dim > 1; ++facet) {
            std::array<Index, 4> corners{};
            std::ranges::transform(facets[facet], corners.begin(), [&](Index corner) { return cells[cell][corner]; });
            sides.add(facets.types[facet], std::span(corners).first(facets[facet].size()));
        }
    }
    if (sides.size() == 0)
        return count;
    std::vector<std::pair<fem::FacetKey, Index>> keyed(sides.size());
    for (Index side = 0; side < sides.size(); ++side)
        keyed[side] = {fem::keyOf(sides[side]), side};
    std::ranges::sort(keyed);
    Cells distinct;
    for (std::size_t k = 0; k < keyed.size(); ++k)
        if (k == 0 || keyed[k].first != keyed[k - 1].first)
            distinct.add(sides.types[keyed[k].second], sides[keyed[k].second]);
    return count + higherOrderNodesOf(distinct, dim - 1, order);
}

std::vector<Index> verticesAt(std::span<const Index> corners, fem::CornerSet place) {
    std::vector<Index> vertices;
    for (auto rest = static_cast<unsigned>(place); rest != 0; rest &= rest - 1)
        vertices.push_back(corners[std::countr_zero(rest)]);
    std::ranges::sort(vertices);
    return vertices;
}

/// Numbers the mid nodes of second-order cells as MFEM does: the edges as the cells meet them, then the quadrilaterals,
/// and then the hexahedra.
std::map<std::vector<Index>, Index> numberMidNodes(const Cells& cells, int dim, Index vertices) {
    const std::map<CellType, std::vector<fem::CornerSet>> ownOrders{
        {CellType::tetra, fem::cornerSetsOf("01 02 03 12 13 23")},
        {CellType::hexahedron,
         fem::cornerSetsOf("01 12 23 03 45 56 67 47 04 15 26 37 0123 0145 1256 2367 0347 4567 01234567")}};
    std::map<std::vector<Index>, Index> numbers;
    for (const int corners : {2, 4, 8})
        for (Index cell = 0; cell < cells.size(); ++cell) {
            const CellType type = cells.types[cell];
            for (const fem::CornerSet place : ownOrders.contains(type) ? ownOrders.at(type) : fem::nodeCornersOf(type))
                if (shapeOf(type).dim == dim && std::popcount(static_cast<unsigned>(place)) == corners)
                    numbers.try_emplace(verticesAt(cells[cell], place), vertices + static_cast<Index>(numbers.size()));
        }
    return numbers;
}

class MfemReader {
public:
    explicit MfemReader(const Source& source) : source_(source), in_(source) {}

    Input read() {
        in_.nextRecord();
        const char* start = in_.position();
        const std::string_view heading = trim(in_.line());
        const std::string kind = lowercase(heading);
        if (kind != "mfem mesh v1.0" && kind != "mfem mesh v1.2" && kind != "mfem mesh v1.3")
            source_.fail(start, fmt::format("of MFEM's files, conforming meshes of versions 1.0, 1.2 and 1.3 are read, "
                                            "but this is {}; write it with Mesh::PrintVTK",
                                            excerpt(heading)));
        require("dimension");
        dim_ = static_cast<int>(next().integer("the dimension", 1, 3));
        require("elements");
        readCells(dim_);
        if (accept("attribute_sets"))
            readSets(dim_);
        require("boundary");
        readCells(dim_ - 1);
        if (accept("bdr_attribute_sets"))
            readSets(dim_ - 1);
        require("vertices");
        readVertices();
        const bool isPart = accept("mfem_serial_mesh_end");
        if (!isPart && kind != "mfem mesh v1.0")
            require("mfem_mesh_end");
        else if (!isPart && in_.nextRecord("#"))
            in_.failExpecting("the end of the file", in_.word());
        Input input = mesh_.finish(source_);
        if (isPart)
            input.notes.emplace_back("This is one process's part of a mesh; ParMesh::PrintAsOne writes the whole.");
        return input;
    }

private:
    /// Line ends mean nothing in this format.
    Scanner& next() {
        in_.nextRecord("#");
        return in_;
    }
    bool accept(std::string_view keyword) {
        const bool isNext = lowercase(Scanner(next()).word()) == keyword;
        if (isNext)
            in_.word();
        return isNext;
    }
    void require(std::string_view keyword) {
        if (!accept(keyword))
            in_.failExpecting(excerpt(keyword), in_.word());
    }

    void readCells(int dim) {
        using enum CellType;
        constexpr std::array geometries{line, triangle, quad, tetra, hexahedron, prism, pyramid};
        std::vector<Index> corners;
        for (Index left = in_.checkCount(next().integer("a count"), "elements", 6); left > 0; --left) {
            const auto attribute = static_cast<int>(next().integer("an attribute", -limits::items, limits::items));
            const std::int64_t geometry = next().integer("a geometry", 0, geometries.size());
            const CellShape shape = geometry == 0 ? CellShape{"point", 0, 1} : shapeOf(geometries[geometry - 1]);
            if (shape.dim != dim)
                in_.fail(fmt::format("expected an element of dimension {}, found a {}", dim, shape.name));
            corners.resize(shape.corners);
            for (Index& corner : corners) {
                corner = static_cast<Index>(next().integer("a vertex's number", 0, limits::items));
                if (corner > highest_) {
                    highest_ = corner;
                    highestAt_ = in_.position();
                }
            }
            if (geometry > 0)
                mesh_.group(attribute, dim).cells.push_back(mesh_.addCell(geometries[geometry - 1], corners));
            lastNumber_ = std::max<std::int64_t>(lastNumber_, attribute);
        }
    }

    /// Each set of attributes is a further group, with a number that no attribute has.
    void readSets(int dim) {
        for (Index left = in_.checkCount(next().integer("a count"), "sets", 4); left > 0; --left) {
            if (!next().accept('"') || lastNumber_ == limits::items)
                in_.failExpecting("a set's name in quotes", in_.word());
            MeshBuilder::Group& set = mesh_.group(static_cast<int>(++lastNumber_), dim);
            set.name = in_.take(in_.rest().find('"'), "the end of a set's name");
            in_.accept('"');
            for (Index members = in_.checkCount(next().integer("a count"), "attributes", 2); members > 0; --members) {
                const auto attribute = static_cast<int>(next().integer("an attribute", -limits::items, limits::items));
                if (const MeshBuilder::Group& part = mesh_.group(attribute, dim); part.name.empty() && &part != &set)
                    set.cells.insert(set.cells.end(), part.cells.begin(), part.cells.end());
            }
        }
    }

    void readVertices() {
        const Index count = in_.checkCount(next().integer("a count"), "vertices", 2);
        if (highest_ >= count)
            source_.fail(highestAt_, fmt::format("an element uses vertex {}, counted from 0, but the file has {}",
                                                 highest_, count));
        if (accept("nodes")) {
            readNodes(count);
            return;
        }
        const std::int64_t axes = next().integer("the number of coordinates", 1, 3);
        for (Index vertex = 0; vertex < count; ++vertex) {
            Point point{};
            for (int axis = 0; axis < axes; ++axis)
                point[axis] = next().real("a coordinate");
            mesh_.addNode(vertex, point);
        }
    }

    /// The order of a continuous space, whose first nodes are the vertices.
    std::int64_t readOrder() {
        require("finiteelementspace");
        require("finiteelementcollection:");
        const std::string_view word = next().word();
        const std::string name = lowercase(word);
        constexpr std::int64_t highestOrder = 100;
        std::int64_t order = name == "linear" ? 1 : name == "quadratic" ? 2 : name == "cubic" ? 3 : 0;
        if (name.starts_with("h1_") || name.starts_with("h1@") || name.starts_with("h1pos_"))
            order = toInteger(name.substr(name.rfind('p') + 1)).value_or(0);
        if (order < 1 || order > highestOrder)
            in_.fail(fmt::format("nodes in the space {}, as of a periodic mesh, are not supported; write the mesh with "
                                 "Mesh::PrintVTU",
                                 excerpt(word)));
        return order;
    }

    void readNodes(Index vertices) {
        const bool areControlPoints = lowercase(in_.rest().substr(0, 200)).find("h1pos_") != std::string::npos;
        const std::int64_t order = readOrder(), expected = vertices + higherOrderNodesOf(mesh_.cells(), dim_, order);
        require("vdim:");
        const std::int64_t axes = next().integer("the number of coordinates", 1, 3);
        require("ordering:");
        const bool isAxisByAxis = next().integer("the ordering", 0, 1) == 0;
        std::vector<double> values;
        while (in_.nextRecord("#") && !in_.rest().starts_with("mfem_"))
            values.push_back(in_.real("a coordinate"));
        const std::int64_t nodes = std::ssize(values) / axes;
        const bool mayHaveMore = std::ranges::count(mesh_.cells().types, CellType::pyramid) > 0;
        if (std::ssize(values) % axes != 0 || nodes < expected || (nodes > expected && !mayHaveMore))
            in_.fail(fmt::format("the elements have {} nodes with {} coordinates each, but the file has {}", expected,
                                 axes, counted(std::ssize(values), "coordinate")));
        const bool keepsAll = order == 2 && nodes == expected && !areControlPoints;
        for (Index node = 0; node < (keepsAll ? nodes : vertices); ++node) {
            Point point{};
            for (int axis = 0; axis < axes; ++axis)
                point[axis] = values[isAxisByAxis ? axis * nodes + node : node * axes + axis];
            mesh_.addNode(node, point);
        }
        if (order > 1)
            addMidNodes(keepsAll ? numberMidNodes(mesh_.cells(), dim_, vertices)
                                 : std::map<std::vector<Index>, Index>(),
                        static_cast<Index>(nodes) - mesh_.nodes());
    }

    /// The first corner stands in for a node that has no number.
    void addMidNodes(const std::map<std::vector<Index>, Index>& numbers, Index others) {
        const auto extend = [&](CellType type, std::vector<Index>& nodes) {
            for (const fem::CornerSet place : fem::nodeCornersOf(type).subspan(nodes.size())) {
                const auto found = numbers.find(verticesAt(nodes, place));
                nodes.push_back(found != numbers.end() && found->second < mesh_.nodes() ? found->second
                                                                                        : nodes.front());
            }
        };
        mesh_.addMidNodes(extend, others);
    }

    const Source& source_;
    Scanner in_;
    int dim_ = 0;
    Index highest_ = -1; ///< of the vertices that the elements use, which come later
    const char* highestAt_ = nullptr;
    std::int64_t lastNumber_ = 0;
    MeshBuilder mesh_;
};

} // namespace

bool isMfem(std::string_view bytes) {
    const std::string start = firstLine(bytes);
    return start.starts_with("mfem ") && start.find("mesh v") != std::string::npos;
}

Input readMfem(const Source& source) {
    return MfemReader(source).read();
}

} // namespace residua
