#pragma once

// Loops that one team of threads runs in turn, prepared once so that the threads keep them in their caches.

#include "kernels/exec/loops_host.hpp"

#include <memory>
#include <span>

namespace residua::host {

struct Stage {
    std::int64_t chunks;
    std::function<void(std::int64_t)> run;
    std::function<void()> finish; ///< called once, when all chunks are done
};

template <class Body, class Finish>
Stage stageOf(const Chunks<Body>& chunks, const Finish& finish) {
    const auto reduction = std::make_shared<Reduction<Body, Finish>>(chunks, finish);
    return {chunks.count, [reduction](std::int64_t chunk) { reduction->run(chunk); },
            [reduction] { reduction->finish(); }};
}

/// Runs the stages in turn, `times` over, in equal shares. It stops as soon as a stage's finish has set *gate.
void repeatAsTeam(std::span<const Stage> stages, int times, const int* gate);

} // namespace residua::host
