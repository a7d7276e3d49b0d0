#pragma once

#include "engine/analysis/spectra.hpp"
#include "engine/model/problem.hpp"
#include "kernels/base/task_control.hpp"

namespace residua {

enum class Effort {
    quick,    ///< the condition alone, in some hundredths of a second
    thorough, ///< all of it, in up to a minute or so
};

/// Whether the problem has a square matrix with at least one row.
bool hasSpectrum(const Problem& problem);
/// Whether it has such a matrix, and that is small enough for a quick estimate to be useful.
bool hasQuickSpectrum(const Problem& problem);

/// Estimates the extreme eigenvalues and the condition number on the CPU. The budget is counted in operations, so the
/// result repeats. A step of the TaskControl is a product. Failures are described in Spectrum::remark. Throws
/// Cancelled.
Spectrum estimateSpectrum(const Problem& problem, const Preconditioning& of, Effort effort,
                          TaskControl& control = TaskControl::none());

} // namespace residua
