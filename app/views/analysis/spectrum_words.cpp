#include "app/views/analysis/spectrum_words.hpp"

#include "app/ui/wording.hpp"
#include "engine/report/run_style.hpp"
#include "engine/run/treatments.hpp"

#include <cmath>

namespace residua {

QString conditionText(const Spectrum& spectrum) {
    if (!std::isfinite(spectrum.condition))
        return std::isnan(spectrum.condition) ? "" : "singular";
    return QString(spectrum.conditionSettled ? "κ ≈ %1" : "κ > %1, not settled").arg(numberText(spectrum.condition, 2));
}

QString eigenvalueText(std::complex<double> value) {
    const bool real = std::abs(value.imag()) <= 1e-6 * std::abs(value.real());
    return numberText(value.real()) + (real ? "" : " ± " + numberText(std::abs(value.imag())) + "i");
}

QString titleOf(const Preconditioning& preconditioning) {
    const std::optional<SolverSpec> spec = preconditioning.spec();
    return toQt(spec ? "With " + solverTitle(*spec) : "The matrix") + toQt(titleSuffix(preconditioning.treatments));
}

} // namespace residua
