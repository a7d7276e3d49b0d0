#pragma once

// The two ways in which a matrix imposes a condition without eliminating it: by a multiplier, and by a penalty.

#include "engine/diagnose/subject.hpp"

namespace residua {

struct SaddlePoint {
    Finding finding;
    bool hasAllZeroDiagonals, hasAllTinyDiagonals; ///< all such entries are the multipliers'
};
/// If the diagonal of a field is zero, or has the other sign than the first field that has one.
std::optional<SaddlePoint> findSaddlePoint(const Subject& subject);

struct Penalties {
    Finding finding;
    double spreadOfRest; ///< the largest of the other rows over the smallest
};
std::optional<Penalties> findPenalties(const Subject& subject);

} // namespace residua
