// Red/black SOR on a grid, with no stored matrix.
//
// A half sweep finds each cell's residual before it updates the cell. After the black half, black residuals are
// (1 - ω) times what it found, and the next red half finds the red ones. So the method works half a sweep ahead, into
// a second red array, and has the exact residual of every iterate for nothing.

#include "kernels/solvers/sor/grid_system.cuh"
#include "kernels/solvers/sor/sor.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

using namespace sor;

enum class Reads { cached, shared, texture };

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
class GridSor final : public IterativeMethod<Real> {
public:
    GridSor(Setup<Real>& setup, double omega, Reads reads)
        : exec_(setup.exec), progress_(setup.progress), system_(setup), grid_(system_.grid()),
          cell_(setup.system.stencil->diagonal, omega), omega_(omega), reads_(reads), blackSquares_(exec_, 1) {
        const Index size = Interleaved ? grid_.places() : grid_.places() / 2;
        for (int k = 0; k < (Interleaved ? 2 : 3); ++k)
            u_[k] = Buffer<Real>(exec_, size);
        // Each half sweep reads both colours and its own part of b, and writes its own colour.
        setup.record.cost.products += 1;
        setup.record.cost.bytes += (Interleaved ? 6.0 : 4.0) * sizeof(Real) * setup.unknowns();
#ifdef __CUDACC__
        for (int k = 0; k < 3 && reads == Reads::texture; ++k)
            textures_[k] = textureOver(u_[k]);
        if (reads == Reads::texture && std::ranges::count(textures_, nullptr) > 0) {
            std::ranges::fill(textures_, nullptr);
            reads_ = Reads::cached;
            setup.record.notes.emplace_back(Reason::noTexture);
        }
#endif
    }

#ifdef __CUDACC__
    /// A texture's number means something only on its own GPU, and the thread may have driven another since.
    ~GridSor() override {
        if (reads_ == Reads::texture)
            cudaSetDevice(exec_.device().gpu);
    }
#endif

    void start(const Real* b) override {
        system_.spread(b);
        for (Buffer<Real>& array : u_)
            array.clear();
        halfSweep(red, 0, nullptr);
    }

    void step(std::int64_t done) override {
        halfSweep(black, done + 1, progress_);
        halfSweep(red, done + 1, progress_);
    }

    const Real* solution(std::int64_t done) override {
        return system_.collect({u_[arrayOf(red, done)].data(), u_[arrayOf(black, done)].data()}, done);
    }

private:
    using Sweep = HalfSweep<Real, Interleaved, Solid>;

    static int arrayOf(Index colour, std::int64_t iterate) {
        return Interleaved || colour == red ? static_cast<int>(iterate % 2) : 2;
    }

    /// The black half completes `iterate`; the red half reads it and begins the next.
    void halfSweep(Index colour, std::int64_t iterate, Progress* progress) {
        const int other = arrayOf(1 - colour, iterate);
        const Sweep sweep{grid_,
                          colour,
                          cell_,
                          system_.b().of(colour),
                          u_[arrayOf(colour, iterate)].data(),
                          u_[other].data(),
                          u_[arrayOf(colour, iterate + (colour == red))].data(),
                          colour == red};
        const EndHalfSweep end{colour, 1 - omega_, blackSquares_.data(), progress};
        if (!exec_.onGpu())
            return reduce(exec_, grid_.pairs, sweep, end);
#ifdef __CUDACC__
        if (reads_ == Reads::shared)
            return cuda::launch<sweepThroughTiles<Real, Interleaved, Solid, EndHalfSweep>>(
                exec_, grid_.pairs, cuda::Pass::summing<Sums<1>>(exec_), sweep, end);
        const Strips strips = Strips::of(grid_, Interleaved);
        const auto through = [&]<class Source>(const Source& source) {
            cuda::launch<sweepThrough<Sweep, Source, EndHalfSweep>>(
                exec_, strips.count, cuda::Pass::summing<Sums<1>>(exec_), sweep, strips, source, end);
        };
        if constexpr (!Interleaved)
            if (reads_ == Reads::texture)
                return through(TextureSource<Real>{*textures_[other]});
        through(sweep);
#endif
    }

    Executor& exec_;
    Progress* progress_;
    GridSystem<Real, Interleaved> system_;
    PaddedGrid grid_;
    Relaxation<Real> cell_;
    double omega_;
    Reads reads_;
    Buffer<double> blackSquares_;
    Buffer<Real> u_[3];
#ifdef __CUDACC__
    std::shared_ptr<cudaTextureObject_t> textures_[3];
#endif
};

Reads chosenReads(SetupContext& setup) {
    const SolveSettings& settings = setup.settings;
    const Reads reads = usesKernel(settings, "by-colour-texture") ? Reads::texture
                        : usesKernel(settings, "by-colour-shared") || usesKernel(settings, "natural-shared")
                            ? Reads::shared
                            : Reads::cached;
    if (reads == Reads::cached || setup.exec.onGpu())
        return reads;
    setup.record.notes.emplace_back(Reason::kernelNeedsGpu);
    return Reads::cached;
}

template <class Real, bool Interleaved>
std::unique_ptr<IterativeMethod<Real>> makeInLayout(Setup<Real>& setup, double omega) {
    if (setup.system.stencil->shape.nz > 1)
        return std::make_unique<GridSor<Real, Interleaved, true>>(setup, omega, chosenReads(setup));
    return std::make_unique<GridSor<Real, Interleaved, false>>(setup, omega, chosenReads(setup));
}

} // namespace

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeGridSor(Setup<Real>& setup, double omega) {
    if (usesKernel(setup.settings, "natural") || usesKernel(setup.settings, "natural-shared"))
        return makeInLayout<Real, true>(setup, omega);
    return makeInLayout<Real, false>(setup, omega);
}

template std::unique_ptr<IterativeMethod<double>> makeGridSor(Setup<double>&, double);
template std::unique_ptr<IterativeMethod<float>> makeGridSor(Setup<float>&, double);

} // namespace residua
