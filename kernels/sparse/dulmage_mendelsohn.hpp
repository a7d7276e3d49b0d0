#pragma once

#include "kernels/sparse/matrix.hpp"

namespace residua {

/// The coarse decomposition of Dulmage and Mendelsohn, which depends only on the pattern. Outside these two parts each
/// row can be given a column of its own. The lists ascend.
struct DulmageMendelsohn {
    struct Part {
        std::vector<Index> rows, columns;
    };

    Index structuralRank = 0; ///< the greatest rank that any values in this pattern give
    Part overdetermined;      ///< more rows than columns; these rows have no entry elsewhere
    Part underdetermined;     ///< more columns than rows; these columns have no entry elsewhere
};

/// Of a sparse matrix. Throws Cancelled.
DulmageMendelsohn dulmageMendelsohn(const Matrix& matrix);

} // namespace residua
