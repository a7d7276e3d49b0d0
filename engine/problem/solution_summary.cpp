#include "engine/problem/solution_summary.hpp"

#include "engine/mesh/point_cloud.hpp"
#include "engine/model/nodes.hpp"
#include "kernels/base/vectors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace residua {
namespace {

double largestOf(std::span<const double> values) {
    if (values.empty() || std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
        return std::numeric_limits<double>::quiet_NaN();
    return std::ranges::max(values);
}

double largestMagnitudeOf(std::span<const double> values) {
    const double largest = largestOf(values);
    return std::isnan(largest) ? largest : std::max(largest, -std::ranges::min(values));
}

std::vector<double> lengthsAtNodes(std::span<const double> field, std::size_t components) {
    std::vector<double> lengths(field.size() / components);
    for (std::size_t node = 0; node < lengths.size(); ++node)
        lengths[node] = normOf(field.subspan(node * components, components));
    return lengths;
}

} // namespace

SolutionSummary summarise(const Problem& problem, std::span<const double> x) {
    SolutionSummary summary{normOf(x), largestOf(x), largestMagnitudeOf(x), std::nullopt};
    if (problem.system->matrix->isComplex)
        summary.max = summary.absMax = largestOf(lengthsAtNodes(x, 2));
    if (problem.dofs.places != DofMap::Places::mesh || fem::isPointCloud(*meshOfField(problem, 0)))
        return summary;

    const NodeMap& map = problem.dofs.fields.front().nodes;
    const std::vector<double> field = map.solutionAtNodes(x);
    const std::vector<double> scalars = map.components == 1 ? field : lengthsAtNodes(field, map.components);
    summary.integral = std::inner_product(scalars.begin(), scalars.end(), map.weights.begin(), 0.0);
    if (problem.input->kind() == InputKind::mesh)
        return {normOf(field), largestOf(scalars), largestMagnitudeOf(scalars), summary.integral};
    return summary;
}

} // namespace residua
