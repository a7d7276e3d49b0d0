#include "kernels/exec/backend.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>

namespace residua {
namespace {

class HostBackend final : public Backend {
public:
    void* allocate(std::size_t bytes) override {
        constexpr std::size_t cacheLine = 64, hugePage = 2 << 20, worthAsking = 64 << 20;
        // Linux promises memory that it lacks and kills the process later.
        if (bytes >= worthAsking && bytes > freeHostBytes())
            return nullptr;
        void* memory = nullptr;
        const bool huge = bytes >= 4 * hugePage;
        if (posix_memalign(&memory, cacheLine, bytes) != 0)
            return nullptr;
        if (huge) {
            const auto skipped = hugePage - reinterpret_cast<std::uintptr_t>(memory) % hugePage;
            madvise(static_cast<char*>(memory) + skipped, bytes - skipped, MADV_HUGEPAGE);
        }
        return memory;
    }

    void release(void* memory) noexcept override { std::free(memory); }
    std::size_t freeBytes() const override { return freeHostBytes(); }
    void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
    void setBytes(void* to, int byte, std::size_t bytes) override { std::memset(to, byte, bytes); }
    void synchronise() override {}
    Replay record(std::function<void()> work) override { return work; }
};

} // namespace

std::unique_ptr<Backend> makeHostBackend() {
    return std::make_unique<HostBackend>();
}

std::size_t freeHostBytes() {
    std::ifstream info("/proc/meminfo");
    std::size_t kibibytes = 0;
    for (std::string key; info >> key >> kibibytes; info.ignore(std::numeric_limits<int>::max(), '\n'))
        if (key == "MemAvailable:")
            return kibibytes * 1024;
    return std::numeric_limits<std::size_t>::max();
}

#if !RESIDUA_CUDA
const std::vector<GpuInfo>& gpus() {
    static const std::vector<GpuInfo> none;
    return none;
}

std::unique_ptr<Backend> makeCudaBackend(int /*gpu*/, bool /*pooled*/) {
    throw DeviceError("This build of Residua has no CUDA support.");
}
#endif

} // namespace residua
