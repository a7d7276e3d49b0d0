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
/// Whether it has, and is small enough for a quick estimate to say something.
bool hasQuickSpectrum(const Problem& problem);

/// Works on the CPU, to a budget that is counted in arithmetic, so that it repeats. A step of the TaskControl is a
/// product. What goes wrong is the result's remark. Throws Cancelled.
Spectrum estimateSpectrum(const Problem& problem, const Preconditioning& of, Effort effort,
                          TaskControl& control = TaskControl::none());

} // namespace residua
