#pragma once

#include "kernels/base/portable.hpp"
#include "kernels/exec/backend.hpp"

#include <limits>
#include <utility>

namespace residua {

/// One queue of work on one device, and the account of the memory that the work holds there.
/// buffer.hpp has its arrays and loops.cuh its loops. One thread uses it at a time.
class Executor {
public:
    static constexpr std::size_t noBudget = std::numeric_limits<std::size_t>::max();

    /// Throws DeviceError if the device does not exist.
    explicit Executor(Device device, std::size_t memoryBudget = noBudget);
    ~Executor();
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    Device device() const { return device_; }
    bool onGpu() const { return device_.isGpu(); }
    int multiprocessors() const { return multiprocessors_; }
    Backend& backend() const { return *backend_; }
    void synchronise() const { backend_->synchronise(); }

    /// Throws OutOfMemory past the budget or the device's memory.
    void* allocate(std::size_t bytes);
    void release(void* memory, std::size_t bytes) noexcept;
    std::size_t usedBytes() const { return used_; }
    std::size_t peakBytes() const { return peak_; }
    /// What could still be allocated.
    std::size_t availableBytes() const;

    /// The least that an item counts for when a CPU decides whether a loop repays threads. With the cost of a matrix's
    /// row, loops over vectors take threads just when its product does; otherwise the vectors move between the cores'
    /// caches at every step, which is slower than one thread alone.
    std::int64_t leastCost() const { return leastCost_; }
    void setLeastCost(std::int64_t cost) { leastCost_ = cost; }

    /// While a Gate lives, every loop that is queued does nothing if *flag, in device memory, is set by the time its
    /// turn comes. So a batch of iterations stops itself, with no word from the host.
    class Gate {
    public:
        Gate(Executor& exec, const int* flag) : exec_(exec), outer_(std::exchange(exec.gate_, flag)) {}
        ~Gate() { exec_.gate_ = outer_; }
        Gate(const Gate&) = delete;
        Gate& operator=(const Gate&) = delete;

    private:
        Executor& exec_;
        const int* outer_;
    };
    const int* gate() const { return gate_; }

    /// Device memory for a reduction's partial results, after a counter that is zero between reductions.
    static constexpr std::size_t maxReductionBlocks = 2048, maxReductionValueBytes = 64;
    struct ReductionScratch {
        unsigned* finishedBlocks;
        void* partials;
    };
    ReductionScratch reductionScratch();
    /// Allocates it now, as work that is about to be recorded must.
    void prepareReductions() { reductionScratch(); }

private:
    Device device_;
    std::unique_ptr<Backend> backend_;
    int multiprocessors_ = 1;
    std::size_t budget_, used_ = 0, peak_ = 0;
    std::int64_t leastCost_ = 1;
    const int* gate_ = nullptr;
    char* scratch_ = nullptr;
};

} // namespace residua
