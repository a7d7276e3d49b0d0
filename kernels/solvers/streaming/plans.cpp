#include "kernels/solvers/streaming/plans.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/executor.hpp"
#include "kernels/exec/loops_host.hpp"

#include <algorithm>
#include <cmath>

namespace residua::streaming {
namespace {

using Block = BlockPlan::Block;

/// Small slots leave room for resident rows, and past this size a copy gains nothing.
constexpr std::size_t largestSlot = std::size_t{64} << 20;

std::size_t leftOf(std::size_t budget, std::size_t used) {
    return budget - std::min(budget, used);
}

std::size_t sparseBytes(std::size_t rows, std::size_t entries, std::size_t realBytes) {
    return aligned(entries * realBytes) + aligned(entries * sizeof(Index)) + aligned((rows + 1) * sizeof(Index));
}

std::size_t matrixBytes(const BlockPlan& plan, const Block& block) {
    return sparseBytes(block.rows.count, block.entries, plan.realBytes);
}

/// The block with the next row added.
Block grown(Block block, const Matrix& matrix) {
    const Index row = block.rows.first + block.rows.count++;
    const Index begin = matrix.rowStart[row], end = matrix.rowStart[row + 1];
    if (begin == end)
        return block;
    Index left = matrix.columns[begin], right = matrix.columns[end - 1] + 1;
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
    return grown({.rows = {row, 0}}, matrix);
}

std::size_t widestRowBytes(const BlockPlan& plan, const Matrix& matrix) {
    std::size_t widest = 0;
    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        widest = std::max(widest, plan.slotBytesFor(singleRow(row, matrix)));
    }
    return widest;
}

/// Keeps the first blocks resident and hands the last ones to the CPU.
void placeBlocks(BlockPlan& plan, const Matrix& matrix, std::size_t budget, double hostShare) {
    std::size_t used = plan.deviceBytes();
    std::int64_t notResident = matrix.storedEntries();
    for (Block& block : plan.blocks) {
        used += matrixBytes(plan, block);
        block.resident = used <= budget;
        notResident -= block.resident ? block.entries : 0;
    }
    plan.hostRows = {matrix.rows, 0};
    for (double wanted = hostShare * static_cast<double>(notResident); !plan.blocks.empty(); plan.blocks.pop_back()) {
        const Block& last = plan.blocks.back();
        if (last.resident || 2 * wanted < static_cast<double>(last.entries))
            return;
        wanted -= static_cast<double>(last.entries);
        plan.hostRows = {last.rows.first, matrix.rows - last.rows.first};
    }
}

/// How far an entry lies from the diagonal at most.
Index reachOf(const Matrix& matrix) {
    constexpr std::int64_t rowsTogether = 4096;
    std::vector<Index> reaches(divideUp(matrix.rows, rowsTogether));
    host::inRuns(matrix.rows, rowsTogether, matrix.rows, [&](std::int64_t first, std::int64_t last) {
        Index reach = 1;
        for (auto row = static_cast<Index>(first); row < last; ++row)
            if (const Index begin = matrix.rowStart[row], end = matrix.rowStart[row + 1]; begin < end)
                reach = std::max({reach, row - matrix.columns[begin], matrix.columns[end - 1] - row});
        reaches[first / rowsTogether] = reach;
    });
    return std::ranges::max(reaches);
}

/// With as many slots as the budget has room for, and no fewer than the sweeps need.
WavefrontPlan wavefrontOf(const Matrix& matrix, std::size_t realBytes, std::size_t budget, int sweeps,
                          Index blockRows) {
    WavefrontPlan plan{sweeps, blockRows, static_cast<Index>(divideUp(matrix.rows, blockRows))};
    Index entries = 0;
    for (std::int64_t first = 0; first < matrix.rows; first += blockRows) {
        const auto end = std::min<std::int64_t>(matrix.rows, first + blockRows);
        entries = std::max(entries, matrix.rowStart[end] - matrix.rowStart[first]);
    }
    const std::size_t vectorBytes = aligned(blockRows * realBytes);
    plan.slotBytes = sparseBytes(blockRows, entries, realBytes) + 2 * vectorBytes;
    const std::size_t fixed = aligned((sweeps + 1) * sizeof(double)) + 4 * vectorBytes;
    const std::size_t each = plan.slotBytes + 2 * vectorBytes;
    const std::size_t wanted = std::max<std::size_t>(leftOf(budget, fixed) / each, sweeps + WavefrontPlan::spareSlots);
    plan.slots = static_cast<Index>(std::min<std::size_t>(wanted, plan.blocks));
    plan.deviceBytes = fixed + plan.slots * each;
    return plan;
}

} // namespace

double balancedHostShare(int cores) {
    // In GB/s: what a core reads, what all of them can, and what the bus carries.
    constexpr double core = 7, memory = 100, bus = 40;
    const double host = std::min(core * cores, memory);
    return host / (host + bus);
}

std::size_t BlockPlan::slotBytesFor(const Block& block) const {
    const std::size_t window = wholeVectorBytes > 0 ? 0 : aligned(block.columns * realBytes);
    return matrixBytes(*this, block) + window + aligned(block.rows.count * realBytes);
}

std::size_t BlockPlan::deviceBytes() const {
    std::size_t bytes = wholeVectorBytes + lanes * slotBytes;
    for (const Block& block : blocks)
        bytes += block.resident ? matrixBytes(*this, block) : 0;
    return bytes;
}

BlockPlan planBlocks(const Matrix& matrix, std::size_t realBytes, std::size_t budget, double hostShare) {
    BlockPlan plan{.realBytes = realBytes};
    // Windows pay only if the vector is large and each row reads a small part of it.
    const std::size_t vectorBytes = aligned(matrix.cols * realBytes);
    if (vectorBytes <= budget / 4 || 2 * widestRowBytes(plan, matrix) > vectorBytes)
        plan.wholeVectorBytes = vectorBytes;

    const std::size_t room = leftOf(budget, plan.wholeVectorBytes), least = widestRowBytes(plan, matrix);
    const std::size_t wanted = std::max(std::min(room / 16, largestSlot), 2 * least);
    plan.slotBytes = std::max(least, std::min(wanted, room / lanes) / 256 * 256);

    for (Index row = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        const Block longer = plan.blocks.empty() ? Block{} : grown(plan.blocks.back(), matrix);
        if (longer.rows.count > 0 && plan.slotBytesFor(longer) <= plan.slotBytes)
            plan.blocks.back() = longer;
        else
            plan.blocks.push_back(singleRow(row, matrix));
    }
    placeBlocks(plan, matrix, budget, hostShare);
    return plan;
}

TrianglePlan planTriangles(Index rows, std::size_t realBytes, std::size_t budget, double hostShare) {
    const std::size_t rowBytes = rows * realBytes;
    TrianglePlan plan{.slotBytes = aligned(std::max(rowBytes, std::min(budget / 64, largestSlot)))};
    const std::size_t fixed = TrianglePlan::vectors * aligned(rowBytes) + lanes * plan.slotBytes;
    const auto resident = static_cast<std::int64_t>(std::min<std::size_t>(rows, leftOf(budget, fixed) / rowBytes));
    plan.deviceBytes = fixed + resident * rowBytes;

    // A stage's square on the diagonal serves one sweep only, and each stage ends with a wait.
    const Index stages = std::min(rows, std::clamp(rows / 1024, 8, 32));
    for (Index stage = 0, first = 0; stage < stages; ++stage) {
        const auto partOf = [&](std::int64_t all) { return static_cast<Index>(all / stages + (stage < all % stages)); };
        const Index count = partOf(rows), kept = partOf(resident);
        const auto host = static_cast<Index>(std::lround(hostShare * (count - kept)));
        plan.stages.push_back(
            {{first, count}, {first, kept}, {first + kept, count - kept - host}, {first + count - host, host}});
        first += count;
    }
    return plan;
}

std::optional<WavefrontPlan> planWavefront(const Matrix& matrix, std::size_t realBytes, std::size_t budget) {
    if (matrix.isDense())
        return {};
    const Index reach = reachOf(matrix);
    const std::size_t rowBytes = sparseBytes(matrix.rows, matrix.storedEntries(), realBytes) / matrix.rows;
    // Powers of two, so that the first checks of the true residual fall on the end of a pass.
    for (const int sweeps : {32, 16, 8, 4}) {
        // The longest blocks that fit need the fewest launches.
        const std::size_t longest = budget / (sweeps + WavefrontPlan::spareSlots) / (rowBytes + 4 * realBytes);
        for (auto rows = static_cast<Index>(std::min<std::size_t>(longest, matrix.rows));; rows -= rows / 32 + 1) {
            const WavefrontPlan plan = wavefrontOf(matrix, realBytes, budget, sweeps, std::max(rows, reach));
            if (plan.deviceBytes <= budget)
                return plan;
            if (rows <= reach)
                break;
        }
    }
    return {};
}

std::size_t budgetOn(Device device, std::optional<std::size_t> wanted) {
    // A desktop's other programs take and return some hundred megabytes as windows open and close.
    constexpr std::size_t mostForDriver = std::size_t{128} << 20, mostForOthers = std::size_t{384} << 20;
    const std::size_t free = Executor(device, 0).backend().freeBytes();
    const std::size_t most = free - std::min(free / 16, mostForDriver);
    return wanted && *wanted <= most ? *wanted : most - std::min(free / 16 * 3, mostForOthers);
}

} // namespace residua::streaming
