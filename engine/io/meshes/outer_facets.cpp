#include "engine/io/meshes/outer_facets.hpp"
#include "engine/mesh/order.hpp"

#include <algorithm>

namespace residua {

OuterFacets::OuterFacets(const Mesh& mesh, TaskControl& control)
    : all_(fem::outerFacets({mesh.dim, mesh.points, {}, fem::cornersOnly(mesh.cells), {}, {}}, control)),
      atNodes_(all_, mesh.nodes()), isMember_(mesh.nodes()) {}

void OuterFacets::pick(std::span<const Index> nodes, const Cells& candidates, Cells& facets) {
    std::vector<Index> picked;
    // A facet is met when its last node becomes a member.
    for (const Index node : nodes) {
        if (isMember_[node])
            continue;
        isMember_[node] = true;
        for (const Index facet : atNodes_[node])
            if (std::ranges::all_of(all_[facet], [&](Index corner) { return isMember_[corner]; }))
                picked.push_back(facet);
    }
    for (const Index node : nodes)
        isMember_[node] = false;

    for (Index candidate = 0; candidate < candidates.size(); ++candidate) {
        const fem::FacetKey key = fem::keyOf(candidates[candidate]);
        const Index rarest = std::ranges::min(candidates[candidate], {}, [&](Index at) { return atNodes_[at].size(); });
        for (const Index facet : atNodes_[rarest])
            if (fem::keyOf(all_[facet]) == key)
                picked.push_back(facet);
    }

    std::ranges::sort(picked);
    picked.erase(std::ranges::unique(picked).begin(), picked.end());
    for (const Index facet : picked)
        facets.add(all_.types[facet], all_[facet]);
}

} // namespace residua
