// Red/black SOR on a grid, with no stored matrix.
//
// A half sweep finds each cell's residual before it updates the cell. After the black half, black residuals are
// (1 - ω) times what it found, and the next red half finds the red ones. So the method works half a sweep ahead, into
// a second red array, and has the exact residual of every iterate for nothing.

#include "kernels/solvers/sor.hpp"
#include "kernels/solvers/sor_grid_sweep.cuh"

#include <cmath>

namespace residua {
namespace {

using namespace sor;

enum class Reads { cached, shared, texture };
constexpr Index red = 0, black = 1;

/// The two colours' arrays.
template <class Real, bool Interleaved>
struct Colours {
    Real *reds, *blacks;
    RESIDUA_HD Real& operator[](Index place) const {
        return ((place & 1) == red ? reds : blacks)[storedAt<Interleaved>(place >> 1, place & 1)];
    }
};

template <class Real, bool Interleaved>
struct Spread {
    PaddedGrid grid;
    const std::uint8_t* fixed;
    const Real* b;
    Colours<Real, Interleaved> padded;

    RESIDUA_HD void operator()(Index cell) const {
        if (fixed == nullptr || fixed[cell] == 0)
            padded[grid.placeOf(cell)] = b[cell];
    }
};

/// A fixed cell is coupled to nothing, so one division solves it; the sweeps keep a zero in its place.
template <class Real, bool Interleaved>
struct Collect {
    PaddedGrid grid;
    const std::uint8_t* fixed;
    const Real* b;
    Real weightOfFixed;
    Colours<Real, Interleaved> padded;
    Real* x;

    RESIDUA_HD void operator()(Index cell) const {
        x[cell] = fixed != nullptr && fixed[cell] != 0 ? weightOfFixed * b[cell] : padded[grid.placeOf(cell)];
    }
};

struct EndHalfSweep {
    Index colour;
    double keptOfBlack; ///< 1 - ω
    double* blackSquares;
    Progress* progress; ///< null for the half sweep that starts the method

    RESIDUA_HD void operator()(const Sums<1>& squares) const {
        if (colour == black)
            *blackSquares = keptOfBlack * keptOfBlack * squares[0];
        else if (progress != nullptr)
            progress->record(sqrt(*blackSquares + squares[0]));
    }
};

template <class Real, bool Interleaved, bool Solid>
class GridSor final : public Iteration<Real> {
public:
    GridSor(Setup<Real>& setup, double omega, Reads reads)
        : exec_(setup.exec), progress_(setup.progress), grid_(PaddedGrid::of(setup.system.stencil->shape)),
          diagonal_(setup.system.stencil->diagonal), omega_(omega), reads_(reads),
          fixed_(exec_, setup.system.stencil->fixed), blackSquares_(exec_, 1), x_(setup.vector()) {
        const Index size = Interleaved ? grid_.places() : grid_.places() / 2;
        for (int k = 0; k < (Interleaved ? 2 : 3); ++k)
            u_[k] = Buffer<Real>(exec_, size);
        b_ = Buffer<Real>(exec_, grid_.places());
        fill(exec_, b_, std::numeric_limits<Real>::quiet_NaN());
#ifdef __CUDACC__
        for (int k = 0; k < 3 && reads == Reads::texture; ++k)
            textures_[k] = textureOver(u_[k]);
#endif
    }

    void start(const Real* b) override {
        givenB_ = b;
        for (Buffer<Real>& array : u_)
            array.clear();
        forEach(exec_, grid_.shape.cells(), Spread<Real, Interleaved>{grid_, fixed_.data(), b, paddedB()});
        halfSweep(red, 0, nullptr);
    }

    void step(std::int64_t done) override {
        halfSweep(black, done + 1, progress_);
        halfSweep(red, done + 1, progress_);
    }

    const Real* solution(std::int64_t done) override {
        const Colours<Real, Interleaved> u{u_[arrayOf(red, done)].data(), u_[arrayOf(black, done)].data()};
        const auto weightOfFixed = static_cast<Real>(done > 0 ? 1 / diagonal_ : 0);
        forEach(exec_, grid_.shape.cells(),
                Collect<Real, Interleaved>{grid_, fixed_.data(), givenB_, weightOfFixed, u, x_.data()});
        return x_.data();
    }

private:
    static int arrayOf(Index colour, std::int64_t iterate) {
        return Interleaved || colour == red ? static_cast<int>(iterate % 2) : 2;
    }
    Colours<Real, Interleaved> paddedB() const { return {b_.data(), b_.data() + (Interleaved ? 0 : b_.size() / 2)}; }

    /// The black half completes `iterate`; the red half reads it and begins the next.
    void halfSweep(Index colour, std::int64_t iterate, Progress* progress) {
        const int other = arrayOf(1 - colour, iterate);
        const HalfSweep<Real, Interleaved, Solid> sweep{grid_,
                                                        colour,
                                                        static_cast<Real>(diagonal_),
                                                        static_cast<Real>(omega_ / diagonal_),
                                                        colour == red ? paddedB().reds : paddedB().blacks,
                                                        u_[arrayOf(colour, iterate)].data(),
                                                        u_[other].data(),
                                                        u_[arrayOf(colour, iterate + (colour == red))].data(),
                                                        colour == red};
        const EndHalfSweep end{colour, 1 - omega_, blackSquares_.data(), progress};
#ifdef __CUDACC__
        if (reads_ == Reads::shared)
            return cuda::launch<sweepThroughTiles<Real, Interleaved, Solid, EndHalfSweep>>(
                exec_, grid_.pairs, cuda::Pass::summing<Sums<1>>(exec_), sweep, end);
        if constexpr (!Interleaved)
            if (reads_ == Reads::texture)
                return cuda::launch<sweepThroughTexture<Real, HalfSweep<Real, false, Solid>, EndHalfSweep>>(
                    exec_, grid_.pairs, cuda::Pass::summing<Sums<1>>(exec_), sweep,
                    TextureSource<Real>{*textures_[other]}, end);
#endif
        reduce(exec_, grid_.pairs, sweep, end);
    }

    Executor& exec_;
    Progress* progress_;
    PaddedGrid grid_;
    double diagonal_, omega_;
    Reads reads_;
    Buffer<std::uint8_t> fixed_;
    Buffer<double> blackSquares_;
    Buffer<Real> u_[3], b_, x_;
#ifdef __CUDACC__
    std::shared_ptr<cudaTextureObject_t> textures_[3];
#endif
    const Real* givenB_ = nullptr;
};

Reads chosenReads(SetupContext& setup) {
    const SolveSettings& settings = setup.settings;
    const Reads reads = usesKernel(settings, "by-colour-texture") ? Reads::texture
                        : usesKernel(settings, "by-colour-shared") || usesKernel(settings, "natural-shared")
                            ? Reads::shared
                            : Reads::cached;
    if (reads == Reads::cached || setup.exec.onGpu())
        return reads;
    setup.record.notes.emplace_back("A CPU has no shared memory or textures: it uses this layout with its cache.");
    return Reads::cached;
}

template <class Real, bool Interleaved>
std::unique_ptr<Iteration<Real>> makeInLayout(Setup<Real>& setup, double omega) {
    if (setup.system.stencil->shape.nz > 1)
        return std::make_unique<GridSor<Real, Interleaved, true>>(setup, omega, chosenReads(setup));
    return std::make_unique<GridSor<Real, Interleaved, false>>(setup, omega, chosenReads(setup));
}

} // namespace

template <class Real>
std::unique_ptr<Iteration<Real>> makeGridSor(Setup<Real>& setup, double omega) {
    if (usesKernel(setup.settings, "natural") || usesKernel(setup.settings, "natural-shared"))
        return makeInLayout<Real, true>(setup, omega);
    return makeInLayout<Real, false>(setup, omega);
}

template std::unique_ptr<Iteration<double>> makeGridSor(Setup<double>&, double);
template std::unique_ptr<Iteration<float>> makeGridSor(Setup<float>&, double);

} // namespace residua
