#pragma once

// Relaxed atomic operations on integers, for bodies that both executors run. A fetch returns the value before it.

#include "kernels/base/portable.hpp"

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

template <class T>
RESIDUA_HD T fetchOr(T* target, std::type_identity_t<T> bits) {
#ifdef __CUDA_ARCH__
    return atomicOr(target, bits);
#else
    return __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
#endif
}

template <class T>
RESIDUA_HD T fetchAndStore(T* target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
    return atomicExch(target, value);
#else
    return __atomic_exchange_n(target, value, __ATOMIC_RELAXED);
#endif
}

/// Reads what others may be writing. The value may be as old as the start of the loop.
template <class T>
RESIDUA_HD T peek(const T* source) {
#ifdef __CUDA_ARCH__
    return *source;
#else
    return __atomic_load_n(source, __ATOMIC_RELAXED);
#endif
}

/// Writes where others may be writing too; one of the values stays.
template <class T>
RESIDUA_HD void post(T* target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
    *target = value;
#else
    __atomic_store_n(target, value, __ATOMIC_RELAXED);
#endif
}

/// Raises *target to `value`; true if this call did. It looks first, so that many callers do not queue at one address.
template <class T>
RESIDUA_HD bool raiseTo(T* target, std::type_identity_t<T> value) {
    T seen = peek(target);
#ifdef __CUDA_ARCH__
    return seen < value && atomicMax(target, value) < value;
#else
    while (seen < value)
        if (__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
    return false;
#endif
}

/// Sets a bit; true if this call did.
template <class T>
RESIDUA_HD bool claimBit(T* target, std::type_identity_t<T> bit) {
    return (peek(target) & bit) == 0 && (fetchOr(target, bit) & bit) == 0;
}

} // namespace residua
