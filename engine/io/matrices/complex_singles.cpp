// Evidence is counted in bits: the logarithm to base 2 of the odds for complex values.

#include "engine/io/matrices/complex_singles.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <set>

namespace residua {
namespace {

constexpr double likelyBits = 7, certainBits = 20;

/// Its significant decimal digits, but for a double's errors of rounding.
template <class Real>
int digitsOf(Real x) {
    std::string text = fmt::format("{:.{}e}", std::abs(x), sizeof x == sizeof(float) ? 6 : 13);
    if (static_cast<Real>(toReal(text).value_or(0)) != std::abs(x) && sizeof x == sizeof(float))
        return std::numeric_limits<float>::max_digits10;
    text.resize(text.find('e'));
    return std::max(1, static_cast<int>(text.find_last_not_of("0.")));
}

/// The bits that it takes to write the significand, in binary or in decimal.
template <class Real>
double lengthOf(Real x) {
    const int binary = 52 - std::min(52, std::countr_zero(std::bit_cast<std::uint64_t>(double{x})));
    return std::min<double>(binary, std::log2(10) * digitsOf(x));
}

/// The bits that a round number saves, beyond the few that chance does.
template <class Real>
double roundnessOf(Real x) {
    return std::max(0.0, std::numeric_limits<Real>::digits - 5 - lengthOf(x));
}

/// The sizes that one reading has given. Values tend to be near 1 or near one another.
class Exponents {
public:
    /// Returns the bits that it takes to write the exponent; none for one that has come before.
    double add(double x) {
        const int exponent = std::ilogb(x);
        const auto distance = [&](int other) { return std::abs(exponent - other); };
        const int nearest = distance(std::ranges::min(seen_, {}, distance));
        seen_.insert(exponent);
        return 2 * std::log2(1 + nearest);
    }

private:
    std::set<int> seen_{0};
};

class Witness {
public:
    /// The evidence of one more value, given as its upper and lower four bytes.
    double of(std::uint32_t upper, std::uint32_t lower) {
        const auto whole = std::bit_cast<double>(std::uint64_t{upper} << 32 | lower);
        const auto real = std::bit_cast<float>(upper), imaginary = std::bit_cast<float>(lower);
        if (!std::isfinite(real) || !std::isfinite(imaginary))
            return -2 * certainBits;
        if (real == 0) // as a double, anything but zero would be below 1e-313
            return imaginary == 0 ? 0 : 2 * certainBits;
        if (!uppers_.insert(upper << 1).second)
            return 0;
        // Read as doubles, the exponents of floats lie eight times as far from 0 and from one another.
        const double ofDouble = doubles_.add(whole), ofExponent = ofDouble - floats_.add(real);
        const bool hasNewSize = ofDouble > 0;

        if (imaginary == 0 && lengthOf(whole) >= 18 && digitsOf(whole) > 7) // a double that stops where a float does
            return hasNewSize ? 3 : 0;
        if (imaginary == 0)
            return ofExponent + 1.5 * std::max(-3.0, lengthOf(whole) - lengthOf(real));

        // The lower half of a double is noise, which is seldom a float of a size like the upper half's.
        const int ratio = std::ilogb(double{imaginary} / real);
        if (std::abs(ratio) > 24)
            return -8;
        // A double that was made of a float has three bits there. Doubles that differ by a power of two, or by a whole
        // number, tell the same and count once.
        if (ratio < -16 || ratio >= 8 || lower << 3 == 0 || !fractions_.insert(upper << 12).second ||
            (!lowers_.insert(lower << 1 >> 21).second && !hasNewSize))
            return 0;
        return 3 + std::max(0.0, ofExponent - 3) + roundnessOf(real) + roundnessOf(imaginary) - roundnessOf(whole);
    }

    /// Thousands of different values that leave the doubt will not be outweighed by more.
    bool hasSeenEnough() const { return uppers_.size() > 4096; }

private:
    Exponents doubles_, floats_;
    std::set<std::uint32_t> uppers_, fractions_, lowers_;
};

} // namespace

ComplexSingles areComplexSingles(Scanner in, std::int64_t count) {
    Witness witness;
    double evidence = 0;
    for (; count > 0 && std::abs(evidence) < certainBits && !witness.hasSeenEnough(); --count) {
        const auto upper = in.binary<std::uint32_t>("a value"), lower = in.binary<std::uint32_t>("a value");
        evidence += witness.of(upper, lower);
    }
    using enum ComplexSingles;
    return evidence >= certainBits ? certain : evidence >= likelyBits ? likely : evidence > 0 ? possible : unlikely;
}

} // namespace residua
