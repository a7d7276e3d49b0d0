#include "engine/problem/mesh_findings.hpp"

#include "engine/diagnose/findings.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/mesh/topology.hpp"
#include "engine/mesh/touching_parts.hpp"
#include "kernels/exec/loops_host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace residua::fem {
namespace {

/// For each node, whether it is a corner of a cell for which `holds` does.
template <class Holds>
std::vector<bool> cornersWhere(const Mesh& mesh, Holds holds) {
    std::vector<bool> marked(mesh.nodes());
    for (Index cell = 0; cell < mesh.cells.size(); ++cell)
        if (holds(cell))
            for (const Index node : mesh.cells[cell])
                marked[node] = true;
    return marked;
}

std::vector<Index> cornersOf(const Mesh& mesh, const std::vector<Index>& cells) {
    std::vector<bool> marked(mesh.nodes());
    for (const Index cell : cells)
        for (const Index node : mesh.cells[cell])
            marked[node] = true;
    std::vector<Index> nodes;
    for (Index node = 0; node < mesh.nodes(); ++node)
        if (marked[node])
            nodes.push_back(node);
    return nodes;
}

/// Whether a cell lies on the same side of one of its edges or triangles as the cell beyond that.
bool overlapsNeighbour(const Mesh& mesh, const CellsAtNodes& cellsAt, Index cell) {
    const Cells& facets = facetsOf(mesh.cells.types[cell]);
    for (Index facet = 0; facet < facets.size(); ++facet) {
        const std::span<const Index> corners = facets[facet];
        if (std::ssize(corners) != mesh.dim)
            continue;
        const auto node = [&](int k) { return mesh.cells[cell][corners[k]]; };
        const Point& origin = mesh.points[node(0)];
        const Point normal =
            cross(mesh.points[node(1)] - origin, mesh.dim == 2 ? Point{0, 0, 1} : mesh.points[node(2)] - origin);
        const auto side = [&](Index of) { return dot(normal, unit(centreOf(mesh.points, mesh.cells[of]) - origin)); };
        const auto has = [&](Index other, int k) { return std::ranges::count(mesh.cells[other], node(k)) > 0; };
        for (const Index other : cellsAt[node(0)])
            if (other != cell && has(other, 1) && (mesh.dim == 2 || has(other, 2)) &&
                side(cell) * side(other) > 1e-18 * dot(normal, normal))
                return true;
    }
    return false;
}

/// Corners in the other order do no harm in themselves; a node that has crossed the opposite side does.
std::vector<Index> invertedCells(const Mesh& mesh, const std::vector<Index>& contrary, TaskControl& control) {
    if (contrary.empty() || mesh.dim != spaceDimOf(mesh))
        return {};
    const CellsAtNodes cellsAt(mesh.cells, mesh.nodes());
    constexpr Index sound = -1;
    std::vector<Index> inverted = contrary;
    host::inRanges(static_cast<Index>(inverted.size()), "Measuring cells", control, [&](Index begin, Index end) {
        for (Index k = begin; k < end; ++k)
            if (!overlapsNeighbour(mesh, cellsAt, inverted[k]))
                inverted[k] = sound;
    });
    std::erase(inverted, sound);
    return inverted;
}

/// Its place is where the stiff cells meet the soft ones.
void reportContrast(Problem& problem, Physics physics, std::span<const CellMedium> media) {
    constexpr double jump = 1e6;
    double least = std::numeric_limits<double>::infinity(), greatest = 0;
    for (const CellMedium& medium : media) {
        const double value = medium.stiffness;
        least = value > 0 ? std::min(least, value) : least;
        greatest = std::max(greatest, value);
    }
    if (greatest < 0.999 * jump * least)
        return;
    const Mesh& mesh = *problem.mesh;
    const double middle = std::sqrt(least) * std::sqrt(greatest);
    const auto stiff = cornersWhere(mesh, [&](Index cell) { return media[cell].stiffness > middle; });
    const auto soft =
        cornersWhere(mesh, [&](Index cell) { return media[cell].stiffness > 0 && media[cell].stiffness <= middle; });
    std::vector<Index> border;
    for (Index node = 0; node < mesh.nodes(); ++node)
        if (stiff[node] && soft[node])
            border.push_back(node);
    if (!border.empty())
        problem.findings.push_back(
            {"high-contrast",
             Severity::warning,
             fmt::format("{} goes from {:.3g} to {:.3g} across {}, starting at node {}.",
                         physics == Physics::elasticity ? "Young's modulus" : "The coefficient", least, greatest,
                         counted(border.size(), "node", "nodes"), mesh.nodeIds[border.front()]),
             contrastRemedy,
             {},
             {},
             border});
}

void reportFlow(Problem& problem, std::span<const CellMedium> media) {
    constexpr double noticeable = 4, harmful = 10;
    const auto worst = std::ranges::max_element(media, {}, &CellMedium::peclet);
    if (worst == media.end() || worst->peclet <= noticeable)
        return;
    const Mesh& mesh = *problem.mesh;
    const double limit = worst->peclet > harmful ? harmful : noticeable;
    std::vector<Index> cells;
    for (Index cell = 0; cell < mesh.cells.size(); ++cell)
        if (media[cell].peclet > limit)
            cells.push_back(cell);
    problem.findings.push_back(
        {"convection-dominated",
         worst->peclet > harmful ? Severity::warning : Severity::note,
         fmt::format("Flow outweighs diffusion in {}: the cell Péclet number reaches {:.4g}, at node {}.",
                     counted(cells.size(), "cell", "cells"), std::round(worst->peclet),
                     mesh.nodeIds[mesh.cells[static_cast<Index>(worst - media.begin())].front()]),
         convectionRemedy,
         {},
         {},
         cornersOf(mesh, cells)});
}

} // namespace

void reportCells(Problem& problem, const CellSurvey& survey, TaskControl& control) {
    const Mesh& mesh = *problem.mesh;
    const auto report = [&](const std::vector<Index>& cells, const std::string& fault, const char* remedy) {
        if (!cells.empty())
            problem.findings.push_back(
                {"bad-cells",
                 Severity::warning,
                 fmt::format("{} {}, {}at node {}.", counted(cells.size(), "cell is", "cells are"), fault,
                             cells.size() > 1 ? "first " : "", mesh.nodeIds[mesh.cells[cells.front()].front()]),
                 remedy,
                 {},
                 {},
                 cornersOf(mesh, cells)});
    };
    report(survey.flatCells, problem.input->mesh ? "flat and left out of the equations" : "flat",
           "Mesh this place again, or merge the nodes that coincide.");
    report(survey.tangledCells, "partly turned inside out",
           "Mesh this place again, or check the order of the cells' nodes; the solution is wrong near them.");
    report(invertedCells(mesh, survey.contraryCells, control), "inverted, lying over a neighbour",
           "Move the node back across the side that it has crossed, or mesh this place again; the solution is wrong "
           "near it.");
    report(survey.slivers,
           fmt::format("{} {:.3g} times as long as high", survey.slivers.size() > 1 ? "slivers, up to" : "a sliver,",
                       survey.thinnest),
           "A sliver ties its corners together and slows simple methods. Mesh this place again, or smooth it.");
}

void reportUnjoinedParts(Problem& problem, TaskControl& control) {
    const Mesh& mesh = *problem.mesh;
    const auto [parts, nodes] = findTouchingParts(mesh, control);
    if (!nodes.empty())
        problem.findings.push_back(
            {"unjoined-parts",
             Severity::warning,
             fmt::format("{} parts touch and share no nodes, first at node {}. Nothing passes from one to another, and "
                         "where they meet counts as boundary.",
                         parts, mesh.nodeIds[nodes.front()]),
             "If they are one body, merge the nodes that coincide, or mesh the parts together. Ties and contact are "
             "not "
             "applied.",
             {},
             {},
             nodes});
}

void reportMedia(Problem& problem, Physics physics, std::span<const CellMedium> media) {
    reportContrast(problem, physics, media);
    reportFlow(problem, media);
}

void reportLocking(Problem& problem, const Places& places, const ProblemSetup& setup, std::span<const CellMedium> media,
                   double measure) {
    constexpr double rubbery = 0.45, slender = 5, enoughCells = 6;
    const Mesh& mesh = places.mesh();
    if (mesh.degree() > 1)
        return;
    Index stiffCells = 0;
    double sizes = 0, poisson = 0;
    for (Index cell = 0; cell < mesh.cells.size(); ++cell) {
        const CellType type = mesh.cells.types[cell];
        if (!setup.lacksIncompatibleModes && (type == CellType::quad || type == CellType::hexahedron))
            continue;
        ++stiffCells;
        poisson = std::max(poisson, media[cell].poisson);
        const auto corners = mesh.cells[cell];
        sizes += std::max(length(mesh.points[corners[1]] - mesh.points[corners[0]]),
                          length(mesh.points[corners[2]] - mesh.points[corners[1]]));
    }
    if (5 * std::int64_t{stiffCells} < mesh.cells.size())
        return;
    double surface = 0;
    for (Index facet = 0; facet < places.outer().size(); ++facet)
        surface += Element(mesh.points, places.outer(), facet).measure();
    // For a solid this lies between the thickness of a plate and that of a bar.
    const double thickness = mesh.dim * measure / surface, across = thickness * stiffCells / sizes;

    std::string cause;
    if (poisson >= rubbery && mesh.idealisation != Idealisation::planeStress)
        cause =
            fmt::format("Poisson's ratio reaches {:.6g}, and cells of first order cannot keep their volume", poisson);
    else if (!holdsBoundaryByDefault(setup) && diameterOf(mesh) > slender * thickness && across < enoughCells)
        cause = "The body is slender and only a few cells thick, and cells of first order bend badly";
    if (!cause.empty())
        problem.findings.push_back({.code = "locking",
                                    .severity = Severity::warning,
                                    .message = cause + ": they lock, and the displacements come out too small.",
                                    .remedy = "Use elements of second order, with --degree 2.",
                                    .runs = {{.label = "Use second order", .method = "auto", .degree = 2}}});
}

} // namespace residua::fem
