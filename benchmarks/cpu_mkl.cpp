// MKL's inspector-executor sparse BLAS, told of the products to come, with its merged calls wherever one fits.

#include "benchmarks/cpu_peers.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/buffer.hpp"

#include <fmt/format.h>
#include <mkl_cblas.h>
#include <mkl_service.h>
#include <mkl_spblas.h>

#include <cmath>

namespace residua::benchmark {
namespace {

constexpr matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT};
constexpr sparse_operation_t plain = SPARSE_OPERATION_NON_TRANSPOSE;

void check(sparse_status_t status) {
    if (status != SPARSE_STATUS_SUCCESS)
        throw std::runtime_error(fmt::format("An MKL call failed with status {}.", static_cast<int>(status)));
}

class MklPeer final : public Peer {
public:
    explicit MklPeer(const LinearSystem& system) : a_(*system.matrix), b_(system.rhs), n_(a_.rows) {
        mkl_set_dynamic(0);
        mkl_set_num_threads(hostThreads());
        if (a_.isDense())
            return;
        constexpr int expectedCalls = 10'000;
        auto* start = const_cast<Index*>(a_.rowStart.data());
        sparse_matrix_t handle = nullptr;
        check(mkl_sparse_d_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, n_, n_, start, start + 1,
                                      const_cast<Index*>(a_.columns.data()), const_cast<double*>(a_.values.data())));
        sparse_.reset(handle, mkl_sparse_destroy);
        check(mkl_sparse_set_mv_hint(handle, plain, general, expectedCalls));
        check(mkl_sparse_set_dotmv_hint(handle, plain, general, expectedCalls));
        check(mkl_sparse_set_memory_hint(handle, SPARSE_MEMORY_AGGRESSIVE));
        check(mkl_sparse_optimize(handle));
    }

    void multiply(const double* x, double* y) override {
        if (a_.isDense())
            cblas_dgemv(CblasRowMajor, CblasNoTrans, n_, n_, 1, a_.values.data(), n_, x, 1, 0, y, 1);
        else
            check(mkl_sparse_d_mv(plain, 1, sparse_.get(), general, x, 0, y));
    }

    PeerResult cg(int iterations) override {
        const Buffer<double> x = zeros(), r(exec_, b_), p = zeros(), q = zeros();
        const double first = dot(r, r);
        double rr = first, beta = 0;
        const Stopwatch watch;
        for (int iteration = 0; iteration < iterations; ++iteration) {
            combine(r, beta, p);
            const double alpha = rr / multiplyAndDot(p, q);
            add(alpha, p, x);
            add(-alpha, q, r);
            const double before = std::exchange(rr, dot(r, r));
            beta = rr / before;
        }
        return {watch.seconds(), std::sqrt(rr / first), x.download()};
    }

    PeerResult bicgstab(int iterations) override {
        const Buffer<double> x = zeros(), r(exec_, b_), shadow(exec_, b_), p = zeros(), v = zeros(), t = zeros();
        const double first = dot(r, r);
        double rr = first, rho = 1, alpha = 1, omega = 1;
        const Stopwatch watch;
        for (int iteration = 0; iteration < iterations; ++iteration) {
            const double before = std::exchange(rho, dot(shadow, r));
            add(-omega, v, p);
            combine(r, rho / before * alpha / omega, p);
            multiply(p.data(), v.data());
            alpha = rho / dot(shadow, v);
            add(alpha, p, x);
            add(-alpha, v, r);
            omega = multiplyAndDot(r, t);
            omega /= dot(t, t);
            add(omega, r, x);
            add(-omega, t, r);
            rr = dot(r, r);
        }
        return {watch.seconds(), std::sqrt(rr / first), x.download()};
    }

private:
    using Vector = const Buffer<double>&;

    /// From Residua's allocator, so that both get the same pages.
    Buffer<double> zeros() { return Buffer<double>::zeros(exec_, n_); }
    double dot(Vector x, Vector y) const { return cblas_ddot(n_, x.data(), 1, y.data(), 1); }
    void add(double factor, Vector x, Vector y) const { cblas_daxpy(n_, factor, x.data(), 1, y.data(), 1); }
    /// y = x + factor y.
    void combine(Vector x, double factor, Vector y) const { cblas_daxpby(n_, 1, x.data(), 1, factor, y.data(), 1); }
    /// y = A x; returns x·y.
    double multiplyAndDot(Vector x, Vector y) const {
        double sum = 0;
        check(mkl_sparse_d_dotmv(plain, 1, sparse_.get(), general, x.data(), 0, y.data(), &sum));
        return sum;
    }

    const Matrix& a_;
    std::span<const double> b_;
    Index n_;
    Executor exec_{Device::cpu()};
    std::shared_ptr<sparse_matrix> sparse_;
};

} // namespace

std::unique_ptr<Peer> makeMklPeer(const LinearSystem& system) {
    return std::make_unique<MklPeer>(system);
}

std::string mklVersion() {
    MKLVersion version{};
    mkl_get_version(&version);
    return fmt::format("MKL {}.{}", version.MajorVersion, version.UpdateVersion);
}

} // namespace residua::benchmark
