#include "engine/fem/places.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/fem/formula.hpp"
#include "engine/mesh/element.hpp"
#include "engine/mesh/faces.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/topology.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace residua::fem {
namespace {

template <class Part>
std::string listOf(const std::vector<Part>& parts) {
    constexpr std::size_t mostListed = 40;
    std::string list;
    for (const Part& part : std::span(parts).first(std::min(parts.size(), mostListed))) {
        list += (list.empty() ? "" : ", ") + placeName(part);
        if (!part.name.empty() && part.number != 0)
            list += fmt::format(" ({})", part.number);
    }
    return parts.size() > mostListed ? fmt::format("{} and {} more", list, parts.size() - mostListed) : list;
}

template <class Part>
auto indexOf(const std::vector<Part>& parts) {
    std::multimap<std::string, std::size_t> index;
    for (std::size_t k = 0; k < parts.size(); ++k) {
        index.emplace(lowercase(parts[k].name), k);
        if constexpr (requires { parts[k].number; })
            if (const std::string number = std::to_string(parts[k].number); number != parts[k].name)
                index.emplace(number, k);
    }
    return index;
}

/// By name, else by number, else by name in any letter case.
template <class Part>
std::vector<const Part*> findParts(const std::vector<Part>& parts, const std::multimap<std::string, std::size_t>& index,
                                   const std::string& place, const std::string& label, std::string_view kind,
                                   std::string_view advice) {
    std::array<std::vector<const Part*>, 3> matches;
    for (auto [entry, end] = index.equal_range(lowercase(place)); entry != end; ++entry) {
        const Part& part = parts[entry->second];
        if (placeName(part) == place)
            matches[0].push_back(&part);
        else if (part.number != 0 && std::to_string(part.number) == place)
            matches[1].push_back(&part);
        else if (lowercase(part.name) == lowercase(place))
            matches[2].push_back(&part);
    }
    for (const auto& found : matches)
        if (!found.empty())
            return found;
    throw InputError(label, fmt::format("the mesh has no {} \"{}\".{} It has {}{}", kind, place,
                                        didYouMean(place, parts, &Part::name), parts.empty() ? "none" : listOf(parts),
                                        advice));
}

} // namespace

Places::Places(const Mesh& mesh, TaskControl& control)
    : mesh_(mesh), cellsAt_(mesh.cells, mesh.nodes()), outer_(outerFacets(mesh, cellsAt_, control)),
      boundaries_(indexOf(mesh.boundaries)), regions_(indexOf(mesh.regions)), nodeSets_(indexOf(mesh.nodeSets)) {
    if (!mesh.isAxisymmetric())
        return;
    axisWidth_ = axisWidthOf(mesh);
    const Cells all = std::exchange(outer_, {});
    for (Index facet = 0; facet < all.size(); ++facet)
        if (!std::ranges::all_of(all[facet], [&](Index node) { return isOnAxis(node); }))
            outer_.add(all.types[facet], all[facet]);
}

Point Places::pointOf(const std::string& place, const std::string& label) const {
    const Formula point(place.substr(1), label);
    if (point.size() < spaceDimOf(mesh_))
        point.fail("write the point of a face as @X,Y,Z");
    return point({});
}

Cells Places::facets(const std::string& place, const std::string& label) const {
    if (place.empty()) {
        if (outer_.size() == 0)
            throw InputError(label, "the mesh is closed and has no boundary. Pick a face with @X,Y,Z=VALUE");
        return outer_;
    }
    if (place.front() == '@')
        return faceAt(mesh_, outer_, pointOf(place, label));
    Cells facets;
    for (const Boundary* boundary :
         findParts(mesh_.boundaries, boundaries_, place, label, "boundary", "; @X,Y,Z picks the face at a point"))
        for (Index facet = 0; facet < boundary->facets.size(); ++facet)
            facets.add(boundary->facets.types[facet], boundary->facets[facet]);
    return facets;
}

std::vector<Index> Places::cells(const std::string& region, const std::string& label) const {
    std::vector<Index> cells;
    for (const Region* part : findParts(mesh_.regions, regions_, region, label, "region", ""))
        cells.insert(cells.end(), part->cells.begin(), part->cells.end());
    return cells;
}

std::string Places::placeAt(const Point& point) const {
    const std::vector<FacetKey> face = sortedKeys(faceAt(mesh_, outer_, point));
    const auto isThatFace = [&](const std::string& place) { return sortedKeys(facets(place, place)) == face; };
    for (const Boundary& boundary : mesh_.boundaries)
        if (boundary.facets.size() == std::ssize(face) && isThatFace(placeName(boundary)))
            return placeName(boundary);

    const double magnitude = std::ceil(std::log10(diameterOf(mesh_)));
    const int spaceDim = spaceDimOf(mesh_);
    std::string place;
    for (int digits = 3; digits <= 17 && (place.empty() || !isThatFace(place)); ++digits) {
        const double step = std::pow(10, magnitude - digits);
        place.clear();
        for (int axis = 0; axis < spaceDim; ++axis)
            place += fmt::format("{}{:.15g}", axis == 0 ? '@' : ',', std::round(point[axis] / step) * step + 0.0);
    }
    return place;
}

const NodeSet* Places::nodeSet(const std::string& name) const {
    const auto found = nodeSets_.find(lowercase(name));
    return found != nodeSets_.end() ? &mesh_.nodeSets[found->second] : nullptr;
}

std::vector<Index> Places::heldNodes(const std::string& place, const std::string& label) const {
    const NodeSet* set = nodeSet(place);
    if (set == nullptr)
        return sides(facets(place, label)).facets.nodes;
    std::vector<Index> nodes = set->nodes;
    nodes.insert(nodes.end(), set->between.begin(), set->between.end());
    return nodes;
}

std::vector<Index> Places::loadedNodes(const std::string& place, const std::string& label) const {
    if (place.starts_with('@')) {
        const auto distance = [to = pointOf(place, label)](const Point& point) { return length(point - to); };
        return {static_cast<Index>(std::ranges::min_element(mesh_.points, {}, distance) - mesh_.points.begin())};
    }
    const NodeSet* set = nodeSet(place);
    if (set == nullptr)
        throw InputError(
            label,
            fmt::format(
                "the mesh has no node set \"{}\".{} @X,Y,Z picks the node at a point, and --flux loads a boundary",
                place, didYouMean(place, mesh_.nodeSets, &NodeSet::name)));
    if (std::ssize(set->nodes) < set->listed)
        throw InputError(label, "some of these nodes are not in the mesh, as mid nodes are not with --degree 1, and "
                                "their load would be lost");
    return set->nodes;
}

Point Places::outwardNormal(const Sides& sides, Index facet) const {
    const Element element(mesh_.points, sides.facets, facet);
    Point normal{};
    for (const Sample& at : element.samples())
        normal = normal + at.weight * at.normal;
    if (const Index cell = sides.cells[facet];
        cell != noNode &&
        dot(normal, centreOf(mesh_.points, sides.facets[facet]) - centreOf(mesh_.points, mesh_.cells[cell])) < 0)
        normal = -1 * normal;
    return unit(normal);
}

} // namespace residua::fem
