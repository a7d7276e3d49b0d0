#pragma once

// Relaxed atomic operations on integers, for bodies that both executors run. Each returns the value before it.

#include "kernels/exec/portable.hpp"

#include <type_traits>

namespace residua {

template <class T>
RESIDUA_HD T fetchAdd(T* target, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(target, amount);
#else
    return __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
#endif
}

} // namespace residua
