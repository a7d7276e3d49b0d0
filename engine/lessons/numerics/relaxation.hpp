#pragma once

// SOR on the Poisson problem as ω changes: what is measured, and what Young's theory predicts.

#include "engine/analysis/spectra.hpp"
#include "engine/analysis/sweep.hpp"
#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

/// SOR on a Poisson grid of `side` unknowns a side. Its functions throw Cancelled.
class Relaxation {
public:
    static constexpr int mostSweeps = 4000;
    static constexpr double leastOmega = 0.5;

    /// The TaskControl must outlive it.
    Relaxation(int side, TaskControl& control);

    /// The solution along the middle of the grid, at first and after each sweep.
    std::vector<std::vector<double>> profiles(double omega, int sweeps) const;
    std::vector<double> middleRow(std::span<const double> x) const;
    /// Without an ω, with the one that the solver chooses.
    std::shared_ptr<const Run> solve(std::optional<double> omega) const;
    /// The share of the residual that a sweep leaves, on average over some hundreds of late ones.
    double measuredRate(double omega) const;
    /// Young's, from the estimated spectrum.
    double predictedRate(double omega) const;
    double jacobiRate() const;
    /// The sweeps that a solve takes, for ω from leastOmega to nearly 2.
    Sweep counts() const;
    /// The eigenvalues of SOR's iteration matrix, by ascending modulus. For a small grid.
    std::vector<std::complex<double>> eigenvalues(double omega) const;

private:
    TaskControl& control_;
    std::shared_ptr<const Problem> problem_;
    Spectra spectra_;
};

} // namespace residua
