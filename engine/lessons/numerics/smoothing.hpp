#pragma once

// What sweeps and multigrid do to an error on a square grid, told in the grid's sine waves. Functions that take a
// TaskControl throw Cancelled.

#include "kernels/base/task_control.hpp"

#include <span>
#include <string>
#include <vector>

namespace residua {

/// The waves sin(kπx) sin(lπy) on a grid with so many unknowns a side; k and l run from 1 to the side.
class SineWaves {
public:
    explicit SineWaves(int side);

    /// With 1 as its amplitude.
    std::vector<double> wave(int k, int l) const;
    /// From the cells' values to the waves' shares, k fastest, or back: it is its own inverse, and keeps the norm.
    std::vector<double> transform(std::span<const double> values) const;
    /// From this k or l on, a grid of twice the spacing is too coarse to hold a wave.
    int firstRough() const { return side_ / 2 + 1; }
    bool isRough(int k, int l) const { return k >= firstRough() || l >= firstRough(); }

    struct Norms {
        double smooth = 0, rough = 0;
    };
    Norms normsOf(std::span<const double> values) const;
    std::vector<double> smoothPart(std::span<const double> values) const;

private:
    int side_;
    std::vector<double> sines_;
};

/// A dab of a round, soft brush, in cells from the corner at which the numbering starts.
struct Dab {
    double x, y, radius;
    double height; ///< that the error takes at its middle
};

void applyDab(std::span<double> error, int side, const Dab& dab);
/// Seeded values between -1 and 1.
std::vector<double> speckle(int side);

struct Smoother {
    std::string method = "jacobi";
    double omega = 1; ///< Jacobi's weight
};

/// The error at first and after each sweep.
std::vector<std::vector<double>> smoothed(std::vector<double> error, int side, const Smoother& smoother, int sweeps,
                                          TaskControl& control);

/// The factor by which a sweep of weighted Jacobi multiplies the wave (k, k), for k = 1, 2, ...
std::vector<double> dampingFactors(int side, double omega, TaskControl& control);

struct VCycles {
    std::vector<std::vector<double>> errors; ///< at first and after each cycle
    double sweepsEach = 0;                   ///< the work of a cycle
};

/// Repeats the multigrid preconditioner's cycle as a method of its own.
VCycles cycled(std::vector<double> error, int side, int cycles, TaskControl& control);

} // namespace residua
