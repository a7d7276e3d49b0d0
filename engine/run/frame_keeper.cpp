#include "engine/run/frame_keeper.hpp"

#include <algorithm>

namespace residua {

std::int64_t FrameKeeper::nextDue(const Run& run) const {
    if (run.frames.empty())
        return 0;
    const std::int64_t last = run.frames.back()->iteration;
    return last + std::max(leastStride_, last / 128);
}

void FrameKeeper::store(Run& run, Frame frame) {
    auto& frames = run.frames;
    const std::size_t frameBytes = 2 * sizeof(double) * std::max<std::size_t>(1, frame.solution.size());
    const std::size_t room = std::max<std::size_t>(1, budgetBytes_ / frameBytes);
    if (!frames.empty() && frames.back()->iteration == frame.iteration)
        frames.pop_back();
    if (frames.size() >= room) {
        const std::size_t kept = room > 1 ? (frames.size() + 1) / 2 : 0;
        for (std::size_t k = 1; k < kept; ++k)
            frames[k] = frames[2 * k];
        frames.resize(kept);
        leastStride_ = std::max<std::int64_t>(1, frame.iteration / static_cast<std::int64_t>(kept + 1));
    }
    frames.push_back(std::make_shared<const Frame>(std::move(frame)));
}

} // namespace residua
