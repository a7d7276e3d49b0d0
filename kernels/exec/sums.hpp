#pragma once

#include "kernels/base/portable.hpp"

namespace residua {

// What reductions return: a type whose default value is neutral and whose += combines.

/// Several sums taken in one pass.
template <int Count>
struct Sums {
    double of[Count] = {};

    RESIDUA_HD double operator[](int k) const { return of[k]; }
    RESIDUA_HD Sums& operator+=(const Sums& other) {
        for (int k = 0; k < Count; ++k)
            of[k] += other.of[k];
        return *this;
    }
};

/// The largest of values that are not negative.
template <class T>
struct Largest {
    T value = 0;

    RESIDUA_HD Largest& operator+=(const Largest& other) {
        value = other.value > value ? other.value : value;
        return *this;
    }
};

/// A reduction's last step that keeps the total in device memory.
template <class Value>
struct StoreAt {
    Value* target;
    RESIDUA_HD void operator()(const Value& total) const { *target = total; }
};

/// The last step of a pass that sums nothing.
struct NoFinish {};

} // namespace residua
