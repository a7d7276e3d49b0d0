#include "engine/study/fingerprint.hpp"

#include <algorithm>
#include <cmath>

namespace residua::saved {

double fingerprintWeight(std::int64_t k) {
    const auto n = static_cast<std::uint64_t>(k + 1);
    return static_cast<double>(n * n * 0x9e3779b97f4a7c15 >> 11) * 0x1p-53;
}

double largestMagnitude(std::span<const double> values) {
    double largest = 0;
    for (const double value : values)
        largest = std::max(largest, std::abs(value));
    return largest;
}

bool agrees(const Node& node, std::string_view key, double value, double slack) {
    double saved = value;
    node[key].transfer(saved);
    return saved == value || std::abs(saved - value) <= slack;
}

MatrixSums sumsOf(const Matrix& matrix, std::span<const Index> number) {
    const auto numberOf = [&](Index k) -> std::int64_t { return number.empty() ? k : number[k]; };
    MatrixSums sums{largestMagnitude(matrix.values)};
    for (Index row = 0; row < matrix.rows; ++row) {
        double sum = 0, size = 0;
        matrix.forEachInRow(row, [&](Index column, double value) {
            sum += value / sums.largestEntry * fingerprintWeight(2 * numberOf(column) + 1);
            size += std::abs(value) / sums.largestEntry;
        });
        if (size > 0) {
            sums.entries += fingerprintWeight(2 * numberOf(row)) * sum / size;
            sums.rowSizes += fingerprintWeight(2 * numberOf(row)) * std::log(size);
        }
    }
    return sums;
}

bool transferFingerprint(const Node& node, const Matrix& matrix) {
    const MatrixSums sums = sumsOf(matrix);
    const double slack = roundingSlack * std::sqrt(matrix.rows);
    return agrees(node, "largest_entry", sums.largestEntry, roundingSlack * sums.largestEntry) &&
           agrees(node, "matrix_sum", sums.entries, slack) && agrees(node, "row_size_sum", sums.rowSizes, slack);
}

bool transferFingerprint(const Node& node, const Digraph& graph) {
    double sum = 0;
    for (Index vertex = 0; vertex < graph.vertices(); ++vertex) {
        double targets = 0;
        for (const Index next : graph.successors(vertex))
            targets += fingerprintWeight(2 * std::int64_t{next} + 1);
        sum += fingerprintWeight(2 * std::int64_t{vertex}) * targets;
    }
    return agrees(node, "vertices", graph.vertices()) && agrees(node, "edges", graph.edges()) &&
           agrees(node, "edge_sum", sum, roundingSlack * std::sqrt(graph.edges()));
}

} // namespace residua::saved
