#pragma once

#include "engine/model/problem.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/sparse/extent.hpp"

namespace residua {

/// What methods are likely to cost on a problem. Its seconds come from counts and never from a clock, so that the same
/// request gives the same run. They need only be right to a factor of two or so.
class Forecast {
public:
    Forecast(const Problem& problem, Device device);

    /// To move so many bytes, in so many kernels.
    double secondsFor(double bytes, double kernels = 0) const {
        return bytes / bytesPerSecond_ + kernels * launchSeconds_;
    }
    /// Of the matrix and two vectors.
    double productBytes() const { return productBytes_; }
    /// Of CG with the diagonal: a few for each edge of the way across the domain.
    double plainIterations() const { return plainIterations_; }

    /// Whether constants or rigid motions are nearly in the null space, as multigrid assumes.
    bool suitsMultigrid() const { return suitsMultigrid_; }
    /// Whether the rows do not quite sum to zero. A mass term may then make the system far easier than its size says.
    bool mayBeEasy() const { return mayBeEasy_; }

    /// From the width of the graph.
    double directSeconds() const;
    /// From the operations that Cholesky's method would take on its pattern.
    double directSeconds(double operations) const;
    /// To count those operations.
    double orderingSeconds() const;

private:
    const Problem& problem_;
    Extent extent_;
    double bytesPerSecond_, launchSeconds_, productBytes_, plainIterations_;
    bool suitsMultigrid_, mayBeEasy_;
};

/// Whether factorising the matrix should take no longer than this.
bool isQuickToFactorise(const Problem& problem, double seconds);

} // namespace residua
