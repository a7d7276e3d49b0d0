#pragma once

#include "engine/analysis/spectra.hpp"
#include "kernels/base/task_control.hpp"
#include "kernels/solvers/lanczos.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// A matrix A and a preconditioner M outside any solve, as products on the CPU. Each product heeds the TaskControl.
class PreconditionedMatrix {
public:
    /// The system and the TaskControl must outlive it. Throws Unsuitable or Cancelled.
    PreconditionedMatrix(const LinearSystem& system, bool symmetric, const Preconditioning& preconditioning,
                         TaskControl& control);
    ~PreconditionedMatrix();

    /// The factor from an eigenvalue of M⁻¹A here to one of the user's system. A is that system's matrix scaled by a
    /// power of two, so that squares stay in range, and negated if its diagonal is all negative.
    double unit() const;
    const Matrix& matrix() const;
    Executor& executor() const;

    LinearMap a() const;
    LinearMap aTransposed() const;
    LinearMap inverseM() const;
    /// Null if building M from Aᵀ does not give Mᵀ, as for multigrid.
    LinearMap inverseMTransposed();
    /// Null unless M is diagonal.
    LinearMap m() const;

    /// A seeded start vector with about equal parts of all eigenvectors.
    std::vector<double> start() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace residua
