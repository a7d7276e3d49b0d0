#pragma once

#include "engine/run/run.hpp"

namespace residua {

/// The bytes that a study's history may take: what its runs keep, and the frames that are made again.
constexpr std::size_t historyBudget = 512'000'000, replayBudget = historyBudget / 4;
constexpr std::size_t storedBudget = historyBudget - replayBudget;
/// In its place, for a system of which the runs keep only pictures.
constexpr std::size_t thinnedBudget = 150'000'000;

std::size_t bytesOf(const Frame& frame);
/// The gap to the next iteration worth a look: none at first, when most happens, then ever wider.
std::int64_t strideAt(std::int64_t iteration);
/// Drops every other frame until the run, with its curves and its other fields, fits. The newest always stays.
void thinFrames(Run& run, std::size_t budgetBytes);

/// Says which iterations of a run deserve a frame, and keeps the stored ones within a budget.
class FrameKeeper {
public:
    void setBudget(Run& run, std::size_t budgetBytes);
    std::int64_t nextDue(const Run& run) const;
    /// Replaces a frame of the same iteration.
    void store(Run& run, Frame frame);

private:
    void fit(Run& run);

    std::size_t budgetBytes_ = storedBudget;
    std::int64_t leastStride_ = 1;
};

} // namespace residua
