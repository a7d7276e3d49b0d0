#include "kernels/sparse/stream_plan.hpp"

#include <algorithm>

namespace residua {
namespace {

using Block = StreamPlan::Block;

/// The block with the next row added.
Block grown(Block block, const Matrix& matrix) {
    const Index row = block.firstRow + block.rows++;
    const std::int64_t begin = matrix.rowBegin(row), end = matrix.rowBegin(row + 1);
    if (begin == end)
        return block;
    Index left = matrix.isDense() ? 0 : matrix.columns[begin];
    Index right = matrix.isDense() ? matrix.cols : matrix.columns[end - 1] + 1;
    if (block.columns > 0) {
        left = std::min(left, block.firstColumn);
        right = std::max(right, block.firstColumn + block.columns);
    }
    block.firstColumn = left;
    block.columns = right - left;
    block.entries += end - begin;
    return block;
}

Block singleRow(Index row, const Matrix& matrix) {
    return grown({.firstRow = row}, matrix);
}

std::size_t widestRowBytes(const StreamPlan& plan, const Matrix& matrix) {
    std::size_t widest = 0;
    for (Index row = 0; row < matrix.rows; ++row)
        widest = std::max(widest, plan.slotBytesFor(singleRow(row, matrix)));
    return widest;
}

} // namespace

std::size_t StreamPlan::matrixBytes(const Block& block) const {
    const auto entries = static_cast<std::size_t>(block.entries);
    const std::size_t indices = aligned(entries * sizeof(Index)) + aligned((block.rows + 1) * sizeof(Index));
    return aligned(entries * realBytes) + (dense ? 0 : indices);
}

std::size_t StreamPlan::slotBytesFor(const Block& block) const {
    const std::size_t window = wholeVectorBytes > 0 ? 0 : aligned(block.columns * realBytes);
    return matrixBytes(block) + window + aligned(block.rows * realBytes);
}

std::size_t StreamPlan::deviceBytes() const {
    std::size_t bytes = wholeVectorBytes + lanes * slotBytes;
    for (const Block& block : blocks)
        bytes += block.resident ? matrixBytes(block) : 0;
    return bytes;
}

double StreamPlan::residentShare() const {
    double resident = 0, all = 0;
    for (const Block& block : blocks) {
        all += static_cast<double>(block.entries);
        resident += block.resident ? static_cast<double>(block.entries) : 0;
    }
    return all > 0 ? resident / all : 1;
}

StreamPlan planStreaming(const Matrix& matrix, std::size_t realBytes, std::size_t budget) {
    StreamPlan plan{{}, realBytes, matrix.isDense(), 0, 0};
    // Windows pay only if the vector is large and each row reads a small part of it.
    const std::size_t vectorBytes = StreamPlan::aligned(matrix.cols * realBytes);
    const std::size_t widestWithWindow = widestRowBytes(plan, matrix);
    if (vectorBytes <= budget / 4 || 2 * widestWithWindow > vectorBytes)
        plan.wholeVectorBytes = vectorBytes;

    // Small slots leave room for resident blocks; past some size a copy gains nothing.
    constexpr std::size_t largestSlot = std::size_t{64} << 20;
    const std::size_t room = budget - std::min(budget, plan.wholeVectorBytes);
    const std::size_t least = widestRowBytes(plan, matrix);
    const std::size_t wanted = std::max(std::min(room / 16, largestSlot), 2 * least);
    plan.slotBytes = std::max(least, std::min(wanted, room / StreamPlan::lanes) / 256 * 256);

    for (Index row = 0; row < matrix.rows; ++row) {
        const Block longer = plan.blocks.empty() ? Block{} : grown(plan.blocks.back(), matrix);
        if (longer.rows > 0 && plan.slotBytesFor(longer) <= plan.slotBytes)
            plan.blocks.back() = longer;
        else
            plan.blocks.push_back(singleRow(row, matrix));
    }
    std::size_t used = plan.deviceBytes();
    for (Block& block : plan.blocks) {
        block.resident = used + plan.matrixBytes(block) <= budget;
        used += block.resident ? plan.matrixBytes(block) : 0;
    }
    return plan;
}

} // namespace residua
