#include "kernels/solvers/scaled_system.hpp"

#include "kernels/exec/ranges_host.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace residua {
namespace {

/// The power of two to divide by: none for ordinary sizes, else one that brings the largest value near 1 as far as
/// it can without rounding the smallest.
int exponentOf(std::span<const double> values) {
    constexpr int ordinary = 40;
    constexpr std::int64_t run = 8192;
    constexpr double huge = std::numeric_limits<double>::max();
    std::vector<std::pair<double, double>> ranges(divideUp(std::ssize(values), run));
    host::inRuns(std::ssize(values), run, std::ssize(values), [&](std::int64_t begin, std::int64_t end) {
        double least = huge, most = 0;
#pragma omp simd reduction(max : most) reduction(min : least)
        for (std::int64_t k = begin; k < end; ++k) {
            const double size = std::abs(values[k]);
            most = std::max(most, size);
            least = std::min(least, size != 0 ? size : std::numeric_limits<double>::max());
        }
        ranges[begin / run] = {least, most};
    });
    double largest = 0, smallest = huge;
    for (const auto& [least, most] : ranges) {
        smallest = std::min(smallest, least);
        largest = std::max(largest, most);
    }
    if (largest == 0 || std::abs(std::ilogb(largest)) <= ordinary)
        return 0;
    const int roomBelow = std::max(0, std::ilogb(smallest) - std::numeric_limits<double>::min_exponent);
    return std::min(std::ilogb(largest), roomBelow);
}

void scale(std::span<double> values, int exponent) {
    if (exponent != 0)
        for (double& value : values)
            value = std::ldexp(value, exponent);
}

} // namespace

ScaledSystem::ScaledSystem(const LinearSystem& system)
    : system_(system), matrixExponent_(exponentOf(system.matrix->values)), rhsExponent_(exponentOf(system.rhs)) {
    if (matrixExponent_ != 0)
        scale(scaledMatrix_.emplace(*system.matrix).values, -matrixExponent_);
    if (rhsExponent_ != 0)
        scale(scaledRhs_ = system.rhs, -rhsExponent_);
    for (const double b : rhs())
        rhsNorm_ += b * b;
    rhsNorm_ = std::sqrt(rhsNorm_);
    if (rhsNorm_ > 0)
        scale(start_ = system.start, matrixExponent_ - rhsExponent_);
}

bool ScaledSystem::unscaleSolution(std::span<double> x) const {
    const int exponent = rhsExponent_ - matrixExponent_;
    if (exponent == 0)
        return true;
    double largest = 0;
    for (const double value : x)
        largest = std::max(largest, std::abs(value));
    scale(x, exponent);
    return largest == 0 || std::isnormal(std::ldexp(largest, exponent) * std::numeric_limits<double>::epsilon());
}

void ScaledSystem::unscaleInverse(std::span<double> diagonal) const {
    scale(diagonal, -matrixExponent_);
}

Outcome ScaledSystem::outOfRange() {
    return {Verdict::breakdown, "The solution is too large or too small for double precision.",
            "Change the units of the matrix or of the right-hand side."};
}

} // namespace residua
