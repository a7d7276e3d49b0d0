#include "kernels/exec/backend.hpp"
#include "kernels/exec/cache_line.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/gpu_faults.hpp"
#include "kernels/exec/host_pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <span>

namespace residua {
namespace {

/// Fresh pages fill so slowly that a cancel must not wait for a whole array.
template <class Fill>
void inPortions(std::size_t bytes, const Fill& fill) {
    constexpr std::size_t portion = 64 << 20;
    for (std::size_t at = 0; at < bytes; at += portion) {
        checkCancel();
        fill(at, std::min(portion, bytes - at));
    }
}

class HostBackend final : public Backend {
public:
    void* allocate(std::size_t bytes) override {
        constexpr std::size_t large = 1 << 20, worthHugePages = 8 << 20, worthAsking = 64 << 20;
        // Linux promises memory that it lacks and kills the process later.
        if (bytes >= worthAsking && bytes > freeHostBytes())
            return nullptr;
        if (bytes < large)
            return std::aligned_alloc(cacheLineBytes, divideUp(bytes, cacheLineBytes) * cacheLineBytes);
        // Large arrays that began at the same place in their pages would compete for the same sets of the cache.
        const std::size_t stagger = mapped_.size() % 32 * 66 * cacheLineBytes;
        void* pages = mmap(nullptr, bytes + stagger, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED)
            return nullptr;
        if (bytes >= worthHugePages)
            preferHugePages(pages, bytes + stagger);
        char* begin = static_cast<char*>(pages);
        return mapped_.emplace(begin + stagger, std::span(begin, bytes + stagger)).first->first;
    }

    void release(void* memory) noexcept override {
        if (const auto array = mapped_.extract(memory))
            munmap(array.mapped().data(), array.mapped().size());
        else
            std::free(memory);
    }
    std::size_t freeBytes() const override { return freeHostBytes(); }
    void copy(void* to, const void* from, std::size_t bytes) override {
        inPortions(bytes, [=](std::size_t at, std::size_t size) {
            std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, size);
        });
    }
    void setBytes(void* to, int byte, std::size_t bytes) override {
        inPortions(bytes,
                   [=](std::size_t at, std::size_t size) { std::memset(static_cast<char*>(to) + at, byte, size); });
    }
    void synchronise() override {}
    Replay record(std::function<void()> work) override { return work; }

private:
    std::map<void*, std::span<char>> mapped_; ///< the pages of each large array
};

} // namespace

std::unique_ptr<Backend> makeHostBackend() {
    return std::make_unique<HostBackend>();
}

#if !RESIDUA_CUDA
const GpuSurvey& gpuSurvey() {
    static const GpuSurvey found =
        gpuIsSimulated() ? simulatedSurvey() : GpuSurvey{.whyNone = "This build has no CUDA support."};
    return found;
}

std::unique_ptr<Backend> makeCudaBackend(int gpu, bool /*pooled*/) {
    requireGpu(gpu);
    return makeSimulatedBackend();
}
#endif

} // namespace residua
