#include "engine/mesh/measure.hpp"

#include "engine/mesh/element.hpp"
#include "engine/mesh/geometry.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/exec/loops_host.hpp"

#include <algorithm>
#include <limits>

namespace residua {

using namespace fem;

namespace {

/// A sliver's length over its height; 0 for another cell. Cells that are stretched along an edge, as in a boundary
/// layer, do less harm than those with a corner next to the opposite side, so they may be thinner.
float sliverRatio(const Element& element, std::span<const Point> points, std::span<const Index> nodes) {
    constexpr double mostStretched = 1e4, mostFlattened = 200;
    double steepest = 0, longest = 0, shortest = std::numeric_limits<double>::infinity(); // all squared
    // The reference coordinates of a simplex, with their sum, are as steep as its first-order shape functions.
    const bool isSimplex = element.corners() == shapeOf(element.type()).dim + 1;
    for (const Sample& sample : element.samples().first(isSimplex ? std::min<std::size_t>(1, element.samples().size())
                                                                  : element.samples().size())) {
        const std::array ofSimplex{sample.dual[0] + sample.dual[1] + sample.dual[2], sample.dual[0], sample.dual[1],
                                   sample.dual[2]};
        for (const Point& slope : (isSimplex ? std::span<const Point>(ofSimplex) : sample.gradient).first(nodes.size()))
            steepest = std::max(steepest, dot(slope, slope));
    }
    for (std::size_t k = 0; k < nodes.size(); ++k)
        for (const Index other : nodes.first(k)) {
            const Point edge = points[nodes[k]] - points[other];
            longest = std::max(longest, dot(edge, edge));
            shortest = std::min(shortest, dot(edge, edge));
        }
    const double ratio = std::sqrt(steepest * longest);
    return ratio > mostStretched || steepest * shortest > mostFlattened * mostFlattened ? static_cast<float>(ratio) : 0;
}

struct CellFacts {
    double measure;
    float sliverRatio;
    std::int8_t handedness;
    Element::Shape shape;
};

/// Writes the integral of each node's shape function to `weights`.
CellFacts factsOf(const Mesh& mesh, Index cell, double* weights) {
    const Element element(mesh.points, mesh.cells, cell, Element::Rule::quick);
    std::fill_n(weights, element.nodes(), 0);
    for (const Sample& sample : element.samples())
        for (int k = 0; k < element.nodes(); ++k)
            weights[k] += sample.weight * sample.value[k];
    return {element.measure(), sliverRatio(element, mesh.points, mesh.cells[cell]),
            static_cast<std::int8_t>(element.handedness()), element.shape()};
}

} // namespace

double measureOf(const Mesh& mesh) {
    return surveyCells(mesh).measure;
}

CellSurvey surveyCells(const Mesh& mesh, TaskControl& control) {
    const Cells& cells = mesh.cells;
    CellSurvey survey;
    survey.weights.resize(mesh.nodes());
    survey.hasSupport.resize(mesh.nodes());
    std::vector<std::int8_t> handedness(cells.size());
    std::vector<bool> isSound(cells.size());
    std::vector<std::pair<float, Index>> slivers;

    // All cores measure a batch of cells, and one sums it, so that the sums have a fixed order.
    std::vector<CellFacts> batch(std::min(cells.size(), 8192 * hostThreads()));
    std::vector<double> weights;
    for (Index first = 0, last = 0; first < cells.size(); first = last) {
        control.report("Measuring cells", static_cast<double>(first) / cells.size());
        last = first + std::min(static_cast<Index>(batch.size()), cells.size() - first);
        weights.resize(cells.start[last] - cells.start[first]);
        const auto weightsOf = [&](Index cell) { return &weights[cells.start[cell] - cells.start[first]]; };
        host::inParts(first, last, hostThreads(), [&](int, Index begin, Index end) {
            for (Index cell = begin; cell < end; ++cell)
                batch[cell - first] = factsOf(mesh, cell, weightsOf(cell));
        });
        for (Index cell = first; cell < last; ++cell) {
            const CellFacts& of = batch[cell - first];
            survey.measure += of.measure;
            for (const double* weight = weightsOf(cell); const Index node : cells.nodesOf(cell)) {
                survey.weights[node] += *weight++;
                if (of.shape != Element::Shape::flat)
                    survey.hasSupport[node] = true;
            }
            handedness[cell] = of.handedness;
            isSound[cell] = of.shape == Element::Shape::sound;
            if (!isSound[cell])
                (of.shape == Element::Shape::flat ? survey.flatCells : survey.tangledCells).push_back(cell);
            else if (of.sliverRatio > 0)
                slivers.emplace_back(of.sliverRatio, cell);
        }
    }

    const bool mostlyRight = 2 * std::ranges::count(handedness, 1) >= cells.size();
    for (Index cell = 0; cell < cells.size(); ++cell)
        if (isSound[cell] && (handedness[cell] > 0) != mostlyRight)
            survey.contraryCells.push_back(cell);
    std::ranges::stable_sort(slivers, std::greater{}, &std::pair<float, Index>::first);
    for (const auto& [ratio, cell] : slivers)
        survey.slivers.push_back(cell);
    survey.thinnest = slivers.empty() ? 0 : slivers.front().first;
    return survey;
}

double diameterOf(const Mesh& mesh) {
    constexpr int mostHops = 8;
    double diameter = 0;
    Point from = mesh.points.front();
    for (int hop = 0; hop < mostHops; ++hop) {
        const Point* to = &from;
        double farthest = 0; // squared
        for (const Point& point : mesh.points)
            if (const double squared = dot(point - from, point - from); squared > farthest) {
                farthest = squared;
                to = &point;
            }
        if (std::sqrt(farthest) <= diameter)
            break;
        diameter = std::sqrt(farthest);
        from = *to;
    }
    return diameter;
}

int spaceDimOf(const Mesh& mesh) {
    if (mesh.dim == 3)
        return 3;
    double low = mesh.points.front()[2], high = low;
    for (const Point& point : mesh.points) {
        low = std::min(low, point[2]);
        high = std::max(high, point[2]);
    }
    return high == low || high - low <= 1e-9 * diameterOf(mesh) ? 2 : 3;
}

} // namespace residua
