// Eigen as its manual advises for several threads: rows stored together, and both triangles.

#include "benchmarks/cpu_peers.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/device.hpp"

#include <Eigen/IterativeLinearSolvers>

namespace residua::benchmark {
namespace {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor, Index>;
using Dense = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::VectorXd;

class EigenPeer final : public Peer {
public:
    explicit EigenPeer(const LinearSystem& system) : a_(*system.matrix), b_(system.rhs.data(), a_.rows) {
        Eigen::setNbThreads(hostThreads());
    }

    void multiply(const double* x, double* y) override {
        if (a_.isDense())
            multiplyInParts(Eigen::Map<const Dense>(a_.values.data(), a_.rows, a_.cols), x, y);
        else
            multiplyInParts(sparse(), x, y);
    }

    PeerResult cg(int iterations) override {
        return run<Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper, Eigen::IdentityPreconditioner>>(
            iterations);
    }
    PeerResult bicgstab(int iterations) override {
        return run<Eigen::BiCGSTAB<Sparse, Eigen::IdentityPreconditioner>>(iterations);
    }

private:
    Eigen::Map<const Sparse> sparse() const {
        return {a_.rows, a_.cols, a_.storedEntries(), a_.rowStart.data(), a_.columns.data(), a_.values.data()};
    }

    /// Left to itself, Eigen has one thread clear the result, and do all of a dense product.
    template <class Rows>
    static void multiplyInParts(const Rows& a, const double* x, double* y) {
        const std::int64_t parts = hostThreads();
#pragma omp parallel for num_threads(hostThreads())
        for (std::int64_t part = 0; part < parts; ++part) {
            const std::int64_t first = a.rows() * part / parts, count = a.rows() * (part + 1) / parts - first;
            Eigen::Map<Vector>(y + first, count).noalias() =
                a.middleRows(first, count) * Eigen::Map<const Vector>(x, a.cols());
        }
    }

    /// Each solve allocates its vectors anew. A solve of one iteration shows what that costs.
    template <class Method>
    PeerResult run(int iterations) {
        const Eigen::Map<const Sparse> a = sparse();
        Method method(a);
        method.setTolerance(0);
        Vector x = Vector::Zero(a_.rows);
        const auto secondsFor = [&](int count) {
            const Stopwatch watch;
            x = method.setMaxIterations(count).solve(b_);
            return watch.seconds();
        };
        const double first = secondsFor(1), all = secondsFor(iterations);
        if (method.iterations() != iterations)
            throw std::runtime_error("Eigen stopped early or restarted.");
        return {(all - first) * iterations / (iterations - 1), method.error(), {x.begin(), x.end()}};
    }

    const Matrix& a_;
    Eigen::Map<const Vector> b_;
};

} // namespace

std::unique_ptr<Peer> makeEigenPeer(const LinearSystem& system) {
    return std::make_unique<EigenPeer>(system);
}

std::string eigenVersion() {
    return "Eigen " EIGEN_VERSION_STRING;
}

} // namespace residua::benchmark
