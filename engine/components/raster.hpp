#pragma once

// Sorts the entries of a matrix, or the edges of a graph, into the cells of a picture.

#include "kernels/base/task_control.hpp"
#include "kernels/exec/loops_host.hpp"

namespace residua {

/// The `span` positions from `first` on, cut evenly into `cells`.
struct RasterAxis {
    std::int64_t first, span, cells;

    std::int64_t startOf(std::int64_t cell) const { return first + divideUp(cell * span, cells); }
    /// Negative outside the span.
    std::int64_t cellOf(Index position) const {
        return position >= first && position - first < span ? (position - first) * cells / span : -1;
    }
};

/// Calls addRow(position, line of cells) for those of the `rows` positions that lie on the axis. It uses all cores, and
/// one for each line. Throws Cancelled.
void rasteriseRows(RasterAxis down, Index rows, std::int64_t entries, TaskControl& control, const auto& addRow) {
    constexpr std::int64_t portion = 16;
    for (std::int64_t first = 0; first < down.cells; first += portion) {
        control.report("Drawing the matrix", static_cast<double>(first) / static_cast<double>(down.cells));
        const std::int64_t work = (1 + entries / std::max(1, rows)) * down.span / down.cells * portion;
        host::forChunks(std::min(portion, down.cells - first), work, [&](std::int64_t k) {
            const auto end = std::min<std::int64_t>(down.startOf(first + k + 1), rows);
            for (auto position = down.startOf(first + k); position < end; ++position)
                addRow(static_cast<Index>(position), first + k);
        });
    }
}

} // namespace residua
