#include "engine/io/meshes/abaqus_places.hpp"

#include "engine/io/meshes/abaqus_elements.hpp"
#include "engine/mesh/order.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace residua {
namespace {

/// Null if the field names no set.
const AbaqusCatalogue::Set* setNamed(const AbaqusCatalogue& catalogue, const std::string& prefix,
                                     std::string_view field) {
    const auto found = catalogue.sets.find(keyOfName(prefix, field));
    return found != catalogue.sets.end() ? &found->second : nullptr;
}

} // namespace

AbaqusPlaces::AbaqusPlaces(const AbaqusContents& deck, Mesh& mesh) : deck_(deck), mesh_(mesh) {
    for (std::size_t k = 0; k < mesh.boundaries.size(); ++k) {
        boundaries_[lowercase(mesh.boundaries[k].name)] = k;
        lastNumber_ = std::max(lastNumber_, mesh.boundaries[k].number);
    }
    for (const Region& region : mesh.regions)
        lastNumber_ = std::max(lastNumber_, region.number);
    for (std::size_t k = 0; k < mesh.nodeSets.size(); ++k)
        nodeSets_[lowercase(mesh.nodeSets[k].name)] = k;
}

std::vector<Index> AbaqusPlaces::cells(const std::string& prefix, std::string_view field,
                                       const std::function<void(const std::string&)>& fail) {
    std::vector<Index> cells(field.empty() ? mesh_.cells.size() : 0);
    std::iota(cells.begin(), cells.end(), 0);
    if (field.empty())
        return cells;
    if (!deck_.elements.resolve(prefix, field, cells))
        fail(fmt::format("the element or set {} is not defined", excerpt(field)));
    if (const auto* set = setNamed(deck_.elements, prefix, field); set != nullptr && set->lacksMembers)
        fail(fmt::format("the set {} lists elements that are not defined above it", excerpt(field)));
    for (Index& cell : cells)
        if (cell = deck_.positions.cells[cell]; cell < 0)
            fail(fmt::format("{} has elements of a lower dimension than the mesh, which are not supported",
                             excerpt(field)));
    return cells;
}

std::string AbaqusPlaces::addNodeSet(NodeSet set) {
    while (deck_.surfaces.contains(lowercase(set.name)) || nodeSets_.contains(lowercase(set.name)))
        set.name += " nodes";
    nodeSets_[lowercase(set.name)] = mesh_.nodeSets.size();
    return mesh_.nodeSets.emplace_back(std::move(set)).name;
}

std::string AbaqusPlaces::nodes(const std::string& prefix, const AbaqusLine& line, bool isLoaded) {
    const std::string_view field = line.field(0);
    std::vector<Index> members;
    if (!deck_.nodes.resolve(prefix, field, members))
        line.fail(fmt::format("the node or set {} is not defined", excerpt(field)));
    const AbaqusCatalogue::Set* named = setNamed(deck_.nodes, prefix, field);
    if (named != nullptr && named->lacksMembers)
        line.fail(fmt::format("the set {} lists nodes that are not defined above it", excerpt(field)));
    NodeSet set = deck_.nodeSetOf(named != nullptr ? named->name : "node " + prefix + std::string(field), members);
    if (isLoaded && std::ssize(set.nodes) < set.listed)
        line.fail(fmt::format("a load acts on {}, which has a node that is in no element", excerpt(field)));
    if (named == nullptr && !set.nodes.empty()) {
        singleNodes_[set.name] = set.nodes.front();
        return set.name;
    }
    for (const char* ending : {"", " nodes"})
        if (const auto known = nodeSets_.find(lowercase(set.name) + ending);
            known != nodeSets_.end() && mesh_.nodeSets[known->second].nodes == set.nodes)
            return mesh_.nodeSets[known->second].name;
    return addNodeSet(std::move(set));
}

void AbaqusPlaces::joinSingleNodes(std::vector<Assignment>& assignments) {
    std::vector<Assignment> joined;
    for (auto first = assignments.begin(); first != assignments.end();) {
        if (!singleNodes_.contains(first->place)) {
            joined.push_back(*first++);
            continue;
        }
        // Within a run of single nodes the order matters only if one comes again with the same component.
        std::map<std::pair<Assignment::Component, std::string>, NodeSet> groups;
        for (std::set<std::pair<Index, Assignment::Component>> seen;
             first != assignments.end() && singleNodes_.contains(first->place) &&
             seen.emplace(singleNodes_[first->place], first->component).second;
             ++first)
            groups.try_emplace({first->component, first->value}, NodeSet{first->place, {}})
                .first->second.nodes.push_back(singleNodes_[first->place]);
        for (auto& [key, set] : groups) {
            set.listed = static_cast<Index>(set.nodes.size());
            set.isJoined = true;
            set.name += set.listed > 1 ? fmt::format(" and {} more", set.listed - 1) : "";
            const auto known = nodeSets_.find(lowercase(set.name));
            const bool isKnown = known != nodeSets_.end() && mesh_.nodeSets[known->second].nodes == set.nodes;
            joined.push_back({isKnown ? set.name : addNodeSet(set), key.first, key.second});
        }
    }
    assignments = std::move(joined);
}

std::string AbaqusPlaces::surface(const std::string& prefix, const AbaqusLine& line) {
    const std::string key = keyOfName(prefix, line.field(0));
    if (!deck_.surfaces.contains(key))
        return "";
    if (!boundaries_.contains(key))
        line.fail(fmt::format("the surface {} has no face of the mesh", excerpt(line.field(0))));
    return mesh_.boundaries[boundaries_[key]].name;
}

void AbaqusPlaces::addFaces(const std::string& prefix, const AbaqusLine& line, int face, Cells& facets) {
    for (const Index cell : cells(prefix, line.field(0), [&](const std::string& cause) { line.fail(cause); })) {
        const Cells& sides = abaqusSides(mesh_.cells.types[cell]);
        if (face < 1 || face > sides.size())
            line.fail(fmt::format("expected a face from 1 to {}, found {}", sides.size(), excerpt(line.field(1))));
        std::vector<Index> corners;
        for (const Index corner : sides[face - 1])
            corners.push_back(mesh_.cells[cell][corner]);
        facets.add(sides.types[face - 1], corners);
    }
}

bool AbaqusPlaces::areOuter(const Cells& facets) {
    if (outerKeys_.empty())
        outerKeys_ =
            fem::sortedKeys(fem::outerFacets({mesh_.dim, mesh_.points, {}, fem::cornersOnly(mesh_.cells), {}, {}}));
    return std::ranges::all_of(fem::sortedKeys(facets), [&](const fem::FacetKey& key) {
        return key[mesh_.dim - 1] == fem::noNode || std::ranges::binary_search(outerKeys_, key);
    });
}

std::string AbaqusPlaces::addBoundary(Cells facets) {
    while (boundaries_.contains(std::to_string(++lastNumber_))) {
    }
    mesh_.boundaries.push_back({"", lastNumber_, std::move(facets)});
    return std::to_string(lastNumber_);
}

std::vector<Assignment> AbaqusPlaces::byRegion(const std::vector<Point>& values, int size,
                                               const std::optional<Point>& usual) {
    std::map<Point, std::vector<Index>> groups;
    for (Index cell = 0; cell < std::ssize(values); ++cell)
        if (values[cell] != usual)
            groups[values[cell]].push_back(cell);
    std::multimap<Index, std::size_t> byFirstCell;
    std::set<std::string> names;
    for (std::size_t k = 0; k < mesh_.regions.size(); ++k) {
        byFirstCell.emplace(mesh_.regions[k].cells.front(), k);
        names.insert(mesh_.regions[k].name);
    }
    std::vector<Assignment> assignments;
    for (auto& [value, cells] : groups) {
        std::string place;
        for (auto [same, end] = byFirstCell.equal_range(cells.front()); same != end && place.empty(); ++same)
            place = mesh_.regions[same->second].cells == cells ? mesh_.regions[same->second].name : "";
        if (cells.size() == values.size()) {
            place.clear();
        } else if (place.empty()) {
            while (names.contains(place = std::to_string(++lastNumber_))) {
            }
            mesh_.regions.push_back({"", lastNumber_, std::move(cells)});
        }
        assignments.push_back(
            {place, Assignment::all, fmt::format("{:.15g}", fmt::join(std::span(value).first(size), ","))});
    }
    return assignments;
}

} // namespace residua
