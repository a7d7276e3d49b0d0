#pragma once

// The entries of the complex matrix that a real equivalent stands for. Rows and columns are the complex matrix's.

#include "kernels/sparse/matrix.hpp"

#include <complex>
#include <utility>

namespace residua {

inline std::complex<double> complexEntry(const Matrix& matrix, Index row, Index column) {
    return {matrix.at(2 * row, 2 * column), matrix.at(2 * row + 1, 2 * column)};
}

/// Calls visit(row, column) for each that is not zero, row by row.
template <class Visit>
void forEachComplexEntry(const Matrix& matrix, const Visit& visit) {
    for (Index row = 0; row < matrix.rows / 2; ++row) {
        Index last = -1;
        matrix.forEachInRow(2 * row, [&](Index column, double /*part*/) {
            if (std::exchange(last, column / 2) != column / 2)
                visit(row, last);
        });
    }
}

inline std::int64_t complexEntryCount(const Matrix& matrix) {
    std::int64_t count = 0;
    forEachComplexEntry(matrix, [&](Index /*row*/, Index /*column*/) { ++count; });
    return count;
}

} // namespace residua
