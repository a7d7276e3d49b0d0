#pragma once

#include "kernels/base/task_control.hpp"
#include "kernels/sparse/matrix.hpp"

#include <memory>
#include <vector>

namespace residua {

/// A square matrix as a product of triangular ones, from SuiteSparse: CHOLMOD's LLᵀ or UMFPACK's LU.
class Factors {
public:
    virtual ~Factors() = default;
    /// x = A⁻¹b, or A⁻ᵀb.
    virtual void solve(const double* b, double* x, bool transposed) = 0;

    bool isCholesky = false;
    double entries = 0, operations = 0; ///< in the factors, and to find them
};

struct FactorOptions {
    bool mayBeDefinite = false; ///< the matrix is symmetric, so Cholesky's method is tried first
    /// These rows' diagonal entries are doubled. One in each floating part holds it, and picks one of its solutions.
    std::vector<Index> pinned = {};
    double shift = 0; ///< the share by which every diagonal entry is raised
};

/// Null if elimination meets a zero pivot. Throws OutOfMemory or Cancelled.
std::unique_ptr<Factors> factorise(const Matrix& matrix, const FactorOptions& options, TaskControl& control);

/// The operations of Cholesky's method on the pattern of A + Aᵀ, in the minimum-degree order. Throws Cancelled.
double countFactorOperations(const Matrix& matrix, TaskControl& control);

} // namespace residua
