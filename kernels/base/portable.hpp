#pragma once

#include <cstdint>

/// Marks code that both executors run.
#ifdef __CUDACC__
#define RESIDUA_HD __host__ __device__
#else
#define RESIDUA_HD
#endif

/// Compiles a host loop, with all that it calls, for AVX2 as well; the loader picks the version for the machine.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__CUDA_ARCH__) && !defined(__SANITIZE_THREAD__)
#define RESIDUA_SIMD __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define RESIDUA_SIMD
#endif

namespace residua {

/// A row, a vertex or a position among sparse entries.
using Index = std::int32_t;

RESIDUA_HD constexpr std::int64_t divideUp(std::int64_t amount, std::int64_t step) {
    return (amount + step - 1) / step;
}

/// Mixes the bits of a number, one to one (the SplitMix64 finaliser). Seeded choices hash an index with it, so that
/// they are the same on every device and thread count.
RESIDUA_HD constexpr std::uint64_t hash64(std::uint64_t x) {
    x += 0x9e3779b97f4a7c15ULL;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31);
}

/// A seeded number in [0, 1).
RESIDUA_HD constexpr double hashToUnit(std::uint64_t x) {
    return static_cast<double>(hash64(x) >> 11) * 0x1p-53;
}

} // namespace residua
