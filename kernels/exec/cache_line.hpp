#pragma once

// The host's caches.

#include "kernels/base/portable.hpp"

#include <cstddef>

namespace residua {

constexpr std::size_t cacheLineBytes = 64;

template <class T>
constexpr Index inCacheLine = cacheLineBytes / sizeof(T);

/// The locality to give __builtin_prefetch for what is needed too late to wait in the first level.
constexpr int intoSecondLevel = 2;

} // namespace residua
