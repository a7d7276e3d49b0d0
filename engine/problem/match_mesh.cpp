#include "engine/problem/match_mesh.hpp"

#include "engine/base/input_error.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/measure.hpp"
#include "engine/mesh/point_cloud.hpp"
#include "engine/mesh/refine.hpp"
#include "engine/mesh/topology.hpp"
#include "engine/model/nodes.hpp"
#include "engine/problem/node_maps.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace residua::fem {
namespace {

constexpr std::string_view matchingStage = "Matching the coordinates to the mesh";

/// For each of a field's sites, the node on which it lies, or PointFinder::none.
struct SiteMatch {
    std::vector<Index> nodes;
    double innerShare = 0; ///< of the mesh's inner nodes, how many have a site

    bool isComplete() const { return std::ranges::count(nodes, PointFinder::none) == 0; }
};

/// Finds places among the nodes of a mesh.
class NodeSearch {
public:
    /// The nodes from `firstMidNode` on halve the edges of a coarser mesh, which may have been curved.
    NodeSearch(std::shared_ptr<const Mesh> mesh, Index firstMidNode, TaskControl& control)
        : mesh_(std::move(mesh)), finder_(mesh_->points), cellsAt_(mesh_->cells, mesh_->nodes()),
          inner_(innerNodes(*mesh_, control)), tolerance_(mesh_->nodes(), HUGE_VAL), reach_(mesh_->nodes()) {
        // Of the distance to the nearest node; and of the coordinates, for those that were written with six digits.
        constexpr double cornerShare = 0.02, midNodeShare = 0.25, rounding = 1e-5;
        const std::vector<Point>& points = mesh_->points;
        for (Index cell = 0; cell < mesh_->cells.size(); ++cell)
            for (const Index node : mesh_->cells[cell])
                for (const Index other : mesh_->cells[cell])
                    if (const double distance = length(points[node] - points[other]); distance > 0) {
                        tolerance_[node] = std::min(tolerance_[node], distance);
                        reach_[node] = std::max(reach_[node], distance);
                    }
        for (Index node = 0; node < mesh_->nodes(); ++node)
            tolerance_[node] =
                std::max(std::min(tolerance_[node], reach_[node]) * (node < firstMidNode ? cornerShare : midNodeShare),
                         std::min(rounding * length(points[node]), 0.1 * reach_[node]));
    }

    const std::shared_ptr<const Mesh>& mesh() const { return mesh_; }

    /// No node takes two places.
    SiteMatch match(std::span<const Point> places, TaskControl& control) const {
        SiteMatch found;
        std::vector<bool> taken(mesh_->nodes());
        const double widest = std::ranges::max(tolerance_);
        for (const Point& place : places) {
            if (found.nodes.size() % 8192 == 0)
                control.report(matchingStage, -1);
            const auto isAt = [&](Index node) {
                return node != PointFinder::none && offset(place, node) <= tolerance_[node];
            };
            Index node = finder_.nearest(place, widest);
            if (isAt(node) && taken[node])
                node = finder_.nearest(place, tolerance_[node], taken);
            found.nodes.push_back(isAt(node) ? node : PointFinder::none);
            if (isAt(node))
                taken[node] = true;
        }
        const auto covered = std::ranges::count_if(inner_, [&](Index node) { return taken[node]; });
        found.innerShare = inner_.empty() ? 1 : static_cast<double>(covered) / static_cast<double>(inner_.size());
        return found;
    }

    bool hasInnerNodes() const { return !inner_.empty(); }

    /// Whether a place is farther from the nearest node than that node's cells reach.
    bool isOutside(const Point& place) const {
        const Index node = finder_.nearest(place);
        return offset(place, node) > reach_[node];
    }

    /// Whether a place is the centre of a cell at the nearest node, or of one of its edges or faces.
    bool isAtCentre(const Point& place) const {
        const Index node = finder_.nearest(place);
        const auto isCentreOf = [&](std::span<const Index> nodes) {
            return length(centreOf(mesh_->points, nodes) - place) <= tolerance_[node];
        };
        for (const Index cell : cellsAt_[node]) {
            const auto corners = mesh_->cells[cell];
            if (isCentreOf(corners))
                return true;
            for (std::size_t k = 1; k < corners.size(); ++k)
                for (const Index other : corners.first(k))
                    if (isCentreOf(std::array{corners[k], other}))
                        return true;
            const Cells& facets = facetsOf(mesh_->cells.types[cell]);
            for (Index facet = 0; facet < facets.size(); ++facet) {
                FacetKey nodes{};
                std::ranges::transform(facets[facet], nodes.begin(), [&](Index corner) { return corners[corner]; });
                if (isCentreOf(std::span(nodes).first(facets[facet].size())))
                    return true;
            }
        }
        return false;
    }

private:
    double offset(const Point& place, Index node) const { return length(mesh_->points[node] - place); }

    std::shared_ptr<const Mesh> mesh_;
    PointFinder finder_;
    CellsAtNodes cellsAt_;
    std::vector<Index> inner_;
    std::vector<double> tolerance_, reach_;
};

/// Whether places that are not all nodes still belong to the mesh's cells: they take in its inner corners, or most are
/// centres, or each cell could have equally many.
bool followsCells(const NodeSearch& corners, const SiteMatch& onCorners, std::span<const Point> places) {
    constexpr std::size_t samples = 200;
    int centres = 0, others = 0;
    for (std::size_t k = 0; k < places.size(); k += 1 + places.size() / samples)
        ++(corners.isAtCentre(places[k]) ? centres : others);
    return (corners.hasInnerNodes() && onCorners.innerShare > 0.9) || centres > others ||
           places.size() % corners.mesh()->cells.size() == 0;
}

[[noreturn]] void refuseSite(const Problem& problem, const Sites& sites, Index site, std::string_view where) {
    const auto row = static_cast<Index>(std::ranges::find(sites.ofRow, site) - sites.ofRow.begin());
    throw InputError(problem.setup.coordinates,
                     fmt::format("the coordinates do not fit {}: row {}, at ({:.6g}), lies {}. Check that it is the "
                                 "matrix's mesh, in the same units; without --mesh the unknowns are drawn as points",
                                 problem.setup.mesh, rowNumber(problem, row), fmt::join(sites.points[site], ", "),
                                 where));
}

/// Where one field's sites lie.
struct FieldSites {
    std::vector<Index> sites;
    SiteMatch match; ///< incomplete for a field of points
    bool isOnRefined = false;
};

/// Matches each field to the corners or else to the nodes of the `refined` mesh, which is made if it is needed.
std::vector<FieldSites> matchFields(const Problem& problem, const Sites& sites, std::shared_ptr<const Mesh>& refined,
                                    TaskControl& control) {
    const NodeSearch corners(problem.mesh, problem.mesh->nodes(), control);
    std::optional<NodeSearch> halves;
    std::vector<FieldSites> fields;
    std::optional<Index> stray;
    bool followsMesh = false;
    for (std::size_t field = 0; field < problem.dofs.fields.size(); ++field) {
        FieldSites& own = fields.emplace_back(nodesOfField(problem, field, sites.ofRow));
        std::vector<Point> places(own.sites.size());
        std::ranges::transform(own.sites, places.begin(), [&](Index site) { return sites.points[site]; });
        own.match = corners.match(places, control);
        if (!own.match.isComplete() && own.match.innerShare > 0.5) {
            if (!halves)
                halves.emplace(refine(problem.mesh, 1, 1, control), problem.mesh->nodes(), control);
            // Elements that lack the centres of their faces would be drawn with holes.
            if (SiteMatch finer = halves->match(places, control); finer.isComplete() && finer.innerShare > 0.9) {
                own.match = std::move(finer);
                own.isOnRefined = true;
                refined = halves->mesh();
            }
        }
        for (std::size_t k = 0; k < places.size(); ++k) {
            if (own.match.nodes[k] != PointFinder::none)
                continue;
            if (corners.isOutside(places[k]))
                refuseSite(problem, sites, own.sites[k], "outside it");
            stray = stray.value_or(own.sites[k]);
        }
        followsMesh = followsMesh || own.match.isComplete() || followsCells(corners, own.match, places);
    }
    if (!followsMesh)
        refuseSite(problem, sites, *stray, "on no node, and the rows are not at the centres of edges, faces or cells");
    return fields;
}

} // namespace

std::vector<Index> matchToMesh(Problem& problem, const Sites& sites, TaskControl& control) {
    std::shared_ptr<const Mesh> refined;
    std::vector<FieldSites> fields = matchFields(problem, sites, refined, control);

    // All nodes: the corners, then the middles of edges, faces and cells, then the points.
    Mesh whole;
    whole.points = (refined ? refined : problem.mesh)->points;
    whole.nodeIds = (refined ? refined : problem.mesh)->nodeIds;
    std::vector<Index> nodeOfSite(sites.points.size(), PointFinder::none);
    for (const FieldSites& own : fields)
        for (std::size_t k = 0; own.isOnRefined && k < own.sites.size(); ++k)
            nodeOfSite[own.sites[k]] = own.match.nodes[k];

    std::vector<Index> nodeOfRow(sites.ofRow.size()), ownNodeOfSite(sites.points.size());
    for (std::size_t field = 0; field < fields.size(); ++field) {
        const FieldSites& own = fields[field];
        for (std::size_t k = 0; k < own.sites.size(); ++k) {
            const Index site = own.sites[k], node = own.match.nodes[k];
            if (node == PointFinder::none && nodeOfSite[site] == PointFinder::none) {
                nodeOfSite[site] = whole.nodes();
                whole.points.push_back(sites.points[site]);
            }
            ownNodeOfSite[site] = node != PointFinder::none ? node : nodeOfSite[site];
        }
        for (Index row = 0; row < std::ssize(nodeOfRow); ++row)
            if (fieldOfRow(*problem.system, row) == field)
                nodeOfRow[row] = ownNodeOfSite[sites.ofRow[row]];
    }
    for (auto id = static_cast<std::uint64_t>(std::ranges::max(whole.nodeIds));
         whole.nodeIds.size() < whole.points.size();)
        whole.nodeIds.push_back(static_cast<std::int64_t>(++id));

    const std::vector<double> refinedWeights = refined ? surveyCells(*refined, control).weights : std::vector<double>();
    for (std::size_t field = 0; field < fields.size(); ++field) {
        if (fields[field].isOnRefined) {
            problem.dofs.fields[field].mesh = refined;
            problem.dofs.fields[field].nodes.weights = refinedWeights;
        } else if (!fields[field].match.isComplete()) {
            drawAsPoints(problem, field, whole, nodeOfRow);
        }
    }
    return nodeOfRow;
}

} // namespace residua::fem
