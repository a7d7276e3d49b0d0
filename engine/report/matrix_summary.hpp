#pragma once

#include "engine/model/problem.hpp"

namespace residua {

/// A system's matrix as the user knows it: a complex one is not counted as its real equivalent.
struct MatrixSummary {
    std::int64_t rows = 0, cols = 0;
    std::int64_t nonZeros = 0, zeroDiagonals = 0;
    double frobenius = 0;
    bool symmetric = false, hermitian = false; ///< only a complex one is called Hermitian
};

MatrixSummary matrixSummaryOf(const Problem& problem);

/// The columns of that matrix.
std::int64_t unknownCount(const Problem& problem);

} // namespace residua
