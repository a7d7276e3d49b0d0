// A factorisation as a preconditioner or a coarse solver. It runs on the host whatever the executor.

#include "kernels/solvers/direct/factors.hpp"
#include "kernels/solvers/setup.hpp"

#include <algorithm>

namespace residua {
namespace {

template <class Real>
class DirectOperator final : public LinearOperator<Real> {
public:
    /// The shift keeps the factors of a singular matrix, such as a coarse level with no fixed value, within bounds.
    explicit DirectOperator(Setup<Real>& setup)
        : exec_(setup.exec),
          factors_(factorise(setup.matrix.host(), {.mayBeDefinite = setup.symmetric, .shift = 1e-13}, setup.control)),
          staged_(setup.unknowns()), b_(staged_.size()), x_(staged_.size()),
          matrixEntries_(static_cast<double>(setup.matrix.host().storedEntries())) {
        if (!factors_)
            throw Unsuitable(Reason::zeroPivot);
    }

    void apply(const Real* r, Real* z) override {
        copy(staged_.data(), r);
        std::ranges::copy(staged_, b_.begin());
        factors_->solve(b_.data(), x_.data(), false);
        std::ranges::transform(x_, staged_.begin(), [](double value) { return static_cast<Real>(value); });
        copy(z, staged_.data());
    }

    IterationCost cost() const override {
        const double entries = (factors_->isCholesky ? 2 : 1) * factors_->entries;
        return {entries / matrixEntries_, entries * sizeof(double)};
    }

private:
    void copy(Real* to, const Real* from) {
        exec_.backend().copy(to, from, staged_.size() * sizeof(Real));
        exec_.synchronise();
    }

    Executor& exec_;
    std::unique_ptr<Factors> factors_;
    std::vector<Real> staged_;
    std::vector<double> b_, x_;
    double matrixEntries_;
};

} // namespace

Factory directFactory() {
    return factoryOf<DirectOperator>();
}

} // namespace residua
