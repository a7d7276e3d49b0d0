#include "engine/study/numbering.hpp"

#include "engine/study/transfer.hpp"

#include <cmath>

namespace residua::saved {
namespace {

/// Part of the format: a fixed, patternless number from 0 to 1.
double weight(std::int64_t k) {
    const auto n = static_cast<std::uint64_t>(k + 1);
    return std::ldexp(static_cast<double>(n * n * 0x9e3779b97f4a7c15 >> 11), -53);
}

double largestOf(std::span<const double> values) {
    double largest = 0;
    for (const double value : values)
        largest = std::max(largest, std::abs(value));
    return largest;
}

/// Writes a number, or reads it and tells whether it is within `slack` of this one.
bool agrees(const Node& node, std::string_view key, double value, double slack) {
    double saved = value;
    node[key].transfer(saved);
    return saved == value || std::abs(saved - value) <= slack;
}

bool agrees(const Node& node, std::string_view key, std::int64_t count) {
    std::int64_t saved = count;
    node[key].transfer(saved);
    return saved == count;
}

/// Far above what another compiler or order of summation changes, and far below any real change.
constexpr double rounding = 1e-7;

} // namespace

Numbering::Numbering(const Node& node, const Problem& problem) {
    if (!problem.system || (node.reading() && !node.present()))
        return;
    const LinearSystem& system = *problem.system;
    const Matrix& matrix = *system.matrix;
    unknowns_ = matrix.cols;
    fits_ = agrees(node, "rows", matrix.rows) && agrees(node, "columns", matrix.cols) &&
            (!problem.input->mesh || transferNodes(node, problem));
    if (!fits_)
        return;

    const auto number = [&](Index k) -> std::int64_t { return savedAs_.empty() ? k : savedAs_[k]; };
    const double largestEntry = largestOf(matrix.values), largestLoad = largestOf(system.rhs);
    double entries = 0, loads = 0;
    for (Index row = 0; row < matrix.rows; ++row) {
        double sum = 0, size = 0;
        matrix.forEachInRow(row, [&](Index column, double value) {
            sum += value / largestEntry * weight(2 * number(column) + 1);
            size += std::abs(value) / largestEntry;
        });
        entries += size > 0 ? weight(2 * number(row)) * sum / size : 0;
        loads += largestLoad > 0 ? weight(2 * number(row)) * (system.rhs[row] / largestLoad) : 0;
    }
    const double slack = rounding * std::sqrt(matrix.rows);
    fits_ = agrees(node, "largest_entry", largestEntry, rounding * largestEntry) &&
            agrees(node, "largest_rhs", largestLoad, rounding * largestLoad) &&
            agrees(node, "matrix_sum", entries, slack) && agrees(node, "rhs_sum", loads, slack);
}

/// The nodes must be the same; their unknowns may have been numbered otherwise.
bool Numbering::transferNodes(const Node& node, const Problem& problem) {
    std::vector<double> points;
    for (const Point& point : problem.mesh->points)
        points.insert(points.end(), point.begin(), point.end());
    const std::vector<Index>& unknownOf = problem.dofs.fields[0].nodes.unknownOf;
    std::vector<double>& savedPoints = node.scratch<double>() = points;
    std::vector<Index>& savedUnknownOf = node.scratch<Index>() = unknownOf;
    node["points"].numbers(savedPoints);
    node["unknown_of"].numbers(savedUnknownOf);

    const double slack = rounding * largestOf(points);
    const auto near = [&](double a, double b) { return std::abs(a - b) <= slack; };
    const auto bothFreeOrFixed = [](Index a, Index b) {
        return (a == NodeMap::noUnknown) == (b == NodeMap::noUnknown);
    };
    if (!std::ranges::equal(points, savedPoints, near) ||
        !std::ranges::equal(unknownOf, savedUnknownOf, bothFreeOrFixed))
        return false;
    if (unknownOf == savedUnknownOf)
        return true;
    savedAs_.resize(unknowns_);
    for (std::size_t k = 0; k < unknownOf.size(); ++k) {
        if (unknownOf[k] == NodeMap::noUnknown)
            continue;
        node.require(static_cast<std::size_t>(savedUnknownOf[k]) < unknowns_, "numbers an unknown that there is not");
        savedAs_[unknownOf[k]] = savedUnknownOf[k];
    }
    return true;
}

void Numbering::transfer(const Node& node, std::vector<double>& values) const {
    if (!fits_)
        return;
    node.numbers(values);
    node.require(values.size() == unknowns_, "does not hold a value for each unknown");
    if (savedAs_.empty())
        return;
    const std::vector<double> saved = values;
    for (std::size_t k = 0; k < unknowns_; ++k)
        values[k] = saved[savedAs_[k]];
}

bool transferIdentity(const Node& node, const Digraph& graph) {
    double sum = 0;
    for (Index vertex = 0; vertex < graph.vertices(); ++vertex) {
        double targets = 0;
        for (const Index next : graph.successors(vertex))
            targets += weight(2 * std::int64_t{next} + 1);
        sum += weight(2 * std::int64_t{vertex}) * targets;
    }
    return agrees(node, "vertices", graph.vertices()) && agrees(node, "edges", graph.edges()) &&
           agrees(node, "edge_sum", sum, rounding * std::sqrt(graph.edges()));
}

} // namespace residua::saved
