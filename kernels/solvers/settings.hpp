#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace residua {

/// `mixed` iterates in single precision and refines the answer in double.
enum class Precision { float64, float32, mixed };

/// Changes to the system that leave its solution as it is. Residuals and verdicts stay those of the user's system.
struct Treatments {
    bool scale = false;   ///< equilibrates rows and columns
    bool reorder = false; ///< reverse Cuthill-McKee
    bool permute = false; ///< moves large entries onto the diagonal

    bool operator==(const Treatments&) const = default;
};

/// The settings of a run that do not depend on its solver. A SolverSpec holds those that do.
struct SolveSettings {
    double tolerance = 1e-8; ///< on the true |b - Ax| / |b|
    std::int64_t maxIterations = 100'000;
    Precision precision = Precision::float64;
    std::optional<std::size_t> gpuMemory;
    bool traceTrueResidual = false; ///< computes b - Ax after every iteration, for the plot only
    bool force = false;             ///< runs a method that is predicted to fail
    Treatments treatments = {};
};

} // namespace residua
