// Jacobi's method on a banded matrix that stays in host memory.
//
// A block can do its next sweep as soon as its two neighbours have caught up. So a window slides over the matrix, and
// in it each block is one sweep ahead of the block that came in after it. Passes go down and up in turn: the blocks
// that one ends with are resident for the next.

#include "kernels/solvers/streaming/wavefront.hpp"

#include "kernels/solvers/steps.cuh"

namespace residua::streaming {
namespace {

/// A sweep that also writes the copy of its block at the ring's other end, if there is one.
template <class Real>
struct SweepInRing {
    JacobiSweep<Real, true> sweep;
    Real* copy;

    RESIDUA_HD Sums<1> operator()(Index i, Real product) const {
        const Sums<1> square = sweep(i, product);
        if (copy != nullptr)
            copy[i] = sweep.next[i];
        return square;
    }
};

struct AddTo {
    double* total;
    RESIDUA_HD void operator()(const Sums<1>& squares) const { *total += squares[0]; }
};

template <class Real>
class Wavefront final : public IterativeMethod<Real> {
public:
    Wavefront(Setup<Real>& setup, const Target& target, const WavefrontPlan& plan)
        : plan_(plan), n_(setup.unknowns()), a_(setup.product()), progress_(setup.progress),
          omega_(setup.settings.omega.value_or(1)), inverseDiagonal_(setup.inverseDiagonal()), before_(setup.exec, n_),
          after_(setup.exec, n_), between_(setup.exec, n_), slots_(plan.slots), link_(target, plan.deviceBytes) {
        link_.owner().prepareReductions();
        link_.pinRows(a_->view(), {0, n_});
        for (const Buffer<Real>* vector : {&inverseDiagonal_, &before_, &after_})
            link_.pin(vector->data(), n_);
        slotMemory_ = link_.memory();
        deviceSquares_ = carve<double>(slotMemory_, plan.sweeps + 1);
        for (Real*& ring : rings_)
            ring = carve<Real>(slotMemory_, plan.ringElements());
    }

    void start(const Real* b) override {
        if (std::exchange(b_, b) != b)
            link_.pin(b, n_);
        std::ranges::fill(slots_, Slot{});
        after_.clear();
        reached_ = betweenAt_ = 0;
    }

    void step(std::int64_t done) override {
        if (done == reached_) {
            before_.swap(after_);
            squares_ = pass(plan_.sweeps, after_.data());
            reached_ += plan_.sweeps;
        }
        progress_->record(std::sqrt(squares_[done % plan_.sweeps + 1]));
    }

    /// An iterate within a pass is not kept. A shorter pass makes it again, bit for bit.
    const Real* solution(std::int64_t done) override {
        if (done == reached_)
            return after_.data();
        if (std::exchange(betweenAt_, done) != done)
            pass(static_cast<int>(done % plan_.sweeps), between_.data());
        return between_.data();
    }

    std::optional<StreamingReport> streaming() const override {
        const Index* start = a_->view().start;
        const RowRange top = rowsOf(plan_.slots - 1), bottom = rowsOf(plan_.blocks - plan_.slots);
        const double atEnds = static_cast<double>(start[top.first + top.count]) + start[n_] - start[bottom.first];
        return link_.completed(
            {.residentShare = atEnds / 2 / start[n_], .blocks = plan_.blocks, .sweepsPerUpload = plan_.sweeps});
    }

private:
    struct Slot {
        Index block = -1;
        OperatorView<Real> rows;
        const Real* b = nullptr;
        const Real* inverseDiagonal = nullptr;
    };

    /// Takes before_ so many sweeps on, and returns the squared residuals of all the iterates, first and last too.
    std::vector<double> pass(int sweeps, Real* result) {
        // The direction fixes the order of the sums, so it follows from the iteration alone.
        const bool downwards = reached_ / plan_.sweeps % 2 == 0;
        const auto at = [&](Index place, const auto& work) {
            if (place >= 0 && place < plan_.blocks)
                work(downwards ? place : plan_.blocks - 1 - place);
        };
        link_.owner().backend().setBytes(deviceSquares_, 0, (sweeps + 1) * sizeof(double));
        for (Index front = -2; front < plan_.blocks + sweeps; ++front) {
            if (front + 1 < plan_.blocks)
                link_.watched(link_.lane(0), Activity::upload, front + 1, [&] {
                    at(front + 2, [&](Index block) { uploadIterate(block); });
                    at(front + 1, [&](Index block) { uploadRows(block); });
                });
            // The last of these only measures the result.
            if (front >= 0)
                link_.watched(link_.owner(), Activity::compute, front, [&] {
                    for (int iterate = 0; iterate <= sweeps; ++iterate)
                        at(front - iterate, [&](Index block) { sweep(block, iterate); });
                });
            // Last, since a copy to memory that is not pinned makes the host wait.
            at(front - sweeps, [&](Index block) {
                link_.watched(link_.lane(1), Activity::download, front - sweeps,
                              [&] { downloadIterate(block, sweeps, result); });
            });
            link_.synchronise();
        }
        std::vector<double> squares(sweeps + 1);
        link_.copy(link_.owner(), squares.data(), deviceSquares_, squares.size());
        link_.synchronise();
        return squares;
    }

    void uploadIterate(Index block) {
        const RowRange rows = rowsOf(block);
        for (Real* place : {inRing(block, 0), copyInRing(block, 0)})
            if (place != nullptr)
                link_.copy(link_.lane(0), place, before_.data() + rows.first, rows.count);
    }

    void uploadRows(Index block) {
        Slot& slot = slots_[block % plan_.slots];
        if (std::exchange(slot.block, block) == block)
            return;
        const RowRange rows = rowsOf(block);
        char* memory = slotMemory_ + block % plan_.slots * plan_.slotBytes;
        slot.rows = link_.send(link_.lane(0), a_->view(), rows, memory);
        slot.rows.firstColumn = rows.first - plan_.blockRows;
        slot.b = link_.send(link_.lane(0), b_ + rows.first, rows.count, memory);
        slot.inverseDiagonal = link_.send(link_.lane(0), inverseDiagonal_.data() + rows.first, rows.count, memory);
    }

    /// Makes a block of the iterate after this one. It takes the place of the one before, which all have read.
    void sweep(Index block, int iterate) {
        const Slot& slot = slots_[block % plan_.slots];
        const Real* x = inRing(block, iterate);
        const SweepInRing<Real> use{{slot.b, slot.inverseDiagonal, omega_, x, inRing(block, iterate + 1)},
                                    copyInRing(block, iterate + 1)};
        multiply(link_.owner(), slot.rows, x - plan_.blockRows, use, AddTo{deviceSquares_ + iterate});
    }

    void downloadIterate(Index block, int iterate, Real* result) {
        const RowRange rows = rowsOf(block);
        link_.copy(link_.lane(1), result + rows.first, inRing(block, iterate), rows.count);
    }

    RowRange rowsOf(Index block) const {
        const Index first = block * plan_.blockRows;
        return {first, std::min(plan_.blockRows, n_ - first)};
    }

    Real* inRing(Index block, int iterate) const {
        return rings_[iterate % 2] + std::int64_t{block % plan_.slots + 1} * plan_.blockRows;
    }

    Real* copyInRing(Index block, int iterate) const {
        const Index slot = block % plan_.slots;
        Real* ring = rings_[iterate % 2];
        return slot == 0 ? ring + plan_.ringElements() - plan_.blockRows : slot == plan_.slots - 1 ? ring : nullptr;
    }

    WavefrontPlan plan_;
    Index n_;
    std::shared_ptr<const Operator<Real>> a_;
    Progress* progress_;
    Real omega_;
    const Real* b_ = nullptr;
    Buffer<Real> inverseDiagonal_;
    /// The iterates at the start of the last pass, at its end, and the last one asked for in between.
    Buffer<Real> before_, after_, between_;
    std::int64_t reached_ = 0, betweenAt_ = 0;
    std::vector<double> squares_;

    std::vector<Slot> slots_;
    char* slotMemory_ = nullptr;
    double* deviceSquares_ = nullptr;
    Real* rings_[2] = {};
    Link link_;
};

} // namespace

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeWavefront(Setup<Real>& setup, const Target& target) {
    // The sums need scratch memory too.
    Executor probe(Device::cpu());
    probe.prepareReductions();
    const std::size_t room = target.budget - std::min(target.budget, probe.usedBytes());
    const std::optional<WavefrontPlan> plan = planWavefront(setup.matrix.host(), sizeof(Real), room);
    return plan ? std::make_unique<Wavefront<Real>>(setup, target, *plan) : nullptr;
}

template std::unique_ptr<IterativeMethod<double>> makeWavefront(Setup<double>&, const Target&);
template std::unique_ptr<IterativeMethod<float>> makeWavefront(Setup<float>&, const Target&);

} // namespace residua::streaming
