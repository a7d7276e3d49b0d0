#pragma once

// Between a complex matrix and the real one that stands for it; see Matrix::isComplex. All throw Cancelled.

#include "kernels/sparse/matrix.hpp"

namespace residua {

/// Of real + i imaginary, which have one size. An Index must count twice their rows, columns and entries.
Matrix realEquivalent(const Matrix& real, const Matrix& imaginary);

/// The sparse matrix of the moduli of a complex one, which has its size, its pattern and its norms.
Matrix moduliOf(const Matrix& complex);

/// A real vector as a complex one.
std::vector<double> withImaginaryZeros(std::span<const double> real);

/// How many rows stand for one of the user's.
inline Index partsOf(const Matrix& matrix) {
    return matrix.isComplex ? 2 : 1;
}

} // namespace residua
