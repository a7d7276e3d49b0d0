#pragma once

#include "engine/analysis/spectra.hpp"

#include <QString>

namespace residua {

/// Such as "κ ≈ 3·10⁴", "κ > 2·10⁷, not settled" or "singular"; empty if there is no estimate.
QString conditionText(const Spectrum& spectrum);
/// Such as "0.25" or "0.25 ± 1.3i".
QString eigenvalueText(std::complex<double> value);
/// Such as "The matrix" or "With SSOR ω 1.5".
QString titleOf(const Preconditioning& preconditioning);

} // namespace residua
