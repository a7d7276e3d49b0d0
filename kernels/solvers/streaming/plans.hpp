#pragma once

// How Jacobi lays a matrix out within a budget of device memory. A plan depends on its arguments alone.

#include "kernels/exec/device.hpp"
#include "kernels/sparse/matrix.hpp"

#include <cstddef>
#include <optional>

namespace residua::streaming {

/// While one lane computes, the other copies.
constexpr int lanes = 2;

/// Arrays lie at multiples of 256 bytes.
constexpr std::size_t aligned(std::size_t bytes) {
    return (bytes + 255) / 256 * 256;
}

/// Of the rows that are not resident, the share that so many cores sweep while the bus brings in the others.
double balancedHostShare(int cores);

/// For any sparse matrix. The device holds, in this order: the whole vector if it is small; one slot for each lane;
/// the resident blocks. A block passes through a slot, which takes its rows (unless they are resident), its window of
/// the vector (unless that is whole) and its part of the product. The CPU takes the rows after the last block.
struct BlockPlan {
    struct Block {
        RowRange rows;
        Index firstColumn = 0, columns = 0; ///< the window of the vector that these rows read
        std::int64_t entries = 0;
        bool resident = false;
    };

    std::vector<Block> blocks;
    RowRange hostRows;
    std::size_t realBytes = 0;
    std::size_t wholeVectorBytes = 0; ///< zero if each block gets a window
    std::size_t slotBytes = 0;

    std::size_t slotBytesFor(const Block& block) const;
    std::size_t deviceBytes() const;
};

/// If even one row does not fit, the plan's deviceBytes() exceed the budget and are the least that would do.
BlockPlan planBlocks(const Matrix& matrix, std::size_t realBytes, std::size_t budget, double hostShare);

/// For a dense matrix. The device holds two vectors and their products, one slot for each lane, and the resident rows.
struct TrianglePlan {
    static constexpr int vectors = 4;

    /// Neighbouring rows. Each stage has the same shares of the three kinds, so that the bus and the CPU stay busy.
    struct Stage {
        RowRange rows, resident, streamed, host;
    };

    std::vector<Stage> stages;
    std::size_t slotBytes = 0, deviceBytes = 0;
};

/// Exceeds the budget as planBlocks() does.
TrianglePlan planTriangles(Index rows, std::size_t realBytes, std::size_t budget, double hostShare);

/// For a banded matrix, in blocks of equal length that read only their two neighbours. The device holds a sum for
/// each sweep, two rings of blocks of the vector, and a ring of slots for a block's rows, b and diagonal.
struct WavefrontPlan {
    /// Slots needed beside one for each sweep: two on their way in, and two that the last sweep reads.
    static constexpr int spareSlots = 4;

    int sweeps = 0; ///< for each upload
    Index blockRows = 0, blocks = 0, slots = 0;
    std::size_t slotBytes = 0, deviceBytes = 0;

    /// A ring of the vector repeats its two ends, so that each block lies between its neighbours.
    std::size_t ringElements() const { return (static_cast<std::size_t>(slots) + 2) * blockRows; }
};

/// Nothing if the band is too wide for a wavefront to pay.
std::optional<WavefrontPlan> planWavefront(const Matrix& matrix, std::size_t realBytes, std::size_t budget);

/// The memory that a run may plan with: what is `wanted` if so much is free, or else what is free, less some for the
/// driver's kernels and page tables. A budget that it once gave is granted again while a little less is free.
std::size_t budgetOn(Device device, std::optional<std::size_t> wanted);

} // namespace residua::streaming
