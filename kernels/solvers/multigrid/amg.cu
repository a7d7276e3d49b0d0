// One V-cycle of algebraic multigrid. All of the set-up but the coarsest level's inverse runs on the executor.
// The smoother is Chebyshev's polynomial, merged into the products, unless the spec names a child for it.

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/lanczos.hpp"
#include "kernels/solvers/multigrid/coarsening.hpp"
#include "kernels/solvers/multigrid/modes.hpp"
#include "kernels/solvers/multigrid/observable_cycle.hpp"
#include "kernels/solvers/preconditioners/blocks.hpp"
#include "kernels/solvers/preconditioners/child_matrix.hpp"
#include "kernels/solvers/steps.cuh"

#include <cfloat>
#include <numbers>

namespace residua {
namespace {

constexpr Index mostForDenseInverse = 120, mostForCoarseChild = 5000;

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
struct Correct {
    const Real* correction;
    Real* x;
    RESIDUA_HD void operator()(Index i) const { x[i] += correction[i]; }
};

/// The child that smooths or solves one level, with the matrix that it is built from.
template <class Real>
class LevelChild {
public:
    /// `coarse` is null on the finest level.
    LevelChild(const SetupContext& setup, const SolverSpec& spec, const DeviceCsr* coarse)
        : correction_(setup.exec, coarse != nullptr ? coarse->rows : setup.unknowns()) {
        if (coarse == nullptr) {
            inverse_ = makeOperator<Real>(setup.forChild(spec));
            return;
        }
        inverse_ =
            matrix_.emplace(setup.exec, downloadSquare(*coarse), setup.symmetric).template build<Real>(setup, spec);
        matrix_->forms().endSetup();
    }

    LinearOperator<Real>& inverse() const { return *inverse_; }

    /// So many times x += M⁻¹ (b - A x), from zero or from the x that there is.
    void smooth(const Operator<Real>& a, const Real* b, Real* x, Real* spare, int sweeps, bool fromZero) {
        if (fromZero)
            inverse_->apply(b, x);
        for (int sweep = fromZero ? 1 : 0; sweep < sweeps; ++sweep) {
            multiply(a, x, StoreResidual<Real>{b, spare});
            inverse_->apply(spare, correction_.data());
            forEach(a.executor(), a.rows(), Correct<Real>{correction_.data(), x});
        }
    }

private:
    std::optional<ChildMatrix> matrix_;
    std::unique_ptr<LinearOperator<Real>> inverse_;
    Buffer<Real> correction_;
};

template <class Real>
class Amg final : public LinearOperator<Real>, public ObservableCycle<Real> {
public:
    explicit Amg(Setup<Real>& setup) : exec_(setup.exec), symmetric_(setup.symmetric) {
        const CancelScope scope(setup.control, "Building the multigrid levels");
        auto csr = setup.matrix.csr();
        const SolverSpec& spec = setup.spec;
        const NearNullSpace space = modesForMultigrid(setup, spec.chooses("coarsening", "classical"));
        aggregates_ = space.modes > 1 || spec.chooses("coarsening", "aggregation") ||
                      (spec.isUsual("coarsening") && symmetric_ && hasEvenCouplings(setup.matrix.host()));
        sweeps_ = static_cast<int>(spec.number("sweeps").value_or(space.modes > 1 ? 3 : 2));
        strength_ = spec.number("strength").value_or(space.modes > 1 ? 0.02 : aggregates_ ? 0.3 : 0.6);
        Modes modes = Modes::from(exec_, space, csr->rows);

        const SolverSpec* coarseChild = spec.child("coarse");
        std::vector<MultigridLevel> described;
        while (csr) {
            described.push_back({csr->rows, csr->entries(), 0, aggregates_});
            if (csr->rows <= (coarseChild != nullptr ? mostForCoarseChild : mostForDenseInverse))
                break;
            Buffer<Index> coarseOf;
            csr = addLevel(setup, csr, modes, coarseOf);
            described.back().bytes = costOf(levels_.back()).bytes;
            if (setup.record.levels != nullptr && csr) {
                described.back().coarseOf = coarseOf.download();
                described.back().coarseOf.resize(described.back().unknowns);
            }
        }
        if (csr && coarseChild != nullptr) {
            coarseChild_.emplace(setup, *coarseChild, levels_.empty() ? nullptr : csr.get());
        } else if (csr) {
            coarsestInverse_ = inverseOf(*csr);
            coarsest_.emplace(exec_, coarsestInverse_);
        }
        described.back().bytes += coarsestBytes();
        Remark sizes(aggregates_ ? Reason::aggregationLevels : Reason::classicalLevels);
        for (const MultigridLevel& level : described)
            sizes.numbers.push_back(level.unknowns);

        setup.record.notes.push_back(std::move(sizes));
        if (setup.record.levels != nullptr && setup.record.levels->empty())
            *setup.record.levels = std::move(described);
    }

    void apply(const Real* r, Real* z) override { cycle(0, r, z); }

    IterationCost cost() const override {
        IterationCost total{levels_.empty() ? 1.0 : 0.0, coarsestBytes()};
        for (const Level& level : levels_) {
            total.products += costOf(level).products;
            total.bytes += costOf(level).bytes;
        }
        return total;
    }

private:
    struct Level {
        std::shared_ptr<const Operator<Real>> a;
        double radius = 0;
        Buffer<Real> inverseDiagonal, spare;
        std::optional<Operator<Real>> toCoarse, fromCoarse; ///< none if nothing could be coarsened
        Buffer<Real> coarseB, coarseX;
        std::unique_ptr<LevelChild<Real>> smoother; ///< null for Chebyshev's
    };

    /// In products with the finest matrix.
    IterationCost costOf(const Level& level) const {
        const auto share = [&](const Operator<Real>& a) {
            const Operator<Real>& finest = *levels_.front().a;
            return static_cast<double>(a.view().rowCost * a.rows()) /
                   static_cast<double>(finest.view().rowCost * finest.rows());
        };
        IterationCost total;
        const auto add = [&](const Operator<Real>& a, int times, int vectorsEach) {
            total.products += times * share(a);
            total.bytes += times * (a.bytes() + static_cast<double>(vectorsEach * sizeof(Real)) * a.rows());
        };
        add(*level.a, 2 * sweeps_, 4);
        if (level.toCoarse)
            add(*level.fromCoarse, 2, 2);
        if (level.smoother) {
            const IterationCost each = level.smoother->inverse().cost();
            total.products += 2 * sweeps_ * each.products * share(*level.a);
            total.bytes += 2 * sweeps_ * (each.bytes + 2.0 * level.spare.bytes());
        }
        return total;
    }

    double coarsestBytes() const {
        return coarseChild_ ? coarseChild_->inverse().cost().bytes : coarsest_ ? coarsest_->bytes() : 0;
    }

    /// Returns the next level's matrix, or null if there is none, and makes `modes` that level's.
    std::shared_ptr<const DeviceCsr> addLevel(Setup<Real>& setup, const std::shared_ptr<const DeviceCsr>& csr,
                                              Modes& modes, Buffer<Index>& coarseOf) {
        const bool finest = levels_.empty();
        Level& level = levels_.emplace_back();
        level.a = finest ? setup.product() : std::make_shared<const Operator<Real>>(exec_, csr);
        std::shared_ptr<const Operator<double>> exact; // for the radius
        if constexpr (std::is_same_v<Real, double>)
            exact = level.a;
        else
            exact = finest ? setup.matrix.template product<double>()
                           : std::make_shared<const Operator<double>>(exec_, csr, Packing::rows);
        const Buffer<double> diagonal = diagonalOf(exec_, *csr);
        Buffer<double> raised = diagonal.clone();
        level.radius = boundRadius(*csr, *exact, raised, symmetric_);
        level.inverseDiagonal = reciprocals<Real>(exec_, raised);
        level.spare = Buffer<Real>(exec_, csr->rows);
        if (const SolverSpec* smoother = setup.spec.child("smoother"))
            level.smoother = std::make_unique<LevelChild<Real>>(setup, *smoother, finest ? nullptr : csr.get());

        Prolongation prolongation = aggregates_
                                        ? smoothedAggregation(exec_, *csr, raised, level.radius, modes, strength_)
                                        : classicalCoarsening(exec_, *csr, diagonal, modes, strength_);
        const Index coarseRows = prolongation.matrix.cols;
        if (coarseRows == 0 || coarseRows > 0.9 * csr->rows)
            return nullptr;
        modes = std::move(prolongation.coarseModes);
        coarseOf = std::move(prolongation.coarseOf);
        const auto p = std::make_shared<const DeviceCsr>(std::move(prolongation.matrix));
        // Rounded, P is the very one that the coarse matrix Pᵀ A P is made from.
        if constexpr (std::is_same_v<Real, float>)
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

    void tell(std::size_t depth, CyclePoint point, const Real* b, const Real* x) const {
        if (this->observer)
            this->observer({depth, point, depth < levels_.size() ? levels_[depth].a.get() : nullptr, b, x});
    }

    void cycle(std::size_t depth, const Real* b, Real* result) {
        passThrough(depth, b, result);
        tell(depth, CyclePoint::done, b, result);
    }

    void passThrough(std::size_t depth, const Real* b, Real* result) {
        if (depth == levels_.size()) {
            if (coarseChild_)
                coarseChild_->inverse().apply(b, result);
            else
                multiply(*coarsest_, b, StoreIn<Real>{result});
            return;
        }
        const Level& level = levels_[depth];
        if (level.smoother) {
            level.smoother->smooth(*level.a, b, result, level.spare.data(), sweeps_, true);
            correctFromCoarse(depth, b, result, level.spare.data());
            level.smoother->smooth(*level.a, b, result, level.spare.data(), sweeps_, false);
            return;
        }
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
        correctFromCoarse(depth, b, x, other);
        for (int sweep = 0; sweep < sweeps_; ++sweep)
            smooth(sweep);
    }

    void correctFromCoarse(std::size_t depth, const Real* b, Real* x, Real* spare) {
        const Level& level = levels_[depth];
        if (!level.toCoarse)
            return;
        tell(depth, CyclePoint::smoothed, b, x);
        multiply(*level.a, x, StoreResidual<Real>{b, spare});
        multiply(*level.toCoarse, spare, StoreIn<Real>{level.coarseB.data()});
        cycle(depth + 1, level.coarseB.data(), level.coarseX.data());
        multiply(*level.fromCoarse, level.coarseX.data(), AddProduct<Real>{x});
        tell(depth, CyclePoint::corrected, b, x);
    }

    Executor& exec_;
    bool symmetric_, aggregates_ = false;
    int sweeps_ = 0;
    double strength_ = 0;
    std::vector<Level> levels_;
    Matrix coarsestInverse_;
    std::optional<Operator<Real>> coarsest_;
    std::optional<LevelChild<Real>> coarseChild_;
};

} // namespace

Factory amgFactory() {
    return factoryOf<Amg>();
}

} // namespace residua
