#pragma once

#include "kernels/sparse/matrix.hpp"

#include <span>
#include <vector>

namespace residua {

/// The order of elimination, with each row whose diagonal is zero put off until a strong neighbour of its own has gone
/// before it and filled that zero (after Tůma, 2002).
std::vector<std::int64_t> withZerosDelayed(const Matrix& matrix, std::span<const double> diagonal,
                                           std::span<const std::int64_t> order);

} // namespace residua
