#include "engine/problem/coordinates.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"
#include "engine/mesh/geometry.hpp"
#include "engine/model/nodes.hpp"
#include "engine/problem/node_maps.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace residua {
namespace {

constexpr Index noSite = -1;

/// One site for each place. Places that differ by rounding alone are the same.
Sites distinctPlaces(std::span<const Point> pointOfRow, TaskControl& control) {
    constexpr int bitsCompared = 34;
    double largest = 1e-200;
    for (const Point& point : pointOfRow)
        largest = std::max({largest, std::abs(point[0]), std::abs(point[1]), std::abs(point[2])});
    const double scale = std::ldexp(1.0, bitsCompared - std::ilogb(largest));
    Sites places{{}, std::vector<Index>(pointOfRow.size())};
    boost::unordered_flat_map<Point, Index, fem::PointHash> known;
    for (std::size_t row = 0; row < pointOfRow.size(); ++row) {
        if (row % 65536 == 0)
            control.report("Placing the unknowns", -1);
        const Point& at = pointOfRow[row];
        if (row > 0 && at == pointOfRow[row - 1]) {
            places.ofRow[row] = places.ofRow[row - 1];
            continue;
        }
        const Point rounded{std::rint(scale * at[0]), std::rint(scale * at[1]), std::rint(scale * at[2])};
        const auto [place, isNew] = known.try_emplace(rounded, static_cast<Index>(places.points.size()));
        if (isNew)
            places.points.push_back(at);
        places.ofRow[row] = place->second;
    }
    return places;
}

/// Of the counts up to `most`, the one that accounts for the most rows; 0 if most rows are in larger counts.
int commonestCount(std::span<const Index> counts, int most) {
    std::vector<std::int64_t> rowsIn(most + 1);
    for (const Index count : counts)
        rowsIn[count <= most ? count : 0] += count;
    return static_cast<int>(std::ranges::max_element(rowsIn) - rowsIn.begin());
}

} // namespace

Sites gatherSites(Problem& problem, std::span<const Point> pointOfRow, const std::vector<bool>& isSized,
                  TaskControl& control) {
    const LinearSystem& system = *problem.system;
    const int each = rowsPerUnknown(problem);
    Sites sites = distinctPlaces(pointOfRow, control);
    const std::size_t places = sites.points.size();
    std::vector<Index> nextSite(places, noSite); // at the same place
    for (std::size_t field = 0; field < problem.dofs.fields.size(); ++field) {
        std::vector<Index> rowsAt(places);
        for (Index row = 0; row < system.matrix->rows; ++row)
            if (fieldOfRow(system, row) == field)
                ++rowsAt[sites.ofRow[row]];
        const int commonest = commonestCount(rowsAt, mostComponents * each);
        int& components = problem.dofs.fields[field].nodes.components;
        if (!isSized[field])
            components = std::max(commonest, each);
        else if (commonest % components != 0)
            throw InputError(problem.setup.coordinates,
                             fmt::format("most places have {}, which does not fit --block-size {}",
                                         counted(commonest / each, "unknown"), problem.setup.blockSize));

        std::vector<Index> openSite(places);
        std::iota(openSite.begin(), openSite.end(), 0);
        std::ranges::fill(rowsAt, 0);
        for (Index row = 0; row < system.matrix->rows; ++row) {
            if (fieldOfRow(system, row) != field)
                continue;
            const Index place = sites.ofRow[row];
            Index& site = openSite[place];
            if (rowsAt[place]++ == components) {
                if (nextSite[site] == noSite) {
                    nextSite[site] = static_cast<Index>(nextSite.size());
                    nextSite.push_back(noSite);
                    sites.points.push_back(pointOfRow[row]);
                }
                site = nextSite[site];
                rowsAt[place] = 1;
            }
            sites.ofRow[row] = site;
        }
    }
    return sites;
}

void placeAsPoints(Problem& problem, const Sites& sites) {
    Mesh cloud;
    cloud.dim = 1;
    cloud.points = sites.points;
    cloud.nodeIds.resize(sites.points.size());
    for (Index row = problem.system->matrix->rows - 1; row >= 0; --row)
        cloud.nodeIds[sites.ofRow[row]] = rowNumber(problem, row);
    for (Index node = 0; node < cloud.nodes(); ++node)
        cloud.cells.add(CellType::line, std::array{node, node});
    problem.mesh = std::make_shared<const Mesh>(std::move(cloud));
    problem.dofs.places = DofMap::Places::coordinates;
    if (problem.dofs.fields.size() == 1)
        problem.dofs.fields[0].nodes.weights.assign(sites.points.size(), 1);
    else
        for (std::size_t field = 0; field < problem.dofs.fields.size(); ++field)
            drawAsPoints(problem, field, *problem.mesh, sites.ofRow);
    mapNodes(problem, sites.ofRow);
}

} // namespace residua
