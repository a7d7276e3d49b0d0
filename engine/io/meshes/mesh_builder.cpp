#include "engine/io/meshes/mesh_builder.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/meshes/coincident_points.hpp"
#include "engine/io/meshes/node_orders.hpp"
#include "engine/io/meshes/outer_facets.hpp"
#include "engine/io/meshes/polygon.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/order.hpp"
#include "engine/mesh/reference_cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace residua {
namespace {

constexpr Index dropped = -1;

/// For each cell, the first one with the same type and the same corners in any order.
std::vector<Index> firstListings(const Cells& cells, TaskControl& control) {
    std::vector<Index> first(cells.size());
    std::vector<Index> slots(std::bit_ceil(2 * first.size()), dropped);
    std::vector<std::uint32_t> hashes(first.size());
    for (Index cell = 0; cell < cells.size(); ++cell)
        for (const Index node : cells[cell])
            hashes[cell] += static_cast<std::uint32_t>(hash64(node));
    for (Index cell = 0; cell < cells.size(); ++cell) {
        if (cell % (1 << 18) == 0)
            control.report("Numbering the cells", static_cast<double>(cell) / cells.size());
        if (constexpr Index ahead = 16; cell < cells.size() - ahead)
            __builtin_prefetch(&slots[hashes[cell + ahead] & (slots.size() - 1)]);
        for (std::uint64_t slot = hashes[cell];; ++slot) {
            Index& occupant = slots[slot & (slots.size() - 1)];
            if (occupant == dropped)
                occupant = cell;
            if (hashes[occupant] == hashes[cell] && cells.types[occupant] == cells.types[cell] &&
                std::ranges::is_permutation(cells[occupant], cells[cell])) {
                first[cell] = occupant;
                break;
            }
        }
    }
    return first;
}

/// False, adding nothing, if one of the cell's nodes is dropped.
bool addRenumbered(Cells& to, const Cells& from, Index cell, const std::vector<Index>& newNode) {
    std::array<Index, fem::maxNodes> room;
    const std::span nodes(room.data(), from.nodesOf(cell).size());
    std::ranges::transform(from.nodesOf(cell), nodes.begin(),
                           [&](Index node) { return node == fem::noNode ? node : newNode[node]; });
    if (std::ranges::find(nodes, dropped) != nodes.end())
        return false;
    to.add(from.types[cell], nodes);
    return true;
}

/// Adds the outer facets that a group singles out by their nodes or as candidates.
void addOuterFacets(Cells& facets, OuterFacets& outside, const MeshBuilder::Group& group, const Cells& listed,
                    const std::vector<Index>& newNode) {
    std::vector<Index> nodes;
    for (const Index node : group.nodes)
        if (newNode[node] != dropped)
            nodes.push_back(newNode[node]);
    Cells candidates;
    for (const Index cell : group.outerFacets)
        addRenumbered(candidates, listed, cell, newNode);
    outside.pick(nodes, candidates, facets);
}

bool lacksMidNodes(const Cells& cells) {
    for (Index cell = 0; cell < cells.size(); ++cell)
        if (cells.nodesOf(cell).size() == cells[cell].size())
            return true;
    return std::ranges::count(cells.nodes, fem::noNode) > 0;
}

/// The least distance, other than none, between two corners of one cell; infinite if there is none.
double finestSpacing(const Cells& cells, std::span<const Point> points, TaskControl& control) {
    double finest = INFINITY;
    for (Index cell = 0; cell < cells.size(); ++cell) {
        if (cell % (1 << 18) == 0)
            control.report("Joining the cells", -1);
        const auto corners = cells[cell];
        for (std::size_t k = 1; k < corners.size(); ++k)
            for (const Index other : corners.first(k))
                if (const double distance = fem::length(fem::operator-(points[corners[k]], points[other]));
                    distance > 0)
                    finest = std::min(finest, distance);
    }
    return finest;
}

} // namespace

bool IdNumbering::add(std::int64_t id) {
    if (find(id))
        return false;
    if (consecutive_ == ids_.size() && (ids_.empty() || (id > ids_.back() && id - 1 == ids_.back())))
        ++consecutive_;
    else
        others_.emplace(id, static_cast<Index>(ids_.size()));
    ids_.push_back(id);
    return true;
}

std::optional<Index> IdNumbering::find(std::int64_t id) const {
    if (consecutive_ > 0 && id >= ids_.front() && id <= ids_[consecutive_ - 1])
        return static_cast<Index>(id - ids_.front());
    const auto found = others_.find(id);
    return found == others_.end() ? std::nullopt : std::optional(found->second);
}

Index MeshBuilder::addNode(std::int64_t id, const Point& point) {
    if (nodes() == limits::items)
        throw InputError(fmt::format("A mesh may have at most {} nodes.", limits::items));
    points_.push_back(point);
    ids_.push_back(id);
    higherOrderIn_.push_back(0);
    return nodes() - 1;
}

Index MeshBuilder::addCell(CellType type, std::span<const Index> nodes) {
    const CellShape& shape = shapeOf(type);
    if (std::ssize(cells_.nodes) + std::ssize(nodes) > limits::items)
        throw InputError(
            fmt::format("The cells of a mesh may have at most {} corners and mid nodes in all.", limits::items));
    cells_.add(type, nodes);
    continues_.push_back(false);
    for (const Index node : nodes.subspan(shape.corners)) {
        higherOrderIn_[node] = std::max(higherOrderIn_[node], static_cast<std::uint8_t>(shape.dim));
        hasFurtherNodes_ = true;
    }
    return cells_.size() - 1;
}

void MeshBuilder::addMidNodes(const std::function<void(CellType, std::vector<Index>&)>& extend, Index others) {
    unlistedNodes_ = others;
    const Cells corners = std::exchange(cells_, {});
    continues_.clear();
    std::vector<Index> nodes;
    for (Index cell = 0; cell < corners.size(); ++cell) {
        nodes.assign(corners[cell].begin(), corners[cell].end());
        extend(corners.types[cell], nodes);
        addCell(corners.types[cell], nodes);
    }
}

MeshBuilder::Group& MeshBuilder::group(int number, int scope) {
    Group& group = groups_[{scope, number}];
    group.number = number;
    return group;
}

void MeshBuilder::addPolygon(std::span<const Index> corners, Group* group) {
    const Index first = cells_.size();
    if (corners.size() <= 4)
        addCell(corners.size() == 3 ? CellType::triangle : CellType::quad, corners);
    else
        for (const auto& triangle : triangulate(corners, points_))
            addCell(CellType::triangle, triangle);
    for (Index cell = first; cell < cells_.size(); ++cell) {
        continues_[cell] = cell > first;
        if (group != nullptr)
            group->cells.push_back(cell);
    }
}

void MeshBuilder::addStrip(std::span<const Index> nodes, Group* group) {
    const Index first = cells_.size();
    for (std::size_t k = 2; k < nodes.size(); ++k) {
        const std::array corners{nodes[k - 2 + k % 2], nodes[k - 1 - k % 2], nodes[k]};
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            addPolygon(corners, group);
    }
    for (Index cell = first + 1; cell < cells_.size(); ++cell)
        continues_[cell] = true;
}

MeshBuilder::Group& MeshBuilder::namedGroup(std::string_view name, int scope) {
    auto& numbers = numbersOfNames_[scope];
    Group& named = group(numbers.emplace(name, static_cast<int>(numbers.size()) + 1).first->second, scope);
    named.name = name;
    return named;
}

bool MeshBuilder::areCellsApart(int dim) const {
    std::vector<Index> owners(nodes(), dropped);
    Index listed = 0;
    for (Index cell = 0; cell < cells_.size(); ++cell) {
        if (shapeOf(cells_.types[cell]).dim != dim)
            continue;
        listed += continues_[cell] ? 0 : 1;
        for (const Index node : cells_[cell])
            if (const Index owner = std::exchange(owners[node], listed); owner != dropped && owner != listed)
                return false;
    }
    return listed > 1;
}

Index MeshBuilder::joinCells(int dim, TaskControl& control) {
    if (!areCellsApart(dim))
        return 0;
    // Copies that were each computed from their own cell differ by rounding, often that of single precision.
    const double tolerance = 1e-4 * finestSpacing(cells_, points_, control);
    if (!std::isnormal(tolerance))
        return 0;
    const std::vector<Index>& originals = originals_ = originalsOf(points_, tolerance, control);
    const auto takeOriginals = [&](std::vector<Index>& list) {
        for (Index& node : list)
            node = originals[node];
    };
    takeOriginals(cells_.nodes);
    for (auto& [key, group] : groups_)
        takeOriginals(group.nodes);
    Index copies = 0;
    for (Index node = 0; node < nodes(); ++node)
        if (const Index original = originals[node]; original != node) {
            higherOrderIn_[original] = std::max(higherOrderIn_[original], std::exchange(higherOrderIn_[node], 0));
            ++copies;
        }
    return copies;
}

std::vector<Index> MeshBuilder::collectNodes(Mesh& mesh, const Source& source) const {
    std::vector<Index> newNode(nodes(), dropped);
    for (Index cell = 0; cell < cells_.size(); ++cell)
        if (shapeOf(cells_.types[cell]).dim == mesh.dim)
            for (const Index node : cells_.nodesOf(cell))
                if (node != fem::noNode)
                    newNode[node] = 0;
    for (Index node = 0; node < nodes(); ++node) {
        if (newNode[node] == dropped) {
            mesh.higherOrderNodes += higherOrderIn_[node] == mesh.dim ? 1 : 0;
            continue;
        }
        if (!std::ranges::all_of(points_[node], [](double x) { return std::isfinite(x); }))
            source.fail(fmt::format("node {} has a coordinate that is not a finite number", ids_[node]));
        newNode[node] = mesh.nodes();
        mesh.points.push_back(points_[node]);
        mesh.nodeIds.push_back(ids_[node]);
    }
    for (std::size_t node = 0; node < originals_.size(); ++node)
        newNode[node] = newNode[originals_[node]];
    return newNode;
}

std::vector<Index> MeshBuilder::collectCells(Mesh& mesh, const std::vector<Index>& newNode, Input& input,
                                             TaskControl& control) {
    const auto dimOf = [&](Index cell) { return shapeOf(cells_.types[cell]).dim; };
    const std::vector<Index> first = firstListings(cells_, control);
    std::vector<Index> newCell(cells_.size(), dropped);
    for (Index cell = 0; cell < cells_.size(); ++cell)
        if (dimOf(cell) == mesh.dim && first[cell] == cell) {
            newCell[cell] = mesh.cells.size();
            addRenumbered(mesh.cells, cells_, cell, newNode);
        } else {
            newCell[cell] = newCell[first[cell]];
        }

    std::optional<OuterFacets> outside;
    std::int64_t strayFacets = 0;
    for (auto& [key, group] : groups_) {
        control.report("Collecting boundaries and regions", -1);
        for (Index& cell : group.cells)
            cell = first[cell];
        std::ranges::sort(group.cells);
        group.cells.erase(std::ranges::unique(group.cells).begin(), group.cells.end());
        Region region{validUtf8(group.name), group.number, {}};
        Boundary boundary{region.name, group.number, {}};
        for (const Index cell : group.cells)
            if (dimOf(cell) == mesh.dim)
                region.cells.push_back(newCell[cell]);
            else if (dimOf(cell) == mesh.dim - 1 && !addRenumbered(boundary.facets, cells_, cell, newNode))
                ++strayFacets;
        if (!group.nodes.empty() || !group.outerFacets.empty()) {
            if (!outside)
                outside.emplace(mesh, control);
            addOuterFacets(boundary.facets, *outside, group, cells_, newNode);
        }
        if (!region.cells.empty())
            mesh.regions.push_back(std::move(region));
        if (boundary.facets.size() > 0)
            mesh.boundaries.push_back(std::move(boundary));
    }
    if (strayFacets > 0)
        input.notes.push_back(
            fmt::format("Left out: {} on no cell of the mesh.", counted(strayFacets, "boundary facet")));
    return newCell;
}

Input MeshBuilder::finish(const Source& source, const Amendment& amend) {
    const auto dimOf = [&](Index cell) { return shapeOf(cells_.types[cell]).dim; };
    Input input;
    Mesh mesh;
    for (Index cell = 0; cell < cells_.size(); ++cell)
        mesh.dim = std::max(mesh.dim, dimOf(cell));
    if (mesh.dim < 2)
        source.fail(fmt::format("the file holds {} and {}, but no surface or volume cells", counted(nodes(), "node"),
                                counted(cells_.size(), "line")));

    const Index copies = source.options.keepsCellsApart ? 0 : joinCells(mesh.dim, source.control);
    if (copies > 0)
        input.notes.push_back(fmt::format("Each cell has its own points; {} merged into others to join the cells.",
                                          copies == 1 ? "1 is" : fmt::format("{} are", copies)));

    source.control.report("Numbering the nodes", -1);
    ArrangedCells arranged;
    if (hasFurtherNodes_) {
        arranged = arrangeMidNodes(cells_, points_, mesh.dim);
        cells_ = std::move(arranged.cells);
    }
    Positions positions{collectNodes(mesh, source), {}};
    positions.cells = collectCells(mesh, positions.nodes, input, source.control);

    if (const Index unused = nodes() - copies - mesh.nodes() - mesh.higherOrderNodes; unused > 0)
        input.notes.push_back(fmt::format("Left out: {} in no cell of the mesh.", counted(unused, "node")));
    mesh.higherOrderNodes += unlistedNodes_;
    if (amend)
        amend(mesh, positions);
    if (arranged.areSecondOrder && lacksMidNodes(mesh.cells))
        fem::raiseOrder(mesh, arranged.haveCentres, std::ranges::max(ids_), source.control);
    if (arranged.wereHigher || unlistedNodes_ > 0)
        input.notes.emplace_back("Cells of third or higher order are taken as of second order, with straight edges.");
    input.mesh = std::make_shared<const Mesh>(std::move(mesh));
    return input;
}

} // namespace residua
