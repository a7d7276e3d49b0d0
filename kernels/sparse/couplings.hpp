#pragma once

// What single rows of a diffusion show of its medium and its cells.

#include "kernels/sparse/matrix.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

/// The couplings of a row, as shares of its diagonal entry.
struct Couplings {
    Couplings(const Matrix& matrix, Index row) {
        const double scale = -1 / matrix.at(row, row);
        matrix.forEachInRow(row, [&](Index column, double value) {
            const double share = scale * value;
            if (column == row || std::abs(share) < 1e-13)
                return;
            ++count;
            sum += share;
            magnitude += std::abs(share);
            wrong = std::max(wrong, -share);
            second = std::max(second, std::min(share, first));
            first = std::max(first, share);
        });
    }

    Index count = 0;
    double sum = 0, magnitude = 0;
    double first = 0, second = 0; ///< the two largest
    double wrong = 0;             ///< the largest of the diagonal's own sign
};

/// Whether the neighbours are as stiff as the row. A weak coupling is then so by its direction, not by its material.
inline bool hasEqualNeighbours(const Matrix& matrix, Index row) {
    bool areEqual = true;
    matrix.forEachInRow(row, [&](Index neighbour, double) {
        const double ratio = matrix.at(neighbour, neighbour) / matrix.at(row, row);
        areEqual = areEqual && ratio > 0.1 && ratio < 10;
    });
    return areEqual;
}

/// The share of some evenly spread rows for which the test holds.
template <class Test>
double shareOfRows(const Matrix& matrix, const Test& test) {
    const Index samples = std::min(matrix.rows, matrix.isDense() ? 31 : 509);
    Index passed = 0;
    for (Index k = 0; k < samples; ++k)
        passed += test(static_cast<Index>(std::int64_t{k} * matrix.rows / samples)) ? 1 : 0;
    return static_cast<double>(passed) / samples;
}

} // namespace residua
