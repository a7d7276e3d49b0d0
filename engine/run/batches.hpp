#pragma once

#include "kernels/base/stopwatch.hpp"
#include "kernels/solvers/session.hpp"

#include <algorithm>

namespace residua {

/// Learns how many of a solver's iterations take about 10 ms.
class Batches {
public:
    std::int64_t size() const { return size_; }

    /// Returns the seconds that it took.
    double advance(SolveSession& solver, std::int64_t iterations) {
        constexpr double batchSeconds = 0.01;
        const Stopwatch watch;
        solver.advance(iterations);
        const double seconds = watch.seconds();
        const double fitting = static_cast<double>(iterations) * batchSeconds / std::max(seconds, 1e-9);
        // Iterations that are queued behind a halt still cost their launches, so batches grow by steps.
        size_ = static_cast<std::int64_t>(std::clamp(fitting, 1.0, 2.0 * std::max(iterations, size_ / 2 + 1)));
        return seconds;
    }

private:
    std::int64_t size_ = 1;
};

} // namespace residua
