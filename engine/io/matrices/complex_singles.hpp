#pragma once

#include "engine/io/scanner.hpp"

namespace residua {

/// Whether the next `count` binary values of eight bytes are complex numbers in single precision rather than real ones
/// in double precision. Both take the same room and any bits are valid as either, so this is true only if doubles
/// would look like them by a chance of about one in a million.
bool areComplexSingles(Scanner in, std::int64_t count);

} // namespace residua
