#pragma once

#include "engine/io/scanner.hpp"

namespace residua {

enum class ComplexSingles { unlikely, possible, likely, certain };

/// Whether the next `count` binary values of eight bytes are complex numbers in single precision rather than real ones
/// in double precision. Both take the same room and any bits are valid as either, so this weighs which reading gives
/// the plainer numbers: 4 + 0.3i and -1 are plainer than 512.000119 and -0.0078125, which have the same bits.
ComplexSingles areComplexSingles(Scanner in, std::int64_t count);

} // namespace residua
