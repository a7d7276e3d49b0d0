#include "kernels/exec/gpu_faults.hpp"

#include "kernels/exec/gpu_choice.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <sstream>

namespace residua {
namespace {

std::mutex lossMutex;
std::optional<std::string> loss;

struct Simulation {
    std::size_t bytes = 0;
    std::int64_t waits = 0;
};

const std::optional<Simulation>& simulation() {
    static const auto chosen = []() -> std::optional<Simulation> {
        const char* text = std::getenv("RESIDUA_SIMULATED_GPU");
        Simulation read;
        if (text == nullptr || !(std::istringstream(text) >> read.bytes >> read.waits))
            return std::nullopt;
        return read;
    }();
    return chosen;
}

/// As with CUDA, a fault comes to light in a wait, and then every call fails.
class SimulatedBackend final : public Backend {
public:
    void* allocate(std::size_t bytes) override {
        check();
        if (bytes > freeBytes()) // the executor takes itself for the CPU's, and would say so
            throw OutOfMemory(Device::cuda(), own_ + bytes, own_ + freeBytes());
        void* memory = host_->allocate(bytes);
        if (memory != nullptr) {
            sizes_[memory] = bytes;
            own_ += bytes;
            used += bytes;
        }
        return memory;
    }
    void release(void* memory) noexcept override {
        const std::size_t bytes = sizes_.extract(memory).mapped();
        own_ -= bytes;
        used -= bytes;
        host_->release(memory);
    }
    std::size_t freeBytes() const override { return simulation()->bytes - std::min(simulation()->bytes, used.load()); }

    void copy(void* to, const void* from, std::size_t bytes) override {
        check();
        host_->copy(to, from, bytes);
    }
    void setBytes(void* to, int byte, std::size_t bytes) override {
        check();
        host_->setBytes(to, byte, bytes);
    }
    void synchronise() override {
        if (++waits > simulation()->waits)
            reportGpuLoss(fault);
        check();
    }
    Replay record(std::function<void()> work) override { return work; }

private:
    static constexpr const char* fault = "a simulated fault";
    static void check() {
        if (gpuLoss())
            throw DeviceError(fmt::format("CUDA failed: {}.", fault));
    }

    static inline std::atomic<std::size_t> used = 0;
    static inline std::atomic<std::int64_t> waits = 0;
    std::unique_ptr<Backend> host_ = makeHostBackend();
    std::map<void*, std::size_t> sizes_;
    std::size_t own_ = 0;
};

} // namespace

std::optional<std::string> gpuLoss() {
    const std::scoped_lock lock(lossMutex);
    return loss;
}

void reportGpuLoss(const std::string& reason) {
    const std::scoped_lock lock(lossMutex);
    if (!loss)
        loss = fmt::format("The GPU has failed ({}) and cannot be used until Residua is started again.", reason);
}

void requireGpu(int gpu) {
    if (gpus().empty())
        throw DeviceError("There is no CUDA device. " + gpuSurvey().whyNone);
    if (static_cast<std::size_t>(gpu) >= gpus().size())
        throw DeviceError(fmt::format("There is no device cuda:{}; the last one is cuda:{}.", gpu, gpus().size() - 1));
    if (const auto why = gpuLoss())
        throw DeviceError(*why);
}

bool gpuIsSimulated() {
    return simulation().has_value();
}

GpuInfo simulatedGpu() {
    return {"Simulated GPU", simulation()->bytes, 0, 1};
}

std::unique_ptr<Backend> makeSimulatedBackend() {
    return std::make_unique<SimulatedBackend>();
}

} // namespace residua
