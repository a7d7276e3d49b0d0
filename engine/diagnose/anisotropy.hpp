#pragma once

#include "engine/diagnose/subject.hpp"

namespace residua {

/// A diffusion that is far stronger in one direction, by its cells or its material, in a tenth of the rows or more.
std::optional<Finding> findAnisotropy(const Subject& subject);

} // namespace residua
