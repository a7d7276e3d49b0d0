// Gauss-Seidel and SOR on a general matrix: x[i] += ω (b - A x)[i] / a[i][i], each row seeing the newest x.

#include "kernels/solvers/coloured_matrix.hpp"
#include "kernels/solvers/sor.hpp"
#include "kernels/solvers/steps.cuh"

namespace residua {
namespace {

/// Relaxes a row of one colour, and keeps a copy of x in the original numbering.
template <class Real>
struct Relax {
    Index first;
    const Index* order;
    const Real *b, *inverseDiagonal;
    Real omega;
    Real *sorted, *x;

    RESIDUA_HD void operator()(Index row, Real product) const {
        const Index i = first + row, unknown = order[i];
        const Real value = sorted[i] + omega * inverseDiagonal[i] * (b[i] - product);
        sorted[i] = value;
        x[unknown] = value;
    }
};

template <class Real>
class MulticolourSor final : public Iteration<Real> {
public:
    MulticolourSor(Setup<Real>& setup, double omega)
        : exec_(setup.exec), a_(setup.product()), progress_(setup.progress), omega_(omega), coloured_(setup),
          inverseDiagonal_(reciprocals<Real>(exec_, diagonalOf(exec_, *coloured_.csr))),
          blocks_(coloured_.split<Real>(exec_, std::exchange(coloured_.csr, nullptr))), sortedB_(setup.vector()),
          sortedX_(setup.vector()), x_(setup.vector()) {}

    void start(const Real* b) override {
        b_ = b;
        sortedX_.clear();
        x_.clear();
        forEach(exec_, a_->rows(), Gather<Real>{coloured_.order.data(), b, sortedB_.data()});
    }

    void step(std::int64_t /*done*/) override {
        for (std::size_t colour = 0; colour < blocks_.size(); ++colour)
            multiply(blocks_[colour], sortedX_.data(),
                     Relax<Real>{coloured_.colours[colour].first, coloured_.order.data(), sortedB_.data(),
                                 inverseDiagonal_.data(), omega_, sortedX_.data(), x_.data()});
        multiply(*a_, x_.data(), ResidualSquare<Real>{b_}, RecordNorm{progress_});
    }

    const Real* solution(std::int64_t /*done*/) override { return x_.data(); }

private:
    Executor& exec_;
    std::shared_ptr<const Operator<Real>> a_;
    Progress* progress_;
    Real omega_;
    ColouredMatrix coloured_;
    Buffer<Real> inverseDiagonal_;
    std::vector<Operator<Real>> blocks_;
    Buffer<Real> sortedB_, sortedX_, x_;
    const Real* b_ = nullptr;
};

template <class Real>
class SerialGaussSeidel final : public Iteration<Real> {
public:
    explicit SerialGaussSeidel(Setup<Real>& setup)
        : matrix_(setup.matrix.host()), a_(setup.product()), progress_(setup.progress),
          inverseDiagonal_(setup.inverseDiagonal()), x_(setup.vector()) {
        if (setup.exec.onGpu())
            throw Unsuitable("The natural order is one serial sweep, which runs on the CPU only.",
                             "Use the CPU, or the order by colour.");
    }

    void start(const Real* b) override {
        b_ = b;
        x_.clear();
    }

    void step(std::int64_t /*done*/) override {
        Real* x = x_.data();
        for (Index row = 0; row < matrix_.rows; ++row) {
            Real r = b_[row];
            matrix_.forEachInRow(row, [&](Index column, double a) { r -= static_cast<Real>(a) * x[column]; });
            x[row] += inverseDiagonal_.data()[row] * r;
        }
        multiply(*a_, x, ResidualSquare<Real>{b_}, RecordNorm{progress_});
    }

    const Real* solution(std::int64_t /*done*/) override { return x_.data(); }

private:
    const Matrix& matrix_;
    std::shared_ptr<const Operator<Real>> a_;
    Progress* progress_;
    Buffer<Real> inverseDiagonal_, x_;
    const Real* b_ = nullptr;
};

} // namespace

template <class Real>
std::unique_ptr<Iteration<Real>> makeMulticolourSor(Setup<Real>& setup, double omega) {
    return std::make_unique<MulticolourSor<Real>>(setup, omega);
}

template <class Real>
std::unique_ptr<Iteration<Real>> makeSerialGaussSeidel(Setup<Real>& setup) {
    return std::make_unique<SerialGaussSeidel<Real>>(setup);
}

template std::unique_ptr<Iteration<double>> makeMulticolourSor(Setup<double>&, double);
template std::unique_ptr<Iteration<float>> makeMulticolourSor(Setup<float>&, double);
template std::unique_ptr<Iteration<double>> makeSerialGaussSeidel(Setup<double>&);
template std::unique_ptr<Iteration<float>> makeSerialGaussSeidel(Setup<float>&);

} // namespace residua
