#include "kernels/solvers/sor/sor.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/solvers/factories.hpp"
#include "kernels/solvers/lanczos.hpp"

#include "kernels/sparse/structure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace residua {
namespace {

/// Young (1950): the best ω for a consistently ordered matrix whose Jacobi iteration has real eigenvalues up to ρ.
double youngsOmega(double rho) {
    return 2 / (1 + std::sqrt(1 - rho * rho));
}

double jacobiRadiusOfBox(const Stencil& stencil) {
    double sum = 0;
    for (const Index side : {stencil.shape.nx, stencil.shape.ny, stencil.shape.nz})
        sum += 2 * std::cos(std::numbers::pi / (side + 1));
    return sum / stencil.diagonal;
}

/// The matrix with each pair of mirror entries replaced by their geometric mean, if all pairs share a sign.
/// For flow with no vortex, Jacobi's eigenvalues are the same for both.
std::optional<Matrix> symmetrised(const Matrix& matrix) {
    Matrix result = matrix;
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        for (Index k = matrix.rowStart[row]; k < matrix.rowStart[row + 1]; ++k) {
            const Index column = matrix.columns[k];
            const double value = matrix.values[k], mirror = matrix.at(column, row);
            // What rounding has left of a zero has any sign, or no mirror.
            if (!(value * mirror > 0) &&
                std::hypot(value, mirror) >
                    1e-12 * std::min(std::abs(matrix.at(row, row)), std::abs(matrix.at(column, column))))
                return std::nullopt;
            result.values[k] = std::copysign(std::sqrt(std::max(0.0, value * mirror)), value);
        }
    }
    return result;
}

double leastEigenvalueOfJacobi(DeviceMatrix& matrix, bool smoothStart) {
    constexpr int mostSteps = 3000;
    const Buffer<double> diagonal = matrix.diagonal();
    Lanczos lanczos(*matrix.product<double>(), diagonal, smoothStart);
    double least = lanczos.advance(8).least;
    // An eigenvalue that is too high gives an ω that is too low, which costs far more than the opposite.
    for (int steps = 8; !lanczos.exact() && steps < mostSteps; steps += steps / 2) {
        const double before = std::exchange(least, lanczos.advance(steps / 2).least);
        if (least < 1e-12 || before - least < 0.01 * least)
            break;
    }
    return least;
}

/// The rate at which Jacobi's method damps its smoothest error. A smooth start finds that soonest, unless it lies
/// almost wholly in some heavy rows.
double estimateJacobiRadius(DeviceMatrix& matrix) {
    const double least = leastEigenvalueOfJacobi(matrix, true);
    return 1 - (RowSums(matrix.host()).spread > evenSpread ? std::min(least, leastEigenvalueOfJacobi(matrix, false))
                                                           : least);
}

double chooseOmega(SetupContext& setup) {
    if (setup.settings.omega)
        return *setup.settings.omega;
    const auto& stencil = setup.system.stencil;
    if (stencil && stencil->fixed.empty())
        return youngsOmega(jacobiRadiusOfBox(*stencil));

    const CancelScope scope(setup.control, "Estimating the best ω");
    double rho = 1;
    if (setup.symmetric) {
        rho = estimateJacobiRadius(setup.matrix);
    } else if (const auto similar = symmetrised(setup.matrix.sparseHost())) {
        DeviceMatrix onDevice(setup.exec, *similar, Packing::best);
        rho = estimateJacobiRadius(onDevice);
    }
    if (!(rho < 1 - 1e-12)) {
        setup.record.notes.emplace_back(Reason::omegaUnknown);
        return 1;
    }
    setup.record.notes.emplace_back(Reason::omegaEstimated, rho);
    return youngsOmega(std::max(rho, 0.0));
}

/// Blocking wins on any flat grid, and on a solid one that has tiles enough to keep the device busy. It saves
/// bytes at the price of more arithmetic, which a card made for graphics cannot afford in double precision.
template <class Real>
bool sweepsInBlocks(const Setup<Real>& setup) {
    if (!setup.settings.kernels.empty())
        return usesKernel(setup.settings, "blocked");
    if (std::is_same_v<Real, double> && setup.exec.onGpu() &&
        gpuSurvey().ratings[setup.exec.device().gpu].isSlowInDouble())
        return false;
    const GridShape shape = setup.system.stencil->shape;
    return shape.nz == 1 || shape.ny >= (setup.exec.onGpu() ? 64 : 240);
}

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeByColour(Setup<Real>& setup, double omega) {
    if (setup.system.stencil)
        return sweepsInBlocks(setup) ? makeBlockedSor(setup, omega) : makeGridSor(setup, omega);
    if (!setup.settings.kernels.empty())
        setup.record.notes.emplace_back(Reason::kernelNeedsGrid);
    return makeMulticolourSor(setup, omega);
}

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeSor(Setup<Real>& setup) {
    setup.record.omega = chooseOmega(setup);
    return makeByColour(setup, *setup.record.omega);
}

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeGaussSeidel(Setup<Real>& setup) {
    return setup.settings.order == SweepOrder::natural ? makeSerialGaussSeidel(setup) : makeByColour(setup, 1);
}

} // namespace

Factory<IterativeMethod> sorFactory() {
    return {makeSor<double>, makeSor<float>};
}

Factory<IterativeMethod> gaussSeidelFactory() {
    return {makeGaussSeidel<double>, makeGaussSeidel<float>};
}

} // namespace residua
