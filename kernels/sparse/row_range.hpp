#pragma once

#include "kernels/base/portable.hpp"

namespace residua {

struct RowRange {
    Index first = 0;
    Index count = 0;
};

} // namespace residua
