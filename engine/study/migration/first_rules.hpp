#pragma once

#include "engine/io/source.hpp"

namespace residua::migration {

/// The same file, for the readers to take as release 0.1.0 did, mistakes and all.
Source underFirstRules(Source source);

} // namespace residua::migration
