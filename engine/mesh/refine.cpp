#include "engine/mesh/refine.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/room.hpp"
#include "engine/base/text.hpp"
#include "engine/mesh/element.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

namespace residua::fem {
namespace {

/// The children of a cell. Each of their nodes is the centre of some of the parent's corners, given as bits.
using Split = Cells;

/// A child is written as its nodes, and a node as the digits of those corners.
Split splitOf(std::initializer_list<std::pair<CellType, std::string_view>> children) {
    Split split;
    for (const auto& [type, text] : children) {
        std::vector<Index> nodes{0};
        for (const char c : text)
            if (c == ' ')
                nodes.push_back(0);
            else
                nodes.back() |= 1 << (c - '0');
        split.add(type, nodes);
    }
    return split;
}

/// Two layers of a flat cell's children.
Split extruded(const Split& base, CellType type) {
    const int shift = shapeOf(type).corners / 2;
    const auto atLevel = [&](Index bits, int level) {
        return (level < 2 ? bits : 0) | (level > 0 ? bits << shift : 0);
    };
    Split split;
    for (int layer = 0; layer < 2; ++layer)
        for (Index child = 0; child < base.size(); ++child) {
            std::vector<Index> nodes;
            for (const int level : {layer, layer + 1})
                for (const Index bits : base[child])
                    nodes.push_back(atLevel(bits, level));
            split.add(type, nodes);
        }
    return split;
}

const Split& splitOf(CellType type) {
    using enum CellType;
    static const Split triangles =
        splitOf({{triangle, "0 01 02"}, {triangle, "01 1 12"}, {triangle, "02 12 2"}, {triangle, "01 12 02"}});
    static const Split quads =
        splitOf({{quad, "0 01 0123 03"}, {quad, "01 1 12 0123"}, {quad, "0123 12 2 23"}, {quad, "03 0123 23 3"}});
    static const std::array splits{splitOf({{line, "0 01"}, {line, "01 1"}}),
                                   triangles,
                                   quads,
                                   splitOf({{tetra, "0 01 02 03"},
                                            {tetra, "01 1 12 13"},
                                            {tetra, "02 12 2 23"},
                                            {tetra, "03 13 23 3"},
                                            {tetra, "02 13 01 12"},
                                            {tetra, "02 13 12 23"},
                                            {tetra, "02 13 23 03"},
                                            {tetra, "02 13 03 01"}}),
                                   splitOf({{pyramid, "0 01 0123 03 04"},
                                            {pyramid, "01 1 12 0123 14"},
                                            {pyramid, "0123 12 2 23 24"},
                                            {pyramid, "03 0123 23 3 34"},
                                            {pyramid, "04 14 24 34 4"},
                                            {pyramid, "04 34 24 14 0123"},
                                            {tetra, "01 0123 04 14"},
                                            {tetra, "12 0123 14 24"},
                                            {tetra, "23 0123 24 34"},
                                            {tetra, "03 0123 34 04"}}),
                                   extruded(triangles, prism),
                                   extruded(quads, hexahedron)};
    return splits[static_cast<std::size_t>(type)];
}

struct KeyHash {
    std::size_t operator()(const FacetKey& key) const noexcept {
        std::size_t hash = 0;
        for (const Index node : key)
            hash = hash * 1'000'003 + node;
        return hash;
    }
};

class Splitter {
public:
    Splitter(std::vector<Point>& points, std::size_t expected) : points_(points) { centres_.reserve(expected); }

    void split(const Cells& parents, Index parent, Cells& children) {
        std::array<Index, maxCorners> corners{}, nodes{};
        std::ranges::copy(parents[parent], corners.begin());
        if (parents.types[parent] == CellType::tetra)
            turnToShortestDiagonal(corners);
        std::array<Index, 1 << maxCorners> nodeAt;
        const Split& split = splitOf(parents.types[parent]);
        for (const Index bits : split.nodes)
            nodeAt[bits] = noNode;
        for (const Index bits : split.nodes)
            if (nodeAt[bits] == noNode)
                nodeAt[bits] = centreNode(corners, bits);
        for (Index child = 0; child < split.size(); ++child) {
            std::ranges::transform(split[child], nodes.begin(), [&](Index bits) { return nodeAt[bits]; });
            children.add(split.types[child], std::span(nodes).first(split[child].size()));
        }
    }

private:
    /// Cutting the inner octahedron along its shortest diagonal keeps the shapes from decaying.
    void turnToShortestDiagonal(std::array<Index, maxCorners>& corners) const {
        const auto diagonal = [&](const auto& c) {
            return length((points_[c[0]] - points_[c[1]]) + (points_[c[2]] - points_[c[3]]));
        };
        auto turned = corners;
        for (int turn = 0; turn < 2; ++turn) {
            turned = {turned[0], turned[2], turned[3], turned[1]};
            if (diagonal(turned) < diagonal(corners))
                corners = turned;
        }
    }

    Index centreNode(const std::array<Index, maxCorners>& corners, Index bits) {
        std::array<Index, maxCorners> storage{};
        std::size_t count = 0;
        for (int corner = 0; corner < maxCorners; ++corner)
            if ((bits >> corner & 1) != 0)
                storage[count++] = corners[corner];
        const auto around = std::span(storage).first(count);
        const auto fresh = static_cast<Index>(points_.size());
        // Neighbours share the centres of edges and faces, but not of cells.
        if (count < maxCorners) {
            const FacetKey key = keyOf(around);
            if (key[1] == noNode)
                return key[0];
            if (const auto [known, added] = centres_.try_emplace(key, fresh); !added)
                return known->second;
        }
        points_.push_back(centreOf(points_, around));
        return fresh;
    }

    std::vector<Point>& points_;
    std::pmr::monotonic_buffer_resource arena_; ///< so that the map need not allocate each entry
    std::pmr::unordered_map<FacetKey, Index, KeyHash> centres_{&arena_};
};

Mesh refineOnce(const Mesh& coarse, TaskControl& control) {
    Mesh fine;
    fine.dim = coarse.dim;
    fine.points = coarse.points;
    Splitter splitter(fine.points, coarse.points.size() << coarse.dim);
    std::vector<Index> firstChild{0};
    for (Index cell = 0; cell < coarse.cells.size(); ++cell) {
        if (cell % 16384 == 0)
            control.report("Refining", static_cast<double>(cell) / coarse.cells.size());
        splitter.split(coarse.cells, cell, fine.cells);
        firstChild.push_back(fine.cells.size());
    }
    for (const Boundary& boundary : coarse.boundaries) {
        control.report("Refining", 1);
        fine.boundaries.push_back({boundary.name, boundary.number, {}});
        for (Index facet = 0; facet < boundary.facets.size(); ++facet)
            splitter.split(boundary.facets, facet, fine.boundaries.back().facets);
    }
    for (const Region& region : coarse.regions) {
        fine.regions.push_back({region.name, region.number, {}});
        for (const Index cell : region.cells) {
            if (cell % 16384 == 0)
                control.report("Refining", 1);
            for (Index child = firstChild[cell]; child < firstChild[cell + 1]; ++child)
                fine.regions.back().cells.push_back(child);
        }
    }
    control.report("Refining", 1);
    fine.nodeIds = coarse.nodeIds;
    for (auto id = static_cast<std::uint64_t>(std::ranges::max(coarse.nodeIds));
         fine.nodeIds.size() < fine.points.size();)
        fine.nodeIds.push_back(static_cast<std::int64_t>(++id));
    return fine;
}

void requireRoomToRefine(const Mesh& mesh, int times, int components) {
    // The matrix entries that a cell of each type accounts for, deep inside a mesh.
    constexpr std::array entriesPerCell{3.0, 3.5, 9.0, 2.5, 5.0, 10.5, 27.0};
    const double growth = std::pow(2.0, static_cast<double>(mesh.dim) * times);
    double entries = 0;
    for (const CellType type : mesh.cells.types)
        entries += growth * entriesPerCell[static_cast<std::size_t>(type)] * components * components;
    const double corners = growth * static_cast<double>(mesh.cells.nodes.size());
    if (std::max(entries, corners) > std::numeric_limits<Index>::max())
        throw InputError(fmt::format("--refine {}", times),
                         fmt::format("each step multiplies the {} by {}, and the problem would pass the limit "
                                     "of 2,147,483,647 entries",
                                     counted(mesh.cells.size(), "cell"), 1 << mesh.dim));
    requireRoom(entries, 16 * entries + 24 * corners);
}

} // namespace

std::shared_ptr<const Mesh> refine(std::shared_ptr<const Mesh> mesh, int times, int components, TaskControl& control) {
    if (times > 0)
        requireRoomToRefine(*mesh, times, components);
    for (int step = 0; step < times; ++step)
        mesh = std::make_shared<const Mesh>(refineOnce(*mesh, control));
    return mesh;
}

std::vector<double> interpolate(const Mesh& refined, std::vector<double> values, int components) {
    // A new node is the centre of the old ones with which it shares cells, and it shares equally many with each.
    const auto oldNodes = static_cast<Index>(values.size() / components);
    values.resize(static_cast<std::size_t>(refined.nodes()) * components);
    std::vector<int> shares(refined.nodes());
    for (Index cell = 0; cell < refined.cells.size(); ++cell) {
        const std::int64_t old = std::ranges::min(refined.cells[cell]);
        for (const std::int64_t node : refined.cells[cell]) {
            if (old >= oldNodes || node < oldNodes)
                continue;
            ++shares[node];
            for (int k = 0; k < components; ++k)
                values[node * components + k] += values[old * components + k];
        }
    }
    for (std::size_t k = 0; k < values.size(); ++k)
        values[k] /= std::max(1, shares[k / components]);
    return values;
}

} // namespace residua::fem
