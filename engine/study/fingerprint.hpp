#pragma once

// Sums that tell whether a matrix or a graph that was made again is the one that a study's results belong to.

#include "engine/study/container.hpp"
#include "kernels/sparse/digraph.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua::saved {

/// Far above what another compiler or order of summation changes, and far below any real change.
constexpr double roundingSlack = 1e-7;

/// Part of the format: a fixed, patternless number from 0 to 1.
double fingerprintWeight(std::int64_t k);

double largestMagnitude(std::span<const double> values);

/// Writes a number, or reads it and tells whether it is within `slack` of this one.
bool agrees(const Node& node, std::string_view key, double value, double slack = 0);

struct MatrixSums {
    double largestEntry = 0;
    double entries = 0;  ///< with each row scaled to a 1-norm of 1
    double rowSizes = 0; ///< of the logarithms of those norms
};

/// With row and column k taken for number[k], unless that is empty.
MatrixSums sumsOf(const Matrix& matrix, std::span<const Index> number = {});

// These write the fingerprint, or read it and tell whether it is this one's.
bool transferFingerprint(const Node& node, const Matrix& matrix);
bool transferFingerprint(const Node& node, const Digraph& graph);

} // namespace residua::saved
