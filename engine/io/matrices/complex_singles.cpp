#include "engine/io/matrices/complex_singles.hpp"

#include <cmath>
#include <set>

namespace residua {
namespace {

constexpr int decisiveBits = 20;

/// The logarithm to base 2 of the odds that two words are a real and an imaginary part, and not the halves of a
/// double, whose lower half is noise.
int evidenceOf(std::uint32_t real, std::uint32_t imaginary) {
    const double ratio = std::abs(double{std::bit_cast<float>(imaginary)} / std::bit_cast<float>(real));
    if (std::bit_cast<float>(real) == 0) // as a double, this would be below 1e-313
        return decisiveBits;
    // One lower half in five passes for a float of a like size.
    if (std::isnan(ratio) || ratio < 0x1p-24 || ratio > 0x1p24)
        return -4;
    // Round parts, as in 4 + i, end in zeros. So does the double that was made of a float, in its last 29 bits.
    const int zeros = std::countr_zero(imaginary);
    return 2 + (zeros >= 29 ? 0 : std::min(std::countr_zero(real), zeros));
}

} // namespace

bool areComplexSingles(Scanner in, std::int64_t count) {
    // Doubles that differ only by rounding, by a power of two or by a whole number tell the same, and count once.
    std::set<std::uint32_t> fractions, lowerHalves;
    int evidence = 0;
    for (; count > 0 && std::abs(evidence) < decisiveBits; --count) {
        const auto real = in.binary<std::uint32_t>("a value"), imaginary = in.binary<std::uint32_t>("a value");
        const std::uint32_t fraction = real & 0xfffff, leading = imaginary >> 20;
        if (imaginary << 1 == 0 || lowerHalves.contains(leading))
            continue;
        const int bits = evidenceOf(real, imaginary);
        if (!fractions.insert(fraction).second && bits < decisiveBits)
            continue;
        lowerHalves.insert(leading);
        evidence += bits;
    }
    return evidence >= decisiveBits;
}

} // namespace residua
