#include "app/views/analysis/spectrum_words.hpp"

#include "app/ui/wording.hpp"
#include "engine/run/treatments.hpp"
#include "kernels/solvers/methods.hpp"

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
    const auto known = std::ranges::find(preconditioners(), preconditioning.name, &PreconditionerInfo::name);
    return (known != preconditioners().end() ? "With " + toQt(known->title) : "The matrix") +
           (preconditioning.omega ? " ω " + numberText(*preconditioning.omega, 4) : "") +
           toQt(titleSuffix(preconditioning.treatments));
}

} // namespace residua
