#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace residua {

constexpr int wordBytes = sizeof(std::uint64_t);

/// The number that the digits at the start of eight bytes spell, found without a loop. Moves `next` past them.
inline std::int64_t takeDigitsOfWord(const char*& next) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t eachByte = 0x0101010101010101;
    std::uint64_t word = 0;
    std::memcpy(&word, next, wordBytes);
    word ^= '0' * eachByte;
    const std::uint64_t aboveNine = ((word + (0x7f - 9) * eachByte) | word) & 0x80 * eachByte;
    const int digits = std::countr_zero(aboveNine) / 8;
    if (digits == 0)
        return 0;
    next += digits;
    // Leading zeros fill the word; then neighbours merge into pairs, fours and the whole.
    word <<= 8 * (wordBytes - digits);
    word = (10 * word + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (100 * word + (word >> 16)) & 0x0000ffff0000ffff;
    return static_cast<std::uint32_t>(10000 * word + (word >> 32));
}

/// A text of 1 to 18 digits as a number; else negative.
inline std::int64_t plainNumber(std::string_view text) {
    if (text.empty() || text.size() > 18)
        return -1;
    std::int64_t number = 0;
    for (const char c : text) {
        if (c < '0' || c > '9')
            return -1;
        number = 10 * number + (c - '0');
    }
    return number;
}

} // namespace residua
