#include "engine/diagnose/forecast.hpp"
#include "kernels/solvers/preconditioners/blocks.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

Forecast::Forecast(const Problem& problem, Device device)
    : problem_(problem), extent_(estimateExtent(*problem.system->matrix)),
      bytesPerSecond_(device.isGpu() ? 1.5e12 : 2.5e10 * std::pow(std::min(hostThreads(), 16), 0.6)),
      launchSeconds_(device.isGpu() ? 4e-6 : 2e-7) {
    const Matrix& matrix = *problem.system->matrix;
    const MatrixFacts& facts = problem.facts;
    productBytes_ = 10.0 * static_cast<double>(matrix.storedEntries()) + 16.0 * matrix.rows;
    const NearNullSpace& modes = problem.system->nearNullSpace;
    suitsMultigrid_ = modes.modes > 1 || looksLikeDiffusion(matrix, modes) || facts.weaklyDominant;
    mayBeEasy_ = !looksLikeDiffusion(matrix, modes, 1e-9);
    // An edge of a wide stencil spans several unknowns.
    const double edges =
        extent_.length * std::sqrt(std::clamp(static_cast<double>(facts.nonZeros) / (7.0 * matrix.rows + 1), 1.0, 6.0));
    plainIterations_ = (20 + 3 * edges) * (modes.modes > 1 || !suitsMultigrid_ ? 4 : 1);
    if (facts.spread > evenSpread && (!facts.clusterOf.empty() || !facts.contrast.rows.empty()))
        plainIterations_ = 4 * plainIterations_ + std::min(500, matrix.rows);
}

double Forecast::directSeconds() const {
    const double rows = problem_.system->matrix->rows,
                 width = std::min<double>(extent_.width, problem_.facts.bandwidth + 1);
    // A band would take rows × width². Dissection gains on that as the graph grows longer.
    return directSeconds(
        rows * width * width /
        (problem_.system->matrix->isDense() ? 3 : std::clamp(extent_.length / 20, 1.0, 1 + width / 20)));
}

double Forecast::directSeconds(double operations) const {
    constexpr double operationsPerSecond = 2.5e10;
    const bool byCholesky = problem_.facts.symmetric && problem_.facts.zeroDiagonals.empty();
    return (byCholesky ? 1 : 2.2) * (3 * orderingSeconds() + operations / operationsPerSecond);
}

double Forecast::orderingSeconds() const {
    return 4e-7 * problem_.system->matrix->rows + 3e-8 * static_cast<double>(problem_.facts.nonZeros);
}

bool isQuickToFactorise(const Problem& problem, double seconds) {
    return Forecast(problem, Device::cpu()).directSeconds() <= seconds;
}

} // namespace residua
