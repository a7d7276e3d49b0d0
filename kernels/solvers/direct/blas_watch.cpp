// The dynamic linker binds SuiteSparse's calls to the definitions here, which pass them on to OpenBLAS.

#include "kernels/solvers/direct/blas_watch.hpp"

#include <dlfcn.h>

namespace residua {
namespace {

thread_local BlasWatch* watch = nullptr;

template <class... Arguments>
auto routineNamed(const char* name) {
    return reinterpret_cast<void (*)(Arguments...)>(dlsym(RTLD_NEXT, name));
}

/// Counts the operations of a call, and tells whether it is still wanted.
bool goesAhead(double operations) {
    if (watch == nullptr)
        return true;
    watch->operations = watch->operations + operations;
    return !watch->abandoned;
}

} // namespace

void BlasWatch::attach() {
    watch = this;
}

void setBlasThreads(int threads) {
    static const auto set = routineNamed<int>("openblas_set_num_threads");
    set(threads);
}

using Size = const int*;
using Data = const void*;

// NOLINTBEGIN(readability-identifier-naming): the libraries' names
extern "C" void dgemm_(Data ta, Data tb, Size m, Size n, Size k, Data alpha, Data a, Size lda, Data b, Size ldb,
                       Data beta, Data c, Size ldc) {
    static const auto next = reinterpret_cast<decltype(&dgemm_)>(routineNamed("dgemm_"));
    if (goesAhead(2.0 * *m * *n * *k))
        next(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

extern "C" void zgemm_(Data ta, Data tb, Size m, Size n, Size k, Data alpha, Data a, Size lda, Data b, Size ldb,
                       Data beta, Data c, Size ldc) {
    static const auto next = reinterpret_cast<decltype(&zgemm_)>(routineNamed("zgemm_"));
    if (goesAhead(8.0 * *m * *n * *k))
        next(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

extern "C" void dsyrk_(Data side, Data t, Size n, Size k, Data alpha, Data a, Size lda, Data beta, Data c, Size ldc) {
    static const auto next = reinterpret_cast<decltype(&dsyrk_)>(routineNamed("dsyrk_"));
    if (goesAhead(1.0 * *n * *n * *k))
        next(side, t, n, k, alpha, a, lda, beta, c, ldc);
}

/// Once abandoned it reports a bad first pivot, on which CHOLMOD returns.
extern "C" void dpotrf_(Data side, Size n, Data a, Size lda, int* failedAt) {
    static const auto next = reinterpret_cast<decltype(&dpotrf_)>(routineNamed("dpotrf_"));
    *failedAt = 1;
    if (goesAhead(1.0 * *n * *n * *n / 3))
        next(side, n, a, lda, failedAt);
}

/// CHOLMOD opens an OpenMP region for every small supernode. Threads lose by them, and even a team of one makes a
/// system call at each.
extern "C" void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags) {
    static const auto next = reinterpret_cast<decltype(&GOMP_parallel)>(routineNamed("GOMP_parallel"));
    watch != nullptr ? body(data) : next(body, data, threads, flags);
}
// NOLINTEND(readability-identifier-naming)

} // namespace residua
