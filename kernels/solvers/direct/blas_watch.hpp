#pragma once

#include <atomic>

namespace residua {

/// Follows a factorisation through its calls of the BLAS, since SuiteSparse has no callback.
struct BlasWatch {
    std::atomic<double> operations = 0;  ///< in the matrix products so far
    std::atomic<bool> abandoned = false; ///< the dense kernels then do nothing, so the factorisation soon ends

    /// Watches the calling thread from now on.
    void attach();
};

/// For the dense kernels of all threads.
void setBlasThreads(int threads);

} // namespace residua
