#pragma once

#include "kernels/solvers/settings.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <algorithm>
#include <complex>
#include <memory>

namespace residua {

/// Which matrix a spectrum is of: M⁻¹A, for the preconditioner M as a run would build it.
struct Preconditioning {
    std::string name; ///< a preconditioner in the text form of a SolverSpec; empty for A itself
    Treatments treatments = {};

    std::optional<SolverSpec> spec() const {
        return name.empty() ? std::nullopt : std::optional(SolverSpec::parse(name, preconditioners()));
    }
    bool operator==(const Preconditioning&) const = default;
};

/// Estimates of one matrix's eigenvalues and condition number. A number is NaN where there is no estimate.
struct Spectrum {
    Preconditioning of;
    /// Ritz values by ascending modulus. The first and the last estimate the extreme eigenvalues; the others only
    /// sketch where the rest lie.
    std::vector<std::complex<double>> eigenvalues;
    bool eigenvaluesSettled = false;
    /// Whether the eigenvalues are known to be real and were found to have one sign.
    bool definite = false;
    /// The ratio of the extreme eigenvalues if definite, else of the extreme singular values. Infinite if the matrix
    /// is singular as far as doubles can tell. Unless it has settled, the true one may be far larger.
    double condition = 0;
    bool conditionSettled = false;
    std::string remark; ///< in sentences: what has not settled, or why there is no estimate
    /// The eigenvector of the first eigenvalue, or its real part, with 1 as its largest value; may be null.
    std::shared_ptr<const std::vector<double>> slowestMode;
};

/// A problem's spectra, as far as they have been estimated.
struct Spectra {
    std::vector<Spectrum> all;

    /// Null if it has not been estimated. With no argument, that of the matrix itself.
    const Spectrum* find(const Preconditioning& of = {}) const {
        const auto found = std::ranges::find(all, of, &Spectrum::of);
        return found != all.end() ? &*found : nullptr;
    }
};

} // namespace residua
