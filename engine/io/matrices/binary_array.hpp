#pragma once

#include "engine/io/binary_number.hpp"

#include <functional>

namespace residua {

/// Numbers of one type where they lie in a binary file. They are converted and checked on all cores, with progress.
struct BinaryArray {
    std::string_view bytes;
    NumberType type;
    std::endian order = std::endian::little;
    bool isComplex = false; ///< each value is then two numbers of that type

    /// Throws an InputError about the number that ends at `end`, which is part of value `position`.
    using Blame = std::function<void(std::int64_t position, const char* end, double number)>;

    std::int64_t size() const { return std::ssize(bytes) / (type.bytes * (isComplex ? 2 : 1)); }
    /// The real parts, or the imaginary ones. Blames the first that is not finite.
    std::vector<double> reals(const Source& source, bool imaginary, const Blame& blame) const;
    /// Blames the first that is not a whole number from 0 up to but not including `end`.
    std::vector<Index> indices(const Source& source, std::int64_t end, const Blame& blame) const;
};

} // namespace residua
