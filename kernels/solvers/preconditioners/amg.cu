// One V-cycle of algebraic multigrid. All of the set-up but the coarsest level's inverse runs on the executor.

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/factories.hpp"
#include "kernels/solvers/lanczos.hpp"
#include "kernels/solvers/preconditioners/prolongation.hpp"
#include "kernels/solvers/steps.cuh"

#include <cfloat>
#include <numbers>
#include <string>

namespace residua {
namespace {

constexpr Index coarseEnough = 120;

struct RowSumOverDiagonal {
    CsrView a;
    const double* diagonal;
    RESIDUA_HD Largest<double> operator()(Index row) const {
        double sum = 0;
        for (Index k = a.start[row]; k < a.start[row + 1]; ++k)
            sum += fabs(a.values[k]);
        return {diagonal[row] != 0 ? sum / fabs(diagonal[row]) : 0};
    }
};

struct RaiseDiagonal {
    RowSumOverDiagonal ratio;
    double most;
    double* diagonal;
    RESIDUA_HD void operator()(Index row) const { diagonal[row] *= fmax(1.0, ratio(row).value / most); }
};

/// The spectral radius of D⁻¹A from above: Gershgorin's bound, or Lanczos's estimate with a margin. If that is large, D
/// is raised in the heaviest rows, since one of them would weaken the smoother in all.
double boundRadius(const DeviceCsr& csr, const Operator<double>& a, Buffer<double>& diagonal, bool symmetric) {
    constexpr double most = 4, mostByLanczos = 16;
    const RowSumOverDiagonal ratio{csr.view(), diagonal.data()};
    const double bound = sumOf(a.executor(), csr.rows, ratio, csr.rowCost()).value;
    const double estimate = symmetric ? 1.08 * Lanczos(a, diagonal, false).advance(10).greatest : bound;
    if (const double radius = estimate < bound ? estimate : bound; radius <= (symmetric ? mostByLanczos : most))
        return std::max(1.0, radius);
    forEach(a.executor(), csr.rows, RaiseDiagonal{ratio, most, diagonal.data()}, csr.rowCost());
    return most;
}

Matrix inverseOf(const DeviceCsr& a) {
    const std::vector<Index> start = a.start.download(), columns = a.columns.download();
    const std::vector<double> values = a.values.download();
    std::vector<double> dense(static_cast<std::size_t>(a.rows) * a.rows);
    for (Index row = 0; row < a.rows; ++row)
        for (Index k = start[row]; k < start[row + 1]; ++k)
            dense[static_cast<std::size_t>(row) * a.rows + columns[k]] = values[k];
    return Matrix::dense(a.rows, a.rows, generalisedInverse(dense, a.rows));
}

struct RoundToSingle {
    double* values;
    RESIDUA_HD void operator()(Index k) const {
        values[k] = static_cast<float>(fmin(fmax(values[k], -double{FLT_MAX}), double{FLT_MAX}));
    }
};

template <class Real>
struct StoreResidual {
    const Real* b;
    Real* r;
    RESIDUA_HD void operator()(Index i, Real product) const { r[i] = b[i] - product; }
};

template <class Real>
struct AddTo {
    Real* x;
    RESIDUA_HD void operator()(Index i, Real product) const { x[i] += product; }
};

template <class Real>
class Amg final : public Preconditioner<Real> {
public:
    explicit Amg(Setup<Real>& setup) : exec_(setup.exec), sweeps_(setup.system.nearNullSpace.modes > 1 ? 3 : 2) {
        const CancelScope scope(setup.control, "Building the multigrid levels");
        auto csr = setup.matrix.csr();
        Modes modes = Modes::from(exec_, setup.system.nearNullSpace, csr->rows);
        Remark sizes(Reason::multigridLevels, csr->rows);
        while (csr && csr->rows > coarseEnough) {
            csr = addLevel(setup, csr, modes);
            if (csr)
                sizes.numbers.push_back(csr->rows);
        }
        if (csr) {
            coarsestInverse_ = inverseOf(*csr);
            coarsest_.emplace(exec_, coarsestInverse_);
        }
        setup.record.notes.push_back(std::move(sizes));
    }

    void apply(const Real* r, Real* z) override { cycle(0, r, z); }

    IterationCost cost() const override {
        const auto entries = [](const Operator<Real>& a) { return static_cast<double>(a.view().rowCost) * a.rows(); };
        IterationCost total{levels_.empty() ? 1.0 : 0.0, coarsest_ ? coarsest_->bytes() : 0};
        const auto add = [&](const Operator<Real>& a, int times, int vectorsEach) {
            total.products += times * entries(a) / entries(*levels_.front().a);
            total.bytes += times * (a.bytes() + static_cast<double>(vectorsEach * sizeof(Real)) * a.rows());
        };
        for (const Level& level : levels_) {
            add(*level.a, 2 * sweeps_, 4);
            if (level.toCoarse)
                add(*level.fromCoarse, 2, 2);
        }
        return total;
    }

private:
    struct Level {
        std::shared_ptr<const Operator<Real>> a;
        double radius = 0;
        Buffer<Real> inverseDiagonal, spare;
        std::optional<Operator<Real>> toCoarse, fromCoarse; ///< none if nothing could be aggregated
        Buffer<Real> coarseB, coarseX;
    };

    /// Returns the next level's matrix, or null if there is none, and makes `modes` that level's.
    std::shared_ptr<const DeviceCsr> addLevel(Setup<Real>& setup, const std::shared_ptr<const DeviceCsr>& csr,
                                              Modes& modes) {
        const bool finest = levels_.empty();
        Level& level = levels_.emplace_back();
        level.a = finest ? setup.product() : std::make_shared<const Operator<Real>>(exec_, csr);
        // The radius is found in double precision. Saved runs replay only while it keeps every bit, which depends on
        // the layout: a CPU takes the finest level's from compressed rows.
        auto exact = std::make_shared<const Operator<double>>(exec_, csr, Packing::rows);
        if (finest && exec_.onGpu())
            exact = setup.matrix.template product<double>();
        else if constexpr (std::is_same_v<Real, double>)
            exact = finest ? exact : level.a;
        Buffer<double> diagonal = diagonalOf(exec_, *csr);
        level.radius = boundRadius(*csr, *exact, diagonal, setup.symmetric);
        level.inverseDiagonal = reciprocals<Real>(exec_, diagonal);
        level.spare = Buffer<Real>(exec_, csr->rows);

        Prolongation prolongation = smoothedProlongation(exec_, *csr, diagonal, level.radius, modes);
        const Index coarseRows = prolongation.matrix.cols;
        if (coarseRows == 0 || coarseRows > 0.9 * csr->rows)
            return nullptr;
        modes = std::move(prolongation.coarseModes);
        const auto p = std::make_shared<const DeviceCsr>(std::move(prolongation.matrix));
        // Rounded, P is in either precision the very one that the coarse matrix Pᵀ A P is made from.
        forEach(exec_, p->entries(), RoundToSingle{p->values.data()});
        const auto r = std::make_shared<const DeviceCsr>(transpose(exec_, *p));
        level.fromCoarse.emplace(exec_, p);
        level.toCoarse.emplace(exec_, r);
        level.coarseB = Buffer<Real>(exec_, coarseRows);
        level.coarseX = Buffer<Real>(exec_, coarseRows);
        return std::make_shared<const DeviceCsr>(multiply(exec_, *r, *csr, *p));
    }

    /// Jacobi sweeps with these weights make Chebyshev's polynomial of the fourth kind (Lottes, 2023).
    Real weightOf(const Level& level, int sweep) const {
        const double angle = 2 * std::numbers::pi * (sweeps_ - sweep) / (2 * sweeps_ + 1);
        return static_cast<Real>(2 / (level.radius * (1 - std::cos(angle))));
    }

    void cycle(std::size_t depth, const Real* b, Real* result) {
        if (depth == levels_.size()) {
            multiply(*coarsest_, b, StoreIn<Real>{result});
            return;
        }
        const Level& level = levels_[depth];
        // The sweeps go back and forth between two vectors, an odd number of times.
        Real *x = level.spare.data(), *other = result;
        const auto smooth = [&](int sweep) {
            multiply(*level.a, x,
                     JacobiSweep<Real, false>{b, level.inverseDiagonal.data(), weightOf(level, sweep), x, other});
            std::swap(x, other);
        };

        forEach(exec_, level.a->rows(), ScaleByDiagonal<Real>{level.inverseDiagonal.data(), weightOf(level, 0), b, x});
        for (int sweep = 1; sweep < sweeps_; ++sweep)
            smooth(sweep);
        if (level.toCoarse) {
            multiply(*level.a, x, StoreResidual<Real>{b, other});
            multiply(*level.toCoarse, other, StoreIn<Real>{level.coarseB.data()});
            cycle(depth + 1, level.coarseB.data(), level.coarseX.data());
            multiply(*level.fromCoarse, level.coarseX.data(), AddTo<Real>{x});
        }
        for (int sweep = 0; sweep < sweeps_; ++sweep)
            smooth(sweep);
    }

    Executor& exec_;
    int sweeps_;
    std::vector<Level> levels_;
    Matrix coarsestInverse_;
    std::optional<Operator<Real>> coarsest_;
};

} // namespace

Factory<Preconditioner> amgFactory() {
    return factoryOf<Preconditioner, Amg>();
}

} // namespace residua
