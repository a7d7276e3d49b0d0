// Multifrontal LU with threshold pivoting (Davis, 2004).

#include "kernels/solvers/direct/suitesparse.hpp"

#include <umfpack.h>

#include <array>

#include <new>

namespace residua::suitesparse {
namespace {

class Lu final : public Factors {
public:
    explicit Lu(bool isComplex) : isComplex_(isComplex) {
        umfpack_dl_defaults(control_.data());
        control_[UMFPACK_IRSTEP] = 0; // the caller refines
    }

    ~Lu() override {
        (isComplex_ ? umfpack_zl_free_symbolic : umfpack_dl_free_symbolic)(&symbolic_);
        (isComplex_ ? umfpack_zl_free_numeric : umfpack_dl_free_numeric)(&numeric_);
    }

    Lu(const Lu&) = delete;
    Lu& operator=(const Lu&) = delete;

    /// Only the symmetric strategy foresees its work. The other has bounds that lie far too high, and tells nothing.
    void analyse(const Rows& a, int ordering) {
        (isComplex_ ? umfpack_zl_free_symbolic : umfpack_dl_free_symbolic)(&symbolic_);
        control_[UMFPACK_ORDERING] = ordering;
        const std::int64_t n = a.size();
        check(isComplex_ ? umfpack_zl_symbolic(n, n, a.start.data(), a.columns.data(), a.values.data(), nullptr,
                                               &symbolic_, control_.data(), info_.data())
                         : umfpack_dl_symbolic(n, n, a.start.data(), a.columns.data(), a.values.data(), &symbolic_,
                                               control_.data(), info_.data()));
        const bool isForeseen = info_[UMFPACK_STRATEGY_USED] == UMFPACK_STRATEGY_SYMMETRIC;
        operations = isForeseen ? info_[UMFPACK_SYMMETRIC_FLOPS] : 0;
        entries = isForeseen ? info_[UMFPACK_SYMMETRIC_LUNZ] : 0;
        mostOperations = isForeseen ? operations : info_[UMFPACK_FLOPS_ESTIMATE] / 10;
    }

    /// Of a real matrix.
    void follow(const Rows& a, const Ordering& given) {
        control_[UMFPACK_STRATEGY] = UMFPACK_STRATEGY_SYMMETRIC;

        check(umfpack_dl_qsymbolic(a.size(), a.size(), a.start.data(), a.columns.data(), a.values.data(),
                                   given.order.data(), &symbolic_, control_.data(), info_.data()));
        operations = 2 * given.operations;
        entries = 2 * given.entries;
    }

    bool factorise(const Rows& a) {
        const int status =
            check(isComplex_ ? umfpack_zl_numeric(a.start.data(), a.columns.data(), a.values.data(), nullptr, symbolic_,
                                                  &numeric_, control_.data(), info_.data())
                             : umfpack_dl_numeric(a.start.data(), a.columns.data(), a.values.data(), symbolic_,
                                                  &numeric_, control_.data(), info_.data()));
        operations = info_[UMFPACK_FLOPS];
        entries = info_[UMFPACK_LNZ] + info_[UMFPACK_UNZ];
        return status == UMFPACK_OK;
    }

    /// It holds the factors of Aᵀ. The transpose of a real equivalent stands for the conjugate transpose.
    void solve(const double* b, double* x, bool transposed) override {
        if (!isComplex_) {
            check(umfpack_dl_solve(transposed ? UMFPACK_A : UMFPACK_At, nullptr, nullptr, nullptr, x, b, numeric_,
                                   control_.data(), nullptr));
            return;
        }
        const auto values = static_cast<std::size_t>(2 * info_[UMFPACK_NROW]);
        const auto conjugate = [&](double* vector) {
            for (std::size_t k = 1; k < values && transposed; k += 2)
                vector[k] = -vector[k];
        };
        std::vector<double> given(b, b + values);
        conjugate(given.data());
        check(umfpack_zl_solve(transposed ? UMFPACK_A : UMFPACK_Aat, nullptr, nullptr, nullptr, nullptr, x, nullptr,
                               given.data(), nullptr, numeric_, control_.data(), nullptr));
        conjugate(x);
    }

    double mostOperations = 0; ///< a guess where they are not foreseen

private:
    /// Valid input leaves a lack of memory as the only error.
    static int check(int status) {
        if (status < 0)
            throw std::bad_alloc();
        return status;
    }

    bool isComplex_;
    std::array<double, UMFPACK_CONTROL> control_{};
    std::array<double, UMFPACK_INFO> info_{};
    void *symbolic_ = nullptr, *numeric_ = nullptr;
};

} // namespace

std::unique_ptr<Factors> lu(const Rows& rows, const Ordering& given, const Forecast& forecast) {
    if (rows.columns.empty())
        return nullptr;
    auto factors = std::make_unique<Lu>(rows.isComplex);
    if (given.order.empty())
        factors->analyse(rows, UMFPACK_ORDERING_AMD);
    else
        factors->follow(rows, given);
    if (factors->mostOperations > 2 * dissectionCost * static_cast<double>(rows.columns.size()))
        factors->analyse(rows, UMFPACK_ORDERING_METIS);
    forecast(factors->operations, factors->entries * sizeof(double) * (rows.isComplex ? 2 : 1));
    return factors->factorise(rows) ? std::move(factors) : nullptr;
}

} // namespace residua::suitesparse
