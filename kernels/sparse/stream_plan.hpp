#pragma once

#include "kernels/sparse/matrix.hpp"

#include <cstddef>

namespace residua {

/// How to multiply by a matrix within a budget of device memory. The device holds, in this order: the whole vector
/// if it is small; one slot for each lane; the resident blocks. A block passes through a slot, which takes its rows
/// (unless they are resident), its window of the vector (unless that is whole) and its part of the product.
struct StreamPlan {
    /// While one lane computes, the other copies.
    static constexpr int lanes = 2;

    struct Block {
        Index firstRow = 0, rows = 0;
        Index firstColumn = 0, columns = 0; ///< the window of the vector that these rows read
        std::int64_t entries = 0;
        bool resident = false;
    };

    std::vector<Block> blocks;
    std::size_t realBytes = 0;
    bool dense = false;
    std::size_t wholeVectorBytes = 0; ///< zero if each block gets a window
    std::size_t slotBytes = 0;

    /// Arrays lie at multiples of 256 bytes.
    static std::size_t aligned(std::size_t bytes) { return (bytes + 255) / 256 * 256; }
    std::size_t matrixBytes(const Block& block) const;
    std::size_t slotBytesFor(const Block& block) const;
    std::size_t deviceBytes() const;
    double residentShare() const;
};

/// If even one row does not fit, the plan's deviceBytes() exceed the budget and are the least that would do.
StreamPlan planStreaming(const Matrix& matrix, std::size_t realBytes, std::size_t budget);

} // namespace residua
