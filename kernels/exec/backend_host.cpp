#include "kernels/exec/backend.hpp"
#include "kernels/exec/cache_line.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/gpu_faults.hpp"
#include "kernels/exec/host_pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>
#include <span>
#include <vector>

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
    ~HostBackend() override { HostBackend::recycle(false); }

    void* allocate(std::size_t bytes) override {
        constexpr std::size_t large = 1 << 20, worthAsking = 64 << 20;
        // Linux promises memory that it lacks and kills the process later.
        if (bytes >= worthAsking && bytes > freeHostBytes())
            return nullptr;
        if (bytes < large)
            return std::aligned_alloc(cacheLineBytes, divideUp(bytes, cacheLineBytes) * cacheLineBytes);
        // Large arrays that began at the same place in their pages would compete for the same sets of the cache.
        const std::size_t stagger = mapped_.size() % 32 * 66 * cacheLineBytes;
        const std::span<char> pages = pagesFor(bytes + stagger);
        if (pages.empty())
            return nullptr;
        return mapped_.emplace(pages.data() + stagger, pages).first->first;
    }

    void release(void* memory) noexcept override {
        const auto array = mapped_.extract(memory);
        if (!array)
            std::free(memory);
        else if (recycles_ && spare_.size() < spare_.capacity())
            spare_.push_back(array.mapped());
        else
            munmap(array.mapped().data(), array.mapped().size());
    }

    void recycle(bool on) override {
        recycles_ = on;
        spare_.reserve(64);
        for (; !on && !spare_.empty(); spare_.pop_back())
            munmap(spare_.back().data(), spare_.back().size());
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
    /// Fresh pages cost more than most passes over them do, so the spare array nearest in size is cut or grown to fit.
    std::span<char> pagesFor(std::size_t bytes) {
        const auto misfit = [&](std::span<char> spare) {
            return std::abs(std::log(static_cast<double>(spare.size()) / static_cast<double>(bytes)));
        };
        const auto nearest = std::ranges::min_element(spare_, {}, misfit);
        const bool reuses = nearest != spare_.end() && nearest->size() < 4 * bytes;
        void* pages = reuses ? mremap(nearest->data(), nearest->size(), bytes, MREMAP_MAYMOVE)
                             : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED)
            return {};
        if (reuses)
            spare_.erase(nearest);
        // Advice on a part would split the mapping, which could then not be grown.
        if (constexpr std::size_t worthHugePages = 4 << 20; bytes >= worthHugePages)
            madvise(pages, bytes, MADV_HUGEPAGE);
        return {static_cast<char*>(pages), bytes};
    }

    std::map<void*, std::span<char>> mapped_; ///< the pages of each large array
    std::vector<std::span<char>> spare_;
    bool recycles_ = false;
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
