#pragma once

#include "kernels/sparse/operator.hpp"

#include <functional>

namespace residua {

/// The points that a V-cycle passes on a level, in order. On the coarsest it passes only the last.
enum class CyclePoint { smoothed, corrected, done };

/// Multigrid's operator is also one of these, so that its cycle can be looked into.
template <class Real>
struct ObservableCycle {
    /// A level's equation A x = b, which it solves from zero. The vectors are in the executor's memory.
    struct State {
        std::size_t level;
        CyclePoint point;
        const Operator<Real>* a; ///< null on the coarsest level
        const Real *b, *x;
    };

    std::function<void(const State&)> observer;
};

} // namespace residua
