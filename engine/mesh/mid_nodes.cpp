#include "engine/mesh/mid_nodes.hpp"

#include "engine/mesh/geometry.hpp"
#include "kernels/exec/host_pages.hpp"

#include <algorithm>
#include <utility>

namespace residua::fem {
namespace {

constexpr CornerSet wholeHexahedron = 0xff;

std::span<const Index> chosenOf(std::span<const Index> corners, CornerSet chosen,
                                std::array<Index, maxCorners>& storage) {
    std::size_t count = 0;
    for (auto rest = static_cast<unsigned>(chosen); rest != 0; rest &= rest - 1)
        storage[count++] = corners[std::countr_zero(rest)];
    return std::span(storage).first(count);
}

/// A hexahedron goes by four corners that share no face.
FacetKey centreKey(std::span<const Index> corners, CornerSet chosen) {
    constexpr CornerSet apart = 0b10100101;
    if (const auto ends = static_cast<unsigned>(chosen), second = ends & (ends - 1);
        second != 0 && (second & (second - 1)) == 0) { // an edge, as most are
        const auto [low, high] = std::minmax(corners[std::countr_zero(ends)], corners[std::countr_zero(second)]);
        return {low, low != high ? high : noNode, noNode, noNode};
    }
    std::array<Index, maxCorners> storage;
    return keyOf(chosenOf(corners, chosen == wholeHexahedron ? apart : chosen, storage));
}

} // namespace

MidNodes::MidNodes(const Mesh& mesh, std::vector<Point>& points)
    : points_(points), oldNodes_(static_cast<Index>(points.size())), buckets_(4 * points.size(), noNode) {
    entries_.reserve(points.size() << mesh.dim);
    preferHugePages(entries_.data(), entries_.capacity() * sizeof(Entry));
    for (Index cell = 0; cell < mesh.cells.size(); ++cell) {
        const auto nodes = mesh.cells.nodesOf(cell);
        for (std::size_t k = mesh.cells[cell].size(); k < nodes.size(); ++k)
            if (const FacetKey key = centreKey(nodes, nodeCornersOf(mesh.cells.types[cell])[k]);
                nodes[k] != noNode && find(key) == noNode)
                add(key, nodes[k]);
    }
}

Index MidNodes::find(const FacetKey& key) const {
    if (key[1] == noNode)
        return key[0];
    for (Index entry = buckets_[bucketOf(key)]; entry != noNode; entry = entries_[entry].next)
        if (entries_[entry].key == key)
            return entries_[entry].node;
    return noNode;
}

void MidNodes::add(const FacetKey& key, Index node) {
    entries_.push_back({key, node, std::exchange(buckets_[bucketOf(key)], static_cast<Index>(entries_.size()))});
}

Index MidNodes::at(std::span<const Index> corners, CornerSet chosen) {
    const FacetKey key = centreKey(corners, chosen);
    if (const Index known = find(key); known != noNode)
        return known;
    std::array<Index, maxCorners> storage;
    add(key, static_cast<Index>(points_.size()));
    points_.push_back(centreOf(points_, chosenOf(corners, chosen, storage)));
    return entries_.back().node;
}

Index MidNodes::madeAt(std::span<const Index> corners, CornerSet chosen) const {
    const Index node = find(centreKey(corners, chosen));
    return node >= oldNodes_ ? node : noNode;
}

void numberNewNodes(Mesh& mesh, std::int64_t last) {
    auto id = static_cast<std::uint64_t>(std::max(last, std::ranges::max(mesh.nodeIds)));
    mesh.nodeIds.reserve(mesh.points.size());
    while (mesh.nodeIds.size() < mesh.points.size())
        mesh.nodeIds.push_back(static_cast<std::int64_t>(++id));
}

} // namespace residua::fem
