// Supernodal Cholesky (Chen, Davis, Hager and Rajamanickam, 2008).

#include "kernels/solvers/direct/suitesparse.hpp"

#include <cholmod.h>

#include <algorithm>
#include <new>

namespace residua::suitesparse {
namespace {

class Cholesky final : public Factors {
public:
    explicit Cholesky(Rows& triangle) {
        isCholesky = true;
        cholmod_l_start(&common_);
        common_.print = 0;

        common_.quick_return_if_not_posdef = 1;
        common_.final_ll = 1; // LDLᵀ would pass an indefinite matrix without pivoting
        common_.nmethods = 1;
        if (triangle.values.empty()) // no factor is wanted
            common_.supernodal = CHOLMOD_SIMPLICIAL;
        a_.nrow = a_.ncol = triangle.size();
        a_.nzmax = triangle.columns.size();
        a_.p = triangle.start.data();
        a_.i = triangle.columns.data();
        a_.x = triangle.values.data();
        a_.stype = a_.packed = 1;
        a_.itype = CHOLMOD_LONG;
        a_.xtype = triangle.values.empty() ? CHOLMOD_PATTERN : CHOLMOD_REAL;
    }

    ~Cholesky() override {
        for (cholmod_dense** vector : {&x_, &y_, &e_})
            cholmod_l_free_dense(vector, &common_);
        cholmod_l_free_factor(&factor_, &common_);
        cholmod_l_finish(&common_);
    }

    Cholesky(const Cholesky&) = delete;
    Cholesky& operator=(const Cholesky&) = delete;

    void analyse(bool mayDissect) {
        tryOrdering(CHOLMOD_AMD);
        if (mayDissect && operations > 4 * dissectionCost * static_cast<double>(a_.nzmax))
            tryOrdering(CHOLMOD_METIS);
    }

    Ordering ordering() const {
        const auto* order = static_cast<const std::int64_t*>(factor_->Perm);
        return {{order, order + factor_->n}, operations, entries};
    }

    double bytes() const {
        return sizeof(double) * std::max(entries, static_cast<double>(factor_->xsize + factor_->maxcsize));
    }

    bool factorise() {
        cholmod_l_factorize(&a_, factor_, &common_);
        requireMemory();
        return factor_->minor == factor_->n;
    }

    void solve(const double* b, double* x, bool /*transposed*/) override {
        const std::size_t n = factor_->n;
        cholmod_dense given{n, 1, n, n, const_cast<double*>(b), nullptr, CHOLMOD_REAL, CHOLMOD_DOUBLE};
        cholmod_l_solve2(CHOLMOD_A, factor_, &given, nullptr, &x_, nullptr, &y_, &e_, &common_);
        requireMemory();
        std::copy_n(static_cast<const double*>(x_->x), n, x);
    }

private:
    /// Keeps the earlier one if that was better.
    void tryOrdering(int method) {
        common_.method[0].ordering = method;
        cholmod_factor* found = cholmod_l_analyze(&a_, &common_);
        requireMemory();
        if (factor_ == nullptr || common_.fl < operations) {
            std::swap(found, factor_);
            operations = common_.fl;
            entries = common_.lnz;
        }
        cholmod_l_free_factor(&found, &common_);
    }

    void requireMemory() const {
        if (common_.status < CHOLMOD_OK)
            throw std::bad_alloc();
    }

    cholmod_common common_{};
    cholmod_sparse a_{}; ///< borrowed until it is factorised
    cholmod_factor* factor_ = nullptr;
    cholmod_dense *x_ = nullptr, *y_ = nullptr, *e_ = nullptr;
};

} // namespace

std::unique_ptr<Factors> cholesky(Rows& triangle, const Forecast& forecast) {
    auto factors = std::make_unique<Cholesky>(triangle);
    factors->analyse(true);
    forecast(factors->operations, factors->bytes());
    return factors->factorise() ? std::move(factors) : nullptr;
}

Ordering orderingOf(Rows& triangle, bool mayDissect) {
    Cholesky factors(triangle);
    factors.analyse(mayDissect);
    return factors.ordering();
}

} // namespace residua::suitesparse
