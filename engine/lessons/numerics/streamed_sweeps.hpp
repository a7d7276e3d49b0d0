#pragma once

// Jacobi's method on a matrix that is larger than the memory that it is given, watched copy by copy.

#include "kernels/solvers/streaming/timeline.hpp"
#include "kernels/solvers/system.hpp"

#include <array>

namespace residua {

/// The solver streams a scattered matrix in blocks, and a banded one in a wavefront.
enum class Scheme { blocks, blocksWithCpu, wavefront };
constexpr std::array<std::string_view, 3> schemeNames{"blocks", "cpu-helps", "wavefront"};

constexpr Index entriesPerRow = 64;
/// Enough for each block's copy to take a GPU far longer than queueing it does.
constexpr Index timedRows = 1 << 17;
/// In percent of the matrix's bytes.
constexpr std::array<int, 5> timedBudgets{20, 30, 40, 50, 60};

/// A seeded, diagonally dominant system with entriesPerRow in each row, on which Jacobi converges slowly.
LinearSystem streamedSystem(Scheme scheme, Index rows);
/// Of its values, columns and row starts.
constexpr std::size_t streamedBytes(Index rows) {
    return static_cast<std::size_t>(rows) * (entriesPerRow * (sizeof(double) + sizeof(Index)) + sizeof(Index));
}

/// One pass over the matrix: the best of a few, after one that is not timed.
struct StreamedPass {
    int budgetPercent = 0;
    int sweeps = 1; ///< that the pass makes
    double residentShare = 0, hostShare = 0;
    std::size_t peakBytes = 0;
    double residual = 0; ///< after two passes
    std::vector<streaming::Span> spans;

    double seconds() const;
    /// Over the bus, either way.
    std::size_t bytes() const;
    /// The time in which some queue is at a copy, or else at a product.
    double busySeconds(bool copying) const;
};

/// Times one pass. The budget must be below two thirds, so that the matrix cannot fit however it is packed. Throws
/// DeviceError or Cancelled.
StreamedPass streamPass(const LinearSystem& system, Scheme scheme, int budgetPercent, Device device,
                        TaskControl& control);
/// A pass with timedRows for each of the timedBudgets.
std::vector<StreamedPass> timePasses(Scheme scheme, Device device, TaskControl& control);

/// The residual after so many sweeps with the whole matrix in the CPU's memory.
double residualInMemory(const LinearSystem& system, int sweeps);

} // namespace residua
