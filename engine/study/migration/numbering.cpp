#include "engine/study/migration/numbering.hpp"

#include "engine/study/fingerprint.hpp"

#include <algorithm>
#include <cmath>

namespace residua::migration {

Numbering::Numbering(const saved::Node& node, const Problem& problem) {
    if (!problem.system || !node.present())
        return;
    const LinearSystem& system = *problem.system;
    const Matrix& matrix = *system.matrix;
    fits_ = agrees(node, "rows", matrix.rows) && agrees(node, "columns", matrix.cols) &&
            (!problem.input->mesh || matchNodes(node, problem));
    if (!fits_)
        return;

    const saved::MatrixSums sums = saved::sumsOf(matrix, savedAs_);
    const double largestLoad = saved::largestMagnitude(system.rhs);
    double loads = 0;
    for (Index row = 0; row < matrix.rows && largestLoad > 0; ++row)
        loads += saved::fingerprintWeight(2 * std::int64_t{savedAs_.empty() ? row : savedAs_[row]}) *
                 (system.rhs[row] / largestLoad);
    const double slack = saved::roundingSlack * std::sqrt(matrix.rows);
    fits_ = agrees(node, "largest_entry", sums.largestEntry, saved::roundingSlack * sums.largestEntry) &&
            agrees(node, "largest_rhs", largestLoad, saved::roundingSlack * largestLoad) &&
            agrees(node, "matrix_sum", sums.entries, slack) && agrees(node, "rhs_sum", loads, slack);
}

/// The nodes must be the same; their unknowns may have been numbered otherwise.
bool Numbering::matchNodes(const saved::Node& node, const Problem& problem) {
    std::vector<double> points, savedPoints;
    for (const Point& point : problem.mesh->points)
        points.insert(points.end(), point.begin(), point.end());
    const std::vector<Index>& unknownOf = problem.dofs.fields[0].nodes.unknownOf;
    std::vector<Index> savedUnknownOf;
    node["points"].numbers(savedPoints);
    node["unknown_of"].numbers(savedUnknownOf);

    const double slack = saved::roundingSlack * saved::largestMagnitude(points);
    const auto near = [&](double a, double b) { return std::abs(a - b) <= slack; };
    const auto bothFreeOrFixed = [](Index a, Index b) {
        return (a == NodeMap::noUnknown) == (b == NodeMap::noUnknown);
    };
    if (!std::ranges::equal(points, savedPoints, near) ||
        !std::ranges::equal(unknownOf, savedUnknownOf, bothFreeOrFixed))
        return false;
    if (unknownOf == savedUnknownOf)
        return true;
    savedAs_.resize(problem.system->matrix->cols);
    for (std::size_t k = 0; k < unknownOf.size(); ++k) {
        if (unknownOf[k] == NodeMap::noUnknown)
            continue;
        node.require(static_cast<std::size_t>(savedUnknownOf[k]) < savedAs_.size(),
                     "numbers an unknown that there is not");
        savedAs_[unknownOf[k]] = savedUnknownOf[k];
    }
    return true;
}

void Numbering::renumber(std::vector<double>& values) const {
    if (savedAs_.empty())
        return;
    const std::vector<double> asSaved = values;
    for (std::size_t k = 0; k < savedAs_.size(); ++k)
        values[k] = asSaved[savedAs_[k]];
}

} // namespace residua::migration
