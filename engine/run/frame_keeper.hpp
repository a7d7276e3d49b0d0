#pragma once

#include "engine/run/run.hpp"

namespace residua {

/// Says which iterations of a run deserve a frame, and keeps the stored ones within a budget.
class FrameKeeper {
public:
    explicit FrameKeeper(std::size_t budgetBytes) : budgetBytes_(budgetBytes) {}

    /// Every iteration at first, when most happens, then ever fewer.
    std::int64_t nextDue(const Run& run) const;
    /// Replaces a frame of the same iteration. Past the budget it thins all but the first and the newest.
    void store(Run& run, Frame frame);

private:
    std::size_t budgetBytes_;
    std::int64_t leastStride_ = 1;
};

} // namespace residua
