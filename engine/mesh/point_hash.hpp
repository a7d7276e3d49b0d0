#pragma once

#include "engine/model/mesh.hpp"

#include <bit>

namespace residua::fem {

struct PointHash {
    std::size_t operator()(const Point& point) const {
        std::uint64_t hash = 0;
        for (const double x : point)
            hash = hash64(hash ^ std::bit_cast<std::uint64_t>(x + 0.0)); // the sum turns -0 into 0
        return hash;
    }
};

} // namespace residua::fem
