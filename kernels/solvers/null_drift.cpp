#include "kernels/solvers/null_drift.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

bool removeNullDrift(std::span<double> x, std::span<const double> start,
                     std::span<const std::vector<Index>> floatingParts, std::span<const double> factors) {
    constexpr double dwarfs = 100;
    const auto factorOf = [&](Index unknown) { return factors.empty() ? 1 : factors[unknown]; };
    bool changed = false;
    for (const std::vector<Index>& part : floatingParts) {
        double drift = 0, rest = 0;
        for (const Index unknown : part)
            drift += factorOf(unknown) * (x[unknown] - (start.empty() ? 0 : start[unknown]));
        drift /= static_cast<double>(part.size());
        for (const Index unknown : part)
            rest = std::max(rest, std::abs(factorOf(unknown) * x[unknown] - drift));
        if (!(std::abs(drift) > dwarfs * rest))
            continue;
        for (const Index unknown : part)
            x[unknown] -= drift / factorOf(unknown);
        changed = true;
    }
    return changed;
}

} // namespace residua
