#include "kernels/exec/loops_host.hpp"

#include "kernels/exec/pool_host.hpp"

namespace residua::host {

Sharing sharingFor(std::int64_t work) {
    constexpr std::int64_t worthThreads = 1 << 16, shareWorthHelping = 1 << 17;
    const int threads = hostThreads();
    if (threads == 1 || work < worthThreads)
        return Sharing::none;
    return work < shareWorthHelping * threads ? Sharing::equal : Sharing::helping;
}

void forChunks(std::int64_t chunks, std::int64_t work, const std::function<void(std::int64_t)>& body) {
    shareOut(chunks, sharingFor(work), body);
}

void repeatAsTeam(std::span<const Stage> stages, int times, const int* gate) {
    for (std::size_t turn = 0; turn < times * stages.size() && (gate == nullptr || *gate == 0); ++turn) {
        const Stage& stage = stages[turn % stages.size()];
        shareOut(stage.chunks, Sharing::equal, stage.run);
        stage.finish();
    }
}

void inParts(Index begin, Index end, int parts, const std::function<void(int, Index, Index)>& body) {
    constexpr std::int64_t workPerItem = 32;
    const std::int64_t count = end - begin;
    forChunks(parts, count * workPerItem, [&](std::int64_t part) {
        body(static_cast<int>(part), begin + static_cast<Index>(count * part / parts),
             begin + static_cast<Index>(count * (part + 1) / parts));
    });
}

void inRuns(std::int64_t count, std::int64_t length, std::int64_t work,
            const std::function<void(std::int64_t, std::int64_t)>& body) {
    forChunks(divideUp(count, length), work,
              [&](std::int64_t run) { body(run * length, std::min(count, (run + 1) * length)); });
}

void inRanges(Index count, std::string_view stage, TaskControl& control,
              const std::function<void(Index, Index)>& body) {
    const int parts = hostThreads();
    for (Index begin = 0; begin < count;) {
        control.report(stage, static_cast<double>(begin) / count);
        const Index end = begin + std::min(count - begin, 8192 * parts);
        inParts(begin, end, parts, [&](int, Index first, Index last) { body(first, last); });
        begin = end;
    }
}

} // namespace residua::host
