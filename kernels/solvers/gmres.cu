// Restarted GMRES (Saad and Schultz, 1986), preconditioned on the right. Classical Gram-Schmidt, done twice, is as
// accurate as the modified form and takes several dot products in one pass.

#include "kernels/solvers/factories.hpp"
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
        Sums<dotsAtOnce> sums;
        for (int k = 0; k < dotsAtOnce; ++k)
            sums.of[k] = times(v[k][i], w[i]);
        return sums;
    }
};

struct AddProjections {
    Hessenberg h;
    int j, first;
    RESIDUA_HD void operator()(const Sums<dotsAtOnce>& sums) const {
        for (int k = first; k < first + dotsAtOnce && k <= j; ++k) {
            h.column(j)[k] += sums[k - first];
            h.weights()[k] = -sums[k - first];
        }
    }
};

/// to = from + the first `count` basis vectors by their weights.
template <class Real>
struct Combine {
    Hessenberg h;
    Basis<Real> basis;
    int count;
    const Real* from;
    Real* to;

    RESIDUA_HD Sums<1> operator()(Index i) const {
        const double* weights = h.weights();
        double sum = from[i];
        for (int k = 0; k < count; ++k)
            sum += weights[k] * basis[k][i];
        to[i] = static_cast<Real>(sum);
        return {{sum * sum}};
    }
};

/// Takes the norm of what is left of w. If that completes column j, rotates it into the triangle.
struct EndColumn {
    static constexpr int noColumn = -1;
    Hessenberg h;
    int j;
    Progress* progress;

    RESIDUA_HD void operator()(const Sums<1>& squares) const {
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
    explicit Gmres(Setup<Real>& setup)
        : exec_(setup.exec), n_(setup.unknowns()), length_(std::min(setup.settings.restart, n_)), a_(setup.product()),
          m_(std::move(setup.preconditioner)), progress_(setup.progress), small_(exec_, Hessenberg::sizeFor(length_)),
          vectors_(exec_, static_cast<std::size_t>(length_) * n_), w_(setup.vector()), z_(setup.vector()),
          x_(setup.vector()), unusedSum_(exec_, 1), h_{length_, small_.data()}, basis_{vectors_.data(), n_} {
        // On average a step meets half of the basis four times, and w once for each few dot products.
        const double held = (length_ + 1) / 2.0;
        setup.record.cost = krylovCost(*a_, m_.get(), 1, 4 * held + 2 * held / dotsAtOnce + 9);
    }

    void start(const Real* b) override {
        small_.clear();
        reduce(exec_, n_, Combine<Real>{h_, basis_, 0, b, w_.data()}, EndColumn{h_, EndColumn::noColumn, progress_});
        forEach(exec_, 1, BeginCycle{h_});
    }

    void step(std::int64_t done) override {
        if (done >= length_) // queued behind the end of the cycle
            return;
        const auto j = static_cast<int>(done);
        Real* w = w_.data();
        forEach(exec_, n_, Normalise<Real>{h_, w, basis_[j]});
        multiply(*a_, preconditioned(basis_[j]), StoreIn<Real>{w});
        for (const int column : {EndColumn::noColumn, j}) {
            for (int first = 0; first <= j; first += dotsAtOnce)
                reduce(exec_, n_, projection(first, j), AddProjections{h_, j, first});
            reduce(exec_, n_, Combine<Real>{h_, basis_, j + 1, w, w}, EndColumn{h_, column, progress_}, j + 1);
        }
    }

    const Real* solution(std::int64_t done) override {
        const auto count = static_cast<int>(done);
        forEach(exec_, 1, SolveTriangle{h_, count});
        x_.clear();
        reduce(exec_, n_, Combine<Real>{h_, basis_, count, x_.data(), x_.data()}, StoreAt<Sums<1>>{unusedSum_.data()});
        return preconditioned(x_.data());
    }

    std::int64_t repeatsFrom() const override { return this->never; }

private:
    const Real* preconditioned(const Real* v) {
        if (!m_)
            return v;
        m_->apply(v, z_.data());
        return z_.data();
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
    std::unique_ptr<Preconditioner<Real>> m_;
    Progress* progress_;
    Buffer<double> small_;
    Buffer<Real> vectors_, w_, z_, x_;
    Buffer<Sums<1>> unusedSum_;
    Hessenberg h_;
    Basis<Real> basis_;
};

} // namespace

Factory<IterativeMethod> gmresFactory() {
    return factoryOf<IterativeMethod, Gmres>();
}

} // namespace residua
