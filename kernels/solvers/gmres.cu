// Restarted GMRES (Saad and Schultz, 1986), preconditioned on the right. Classical Gram-Schmidt, done twice, is as
// accurate as the modified form and takes several dot products in one pass. The flexible form (Saad, 1993) keeps each
// preconditioned vector too, and makes x of those.

#include "kernels/solvers/krylov.cuh"

namespace residua {
namespace {

constexpr int dotsAtOnce = 4;

/// The small least-squares problem, in device memory.
struct Hessenberg {
    int length; ///< of a cycle
    double* memory;

    static std::size_t sizeFor(int length) { return static_cast<std::size_t>(length + 5) * (length + dotsAtOnce); }
    RESIDUA_HD double* column(int j) const { return memory + j * (length + dotsAtOnce); }
    RESIDUA_HD double* cosines() const { return column(length); }
    RESIDUA_HD double* sines() const { return column(length + 1); }
    RESIDUA_HD double* rhs() const { return column(length + 2); }
    /// How much of each basis vector the next Combine takes.
    RESIDUA_HD double* weights() const { return column(length + 3); }
    RESIDUA_HD double& newestNorm() const { return *column(length + 4); }
};

template <class Real>
struct Basis {
    Real* memory;
    std::int64_t n;
    RESIDUA_HD Real* operator[](int j) const { return memory + j * n; }
};

template <class Real>
struct Normalise {
    Hessenberg h;
    const Real* w;
    Real* v;
    RESIDUA_HD void operator()(Index i) const { v[i] = static_cast<Real>(w[i] / h.newestNorm()); }
};

template <class Real>
struct Project {
    const Real* v[dotsAtOnce];
    const Real* w;
    RESIDUA_HD Sums<dotsAtOnce> operator()(Index i) const {
        return {{times(v[0][i], w[i]), times(v[1][i], w[i]), times(v[2][i], w[i]), times(v[3][i], w[i])}};
    }
};

struct AddProjections {
    Hessenberg h;
    int j, first;
    RESIDUA_HD void operator()(const Sums<dotsAtOnce>& sums) const {
        for (int k = first; k < first + dotsAtOnce; ++k) {
            h.column(j)[k] += k <= j ? sums[k - first] : 0;
            h.weights()[k] = k <= j ? -sums[k - first] : 0;
        }
    }
};

/// to = from + a few basis vectors by their weights: a fixed number, which the CPU can vectorise, or on a GPU all.
template <class Real>
struct Combine {
    const Real* v[dotsAtOnce];
    const double* weights; ///< zero past the last vector
    const Real* from;
    Real* to;
    Basis<Real> further = {};
    int count = 0; ///< with those, of which only a GPU takes any
    RESIDUA_HD Sums<1> operator()(Index i) const {
        double sum = from[i];
        sum += weights[0] * v[0][i] + weights[1] * v[1][i] + (weights[2] * v[2][i] + weights[3] * v[3][i]);
#ifdef __CUDA_ARCH__
        for (int k = dotsAtOnce; k < count; ++k)
            sum += weights[k] * further[k][i];
#endif
        to[i] = static_cast<Real>(sum);
        return {{sum * sum}};
    }
};

/// Takes the norm of what is left of w. If that completes column j, rotates it into the triangle.
struct EndColumn {
    static constexpr int noColumn = -1, noNorm = -2;
    Hessenberg h;
    int j;
    Progress* progress;

    RESIDUA_HD void operator()(const Sums<1>& squares) const {
        if (j == noNorm)
            return;
        const double below = h.newestNorm() = sqrt(squares[0]);
        if (j == noColumn)
            return;
        double *column = h.column(j), *c = h.cosines(), *s = h.sines(), *rhs = h.rhs();
        for (int k = 0; k < j; ++k) {
            const double upper = c[k] * column[k] + s[k] * column[k + 1];
            column[k + 1] = c[k] * column[k + 1] - s[k] * column[k];
            column[k] = upper;
        }
        const double pivot = hypot(column[j], below);
        if (pivot == 0) {
            progress->stop(brokeDown);
            return;
        }
        c[j] = column[j] / pivot;
        s[j] = below / pivot;
        column[j] = pivot;
        rhs[j + 1] = -s[j] * rhs[j];
        rhs[j] *= c[j];
        progress->record(fabs(rhs[j + 1]));
        // Even at its target the method cannot go on without a restart.
        if (j + 1 == h.length && progress->halt != blewUp)
            progress->halt = cycleEnded;
    }
};

struct BeginCycle {
    Hessenberg h;
    RESIDUA_HD void operator()(Index /*only*/) const { h.rhs()[0] = h.newestNorm(); }
};

struct SolveTriangle {
    Hessenberg h;
    int count;
    RESIDUA_HD void operator()(Index /*only*/) const {
        double* y = h.weights();
        for (int k = count; k < count + dotsAtOnce; ++k)
            y[k] = 0;
        for (int k = count - 1; k >= 0; --k) {
            double sum = h.rhs()[k];
            for (int j = k + 1; j < count; ++j)
                sum -= h.column(j)[k] * y[j];
            y[k] = sum / h.column(k)[k];
        }
    }
};

template <class Real>
class Gmres final : public IterativeMethod<Real> {
public:
    Gmres(Setup<Real>& setup, bool flexible)
        : exec_(setup.exec), n_(setup.unknowns()),
          length_(std::min(static_cast<Index>(*setup.spec.number("restart")), n_)), a_(setup.product()),
          m_(std::move(setup.preconditioner)), progress_(setup.progress), small_(exec_, Hessenberg::sizeFor(length_)),
          vectors_(exec_, static_cast<std::size_t>(length_) * n_),
          preconditionedVectors_(exec_, flexible && m_ ? vectors_.size() : 0), w_(setup.vector()), z_(setup.vector()),
          x_(setup.vector()), h_{length_, small_.data()}, basis_{vectors_.data(), n_} {
        // On average a step meets half of the basis four times, and w once for each few dot products.
        const double held = (length_ + 1) / 2.0;
        const double aPass = 2 * held + held / dotsAtOnce + (exec_.onGpu() ? 1 : 2 * held / dotsAtOnce);
        setup.record.cost = krylovCost(*a_, m_.get(), 1, (isFlexible() ? 1 : 2) * aPass + 7);
    }

    void start(const Real* b) override {
        small_.clear();
        reduce(exec_, n_, Combine<Real>{{b, b, b, b}, h_.weights(), b, w_.data()},
               EndColumn{h_, EndColumn::noColumn, progress_});
        forEach(exec_, 1, BeginCycle{h_});
    }

    void step(std::int64_t done) override {
        if (done >= length_) // queued behind the end of the cycle
            return;
        const auto j = static_cast<int>(done);
        Real* w = w_.data();
        forEach(exec_, n_, Normalise<Real>{h_, w, basis_[j]});
        multiply(*a_, preconditioned(basis_[j], isFlexible() ? preconditionedBasis()[j] : z_.data()), StoreIn<Real>{w});
        // A strong preconditioner, which is what the flexible form is for, leaves little for a second pass to mend.
        for (int pass = isFlexible() ? 1 : 0; pass < 2; ++pass) {
            for (int first = 0; first <= j; first += dotsAtOnce)
                reduce(exec_, n_, projection(first, j), AddProjections{h_, j, first});
            combine(basis_, j + 1, w, pass == 1 ? j : EndColumn::noColumn);
        }
    }

    const Real* solution(std::int64_t done) override {
        const auto count = static_cast<int>(done);
        forEach(exec_, 1, SolveTriangle{h_, count});
        x_.clear();
        combine(isFlexible() ? preconditionedBasis() : basis_, count, x_.data(), EndColumn::noNorm);
        return isFlexible() ? x_.data() : preconditioned(x_.data(), z_.data());
    }

    std::int64_t repeatsFrom() const override { return this->never; }

private:
    bool isFlexible() const { return !preconditionedVectors_.empty(); }
    Basis<Real> preconditionedBasis() const { return {preconditionedVectors_.data(), n_}; }

    const Real* preconditioned(const Real* v, Real* z) {
        if (!m_)
            return v;
        m_->apply(v, z);
        return z;
    }

    /// Adds the first `count` vectors, by their weights, to `sum`. `column` is for EndColumn.
    void combine(const Basis<Real>& vectors, int count, Real* sum, int column) {
        const int step = exec_.onGpu() ? count : dotsAtOnce;
        for (int first = 0; first < count; first += step) {
            Combine<Real> some{{}, h_.weights() + first, sum, sum, vectors, count};
            for (int k = 0; k < dotsAtOnce; ++k)
                some.v[k] = vectors[std::min(first + k, count - 1)];
            reduce(exec_, n_, some, EndColumn{h_, first + step < count ? EndColumn::noNorm : column, progress_});
        }
    }

    Project<Real> projection(int first, int last) const {
        Project<Real> project{{}, w_.data()};
        for (int k = 0; k < dotsAtOnce; ++k)
            project.v[k] = basis_[std::min(first + k, last)];
        return project;
    }

    Executor& exec_;
    Index n_;
    int length_;
    std::shared_ptr<const Operator<Real>> a_;
    std::unique_ptr<LinearOperator<Real>> m_;
    Progress* progress_;
    Buffer<double> small_;
    Buffer<Real> vectors_, preconditionedVectors_, w_, z_, x_;

    Hessenberg h_;
    Basis<Real> basis_;
};

} // namespace

Factory gmresFactory() {
    return factoryOf<Gmres, false>();
}

Factory fgmresFactory() {
    return factoryOf<Gmres, true>();
}

} // namespace residua
