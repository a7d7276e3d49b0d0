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

/// By name, else by number, else by name in any letter case.
template <class Part>
std::vector<const Part*> findParts(const std::vector<Part>& parts, const std::string& place, const std::string& label,
                                   std::string_view kind, std::string_view advice) {
    std::array<std::vector<const Part*>, 3> matches;
    for (const Part& part : parts) {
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

Places::Places(const Mesh& mesh, TaskControl& control) : mesh_(mesh), outer_(outerFacets(mesh, control)) {}

Cells Places::facets(const std::string& place, const std::string& label) const {
    if (place.empty()) {
        if (outer_.size() == 0)
            throw InputError(label, "the mesh is closed and has no boundary. Pick a face with @X,Y,Z=VALUE");
        return outer_;
    }
    if (place.front() == '@') {
        const Formula point(place.substr(1), label);
        if (point.size() < spaceDimOf(mesh_))
            point.fail("write the point of a face as @X,Y,Z");
        return faceAt(mesh_, outer_, point({}));
    }
    Cells facets;
    for (const Boundary* boundary :
         findParts(mesh_.boundaries, place, label, "boundary", "; @X,Y,Z picks the face at a point"))
        for (Index facet = 0; facet < boundary->facets.size(); ++facet)
            facets.add(boundary->facets.types[facet], boundary->facets[facet]);
    return facets;
}

std::vector<Index> Places::cells(const std::string& region, const std::string& label) const {
    std::vector<Index> cells;
    for (const Region* part : findParts(mesh_.regions, region, label, "region", ""))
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

std::vector<Point> outwardNormals(const Mesh& mesh, const Cells& facets) {
    const CellsAtNodes cellsAt(mesh.cells, mesh.nodes());
    std::vector<Point> normals(facets.size());
    for (Index facet = 0; facet < facets.size(); ++facet) {
        const auto nodes = facets[facet];
        const Element element(mesh.points, facets, facet);
        Point normal{};
        for (const Sample& at : element.samples())
            normal = normal + at.weight * at.normal;
        for (const Index cell : cellsAt[nodes[0]])
            if (std::ranges::all_of(nodes,
                                    [&](Index node) { return std::ranges::count(mesh.cells[cell], node) > 0; })) {
                const Point outward = centreOf(mesh.points, nodes) - centreOf(mesh.points, mesh.cells[cell]);
                normal = dot(normal, outward) < 0 ? -1 * normal : normal;
                break;
            }
        normals[facet] = unit(normal);
    }
    return normals;
}

} // namespace residua::fem
