#include "engine/fem/measure.hpp"

#include "engine/fem/element.hpp"
#include "engine/fem/geometry.hpp"
#include "engine/fem/parallel.hpp"

#include <algorithm>

namespace residua {

using namespace fem;

double measureOf(const Mesh& mesh) {
    return surveyCells(mesh).measure;
}

CellSurvey surveyCells(const Mesh& mesh, Monitor& monitor) {
    const Cells& cells = mesh.cells;
    std::vector<double> measures(cells.size()), cornerWeights(cells.nodes.size());
    std::vector<Element::Shape> shapes(cells.size());
    inRanges(cells.size(), "Measuring cells", monitor, [&](Index begin, Index end) {
        for (Index cell = begin; cell < end; ++cell) {
            const Element element(mesh.points, cells, cell);
            measures[cell] = element.measure();
            shapes[cell] = element.shape();
            for (const Sample& sample : element.samples())
                for (int k = 0; k < element.corners(); ++k)
                    cornerWeights[cells.start[cell] + k] += sample.weight * sample.value[k];
        }
    });

    CellSurvey survey;
    survey.weights.resize(mesh.nodes());
    for (std::size_t k = 0; k < cornerWeights.size(); ++k)
        survey.weights[cells.nodes[k]] += cornerWeights[k];
    for (Index cell = 0; cell < cells.size(); ++cell) {
        survey.measure += measures[cell];
        if (shapes[cell] != Element::Shape::sound)
            (shapes[cell] == Element::Shape::flat ? survey.flatCells : survey.tangledCells).push_back(cell);
    }
    return survey;
}

double diameterOf(const Mesh& mesh) {
    constexpr int mostHops = 8;
    double diameter = 0;
    Point from = mesh.points.front();
    for (int hop = 0; hop < mostHops; ++hop) {
        const auto to = std::ranges::max_element(mesh.points, {}, [&](const Point& p) { return length(p - from); });
        if (length(*to - from) <= diameter)
            break;
        diameter = length(*to - from);
        from = *to;
    }
    return diameter;
}

int spaceDimOf(const Mesh& mesh) {
    if (mesh.dim == 3)
        return 3;
    const auto [low, high] = std::ranges::minmax_element(mesh.points, {}, [](const Point& p) { return p[2]; });
    return (*high)[2] - (*low)[2] <= 1e-9 * diameterOf(mesh) ? 2 : 3;
}

} // namespace residua
