// Red/black SOR on a grid, several sweeps for each trip to memory.
//
// Like grid.cu it works half a sweep ahead. A group of sweeps is made when the first of its iterations is due, and
// leaves the residuals of them all, which are recorded as they fall due. Its starting point stays whole until the next
// group, so any iterate on the way can be computed again. Where a run stops or is looked at therefore changes nothing.

#include "kernels/solvers/sor/fused_sweeps.hpp"
#include "kernels/solvers/sor/grid_system.cuh"
#include "kernels/solvers/sor/sor.hpp"

namespace residua {
namespace {

using namespace sor;

struct ShareOfTile {
    const FusedSquares* squares;
    RESIDUA_HD FusedSquares operator()(Index tile) const { return squares[tile]; }
};

/// Ends the steps of a group's sweeps [first, end), or as many as come before a halt.
struct RecordSweeps {
    Progress* progress;
    int first, end;

    RESIDUA_HD void operator()(const FusedSquares& squares) const {
        for (int sweep = first; sweep < end && progress->halt == notHalted; ++sweep)
            progress->record(sqrt(squares[sweep]));
    }
};

/// The first red half sweep, for which all neighbours are zero.
template <class Real>
struct FirstReds {
    Relaxation<Real> cell;
    const Real* b;
    Real* reds;
    RESIDUA_HD void operator()(Index pair) const { reds[pair] = cell.updated(0, cell.residual(b[pair], 0, 0)); }
};

template <class Real>
Tiling<Real> tilingFor(Executor& exec, GridShape shape) {
#if RESIDUA_CUDA
    if (exec.onGpu())
        return tileForGpu<Real>(exec, shape);
#endif
    return tileForHost<Real>(exec, shape);
}

template <class Real>
class BlockedSor final : public IterativeMethod<Real> {
public:
    BlockedSor(Setup<Real>& setup, double omega)
        : exec_(setup.exec), progress_(setup.progress), system_(setup), cell_(setup.system.stencil->diagonal, omega),
          omega_(omega), tiling_(tilingFor<Real>(exec_, system_.grid().shape)),
          squares_(Buffer<FusedSquares>::zeros(exec_, tiling_.tiles)) {
        for (Buffer<Real>& array : u_)
            array = Buffer<Real>(exec_, system_.grid().places());
        // A group of sweeps reads u and b, and writes u.
        setup.record.cost.products += 1;
        setup.record.cost.bytes += 3.0 * sizeof(Real) * setup.unknowns() / tiling_.sweeps;
    }

    void start(const Real* b) override {
        system_.spread(b);
        for (Buffer<Real>& array : u_)
            array.clear();
        forEach(exec_, system_.grid().places() / 2, FirstReds<Real>{cell_, system_.b().reds, startOf(0).reds});
    }

    void step(std::int64_t done) override { stepsAtOnce(done, 1); }

    bool stepsAtOnce(std::int64_t done, int count) override {
        const int sweeps = tiling_.sweeps;
        std::int64_t group = done / sweeps;
        for (int first = static_cast<int>(done % sweeps), end = first + count; end > 0; ++group) {
            if (first == 0)
                travel(startOf(group), startOf(group + 1), 2 * sweeps, squares_.data());
            reduce(exec_, tiling_.tiles, ShareOfTile{squares_.data()},
                   RecordSweeps{progress_, first, std::min(end, sweeps)});
            first = 0;
            end -= sweeps;
        }
        return true;
    }

    const Real* solution(std::int64_t done) override {
        const Colours<Real> view = system_.coloursOf(u_[2]);
        if (done == 0)
            return system_.collect(view, done);
        const Colours<Real> from = startOf((done - 1) / tiling_.sweeps);
        const int stages = 2 * static_cast<int>((done - 1) % tiling_.sweeps) + 1;
        travel(from, view, stages, nullptr);
        return system_.collect({(stages == 1 ? from : view).reds, view.blacks}, done);
    }

private:
    Colours<Real> startOf(std::int64_t group) const { return system_.coloursOf(u_[group % 2]); }

    void travel(Colours<Real> from, Colours<Real> to, int stages, FusedSquares* squares) const {
        tiling_.queue({system_.grid(), cell_, system_.b(), from, to, stages, 1 - omega_, squares});
    }

    Executor& exec_;
    Progress* progress_;
    GridSystem<Real, false> system_;
    Relaxation<Real> cell_;
    double omega_;
    Tiling<Real> tiling_;
    Buffer<FusedSquares> squares_;
    Buffer<Real> u_[3]; ///< the starts of even and of odd groups, and the iterate that was last looked at
};

} // namespace

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeBlockedSor(Setup<Real>& setup, double omega) {
    return std::make_unique<BlockedSor<Real>>(setup, omega);
}

template std::unique_ptr<IterativeMethod<double>> makeBlockedSor(Setup<double>&, double);
template std::unique_ptr<IterativeMethod<float>> makeBlockedSor(Setup<float>&, double);

} // namespace residua
