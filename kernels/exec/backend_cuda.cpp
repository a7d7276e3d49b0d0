#include "kernels/exec/backend.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/cuda_check.hpp"
#include "kernels/exec/gpu_choice.hpp"
#include "kernels/exec/gpu_faults.hpp"

#include <atomic>
#include <cstring>
#include <future>
#include <limits>
#include <mutex>

namespace residua {
namespace {

constexpr int oldestCapability = 75;

/// For calls whose failure has an answer: it must not be reported later, by the next launch.
bool succeeded(cudaError_t status) {
    if (status != cudaSuccess)
        cudaGetLastError();
    return status == cudaSuccess;
}

bool isKind(const void* memory, cudaMemoryType wanted) {
    cudaPointerAttributes attributes{};
    return succeeded(cudaPointerGetAttributes(&attributes, memory)) && attributes.type == wanted;
}

/// The driver copies ordinary memory to and from the card through locked memory with one thread, at a fraction of the
/// bus's speed. Here several do, each at its own pace, so that a busy core holds up nobody.
class Staging {
public:
    static constexpr std::size_t pieceBytes = std::size_t{2} << 20, mostThreads = 8;

    /// False if no memory could be locked.
    static bool copy(char* to, const char* from, std::size_t bytes, bool up, int gpu, cudaStream_t stream) {
        static Staging shared;
        if (shared.memory_ == nullptr)
            return false;
        // First, or other executors' copies would wait for this one's kernels too.
        checkCuda(cudaStreamSynchronize(stream));
        const std::scoped_lock lock(shared.mutex_);
        std::atomic<std::size_t> next = 0;
        const auto carry = [&](char* piece) {
            checkCuda(cudaSetDevice(gpu));
            for (std::size_t at = next.fetch_add(pieceBytes); at < bytes; at = next.fetch_add(pieceBytes)) {
                const std::size_t size = std::min(pieceBytes, bytes - at);
                if (up)
                    std::memcpy(piece, from + at, size);
                checkCuda(
                    cudaMemcpyAsync(up ? to + at : piece, up ? piece : from + at, size, cudaMemcpyDefault, stream));
                checkCuda(cudaStreamSynchronize(stream));
                if (!up)
                    std::memcpy(to + at, piece, size);
            }
        };
        std::vector<std::future<void>> carriers(std::min<std::size_t>(mostThreads, hostThreads()));
        for (std::size_t k = 0; k < carriers.size(); ++k)
            carriers[k] = std::async(std::launch::async, carry, static_cast<char*>(shared.memory_) + k * pieceBytes);
        for (auto& carrier : carriers)
            carrier.get();
        return true;
    }

private:
    Staging() {
        if (!succeeded(cudaHostAlloc(&memory_, mostThreads * pieceBytes, cudaHostAllocPortable)))
            memory_ = nullptr;
    }

    std::mutex mutex_;
    void* memory_ = nullptr; ///< kept until the process ends
};

class CudaBackend final : public Backend {
public:
    CudaBackend(int gpu, bool pooled) : gpu_(gpu) {
        checkCuda(cudaSetDevice(gpu));
        checkCuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
        int hasPools = 0;
        checkCuda(cudaDeviceGetAttribute(&hasPools, cudaDevAttrMemoryPoolsSupported, gpu));
        if (pooled && hasPools != 0) {
            cudaMemPoolProps properties{};
            properties.allocType = cudaMemAllocationTypePinned;
            properties.location = {cudaMemLocationTypeDevice, gpu};
            checkCuda(cudaMemPoolCreate(&pool_, &properties));
            auto keepAll = std::numeric_limits<std::uint64_t>::max();
            checkCuda(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keepAll));
        }
    }

    ~CudaBackend() override {
        // An error that outlasts being read is one of those after which CUDA serves this process no more.
        if (!succeeded(cudaStreamSynchronize(stream_)))
            if (const cudaError_t status = cudaStreamSynchronize(stream_); !succeeded(status))
                reportGpuLoss(cudaGetErrorString(status));
        cudaStreamDestroy(stream_);
        if (pool_ != nullptr)
            cudaMemPoolDestroy(pool_);
        cudaGetLastError(); // or this thread's next launch would be blamed for what failed here
    }

    void* allocate(std::size_t bytes) override {
        // Under Windows the driver promises memory that the card lacks, and then pages it over the bus.
        constexpr std::size_t worthAsking = 16 << 20;
        if (bytes >= worthAsking && bytes > idleBytes() && bytes - idleBytes() > freeBytes())
            return nullptr;
        void* memory = nullptr;
        const auto status = pool_ != nullptr ? cudaMallocFromPoolAsync(&memory, bytes, pool_, current())
                                             : (current(), cudaMalloc(&memory, bytes));
        if (!succeeded(status) && status != cudaErrorMemoryAllocation)
            checkCuda(status);
        return status == cudaSuccess ? memory : nullptr;
    }

    void release(void* memory) noexcept override {
        if (pool_ != nullptr)
            cudaFreeAsync(memory, stream_);
        else
            cudaFree(memory);
    }

    std::size_t freeBytes() const override {
        current();
        std::size_t free = 0, total = 0;
        checkCuda(cudaMemGetInfo(&free, &total));
        return free;
    }

    void copy(void* to, const void* from, std::size_t bytes) override {
        cudaStream_t stream = current();
        const auto staged = [&](bool up) {
            return Staging::copy(static_cast<char*>(to), static_cast<const char*>(from), bytes, up, gpu_, stream);
        };
        const auto crosses = [&](const void* host, const void* card) {
            return bytes >= Staging::mostThreads * Staging::pieceBytes && isKind(host, cudaMemoryTypeUnregistered) &&
                   isKind(card, cudaMemoryTypeDevice);
        };
        if (const bool up = crosses(from, to); (up || crosses(to, from)) && staged(up))
            return;
        const cudaError_t status = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
        if (succeeded(status))
            return;
        // CUDA refuses host memory that is locked only in part, as a matrix is while another run streams some of it.
        const bool up = isKind(to, cudaMemoryTypeDevice);
        if (status != cudaErrorInvalidValue || up == isKind(from, cudaMemoryTypeDevice) || !staged(up))
            checkCuda(status);
    }

    void setBytes(void* to, int byte, std::size_t bytes) override {
        checkCuda(cudaMemsetAsync(to, byte, bytes, current()));
    }

    void synchronise() override {
        checkCuda(cudaStreamSynchronize(stream_));
        checkCancel();
    }

    Replay record(std::function<void()> work) override {
        checkCuda(cudaStreamBeginCapture(current(), cudaStreamCaptureModeThreadLocal));
        cudaGraph_t captured = nullptr;
        try {
            work();
        } catch (...) {
            if (succeeded(cudaStreamEndCapture(stream_, &captured)))
                cudaGraphDestroy(captured);
            throw;
        }
        checkCuda(cudaStreamEndCapture(stream_, &captured));
        const std::shared_ptr<CUgraph_st> graph(captured, cudaGraphDestroy);
        cudaGraphExec_t instantiated = nullptr;
        checkCuda(cudaGraphInstantiate(&instantiated, graph.get()));
        const std::shared_ptr<CUgraphExec_st> executable(instantiated, cudaGraphExecDestroy);
        return [this, executable] { checkCuda(cudaGraphLaunch(executable.get(), current())); };
    }

    std::shared_ptr<void> pin(const void* memory, std::size_t bytes) override {
        current();
        // Copies from memory that cannot be locked are slower, and still right.
        auto* writable = const_cast<void*>(memory);
        if (bytes == 0 || !succeeded(cudaHostRegister(writable, bytes, cudaHostRegisterPortable)))
            return {};
        return {writable, cudaHostUnregister};
    }

    void* stream() const override { return current(); }

private:
    /// What the pool has taken from the card and could hand out again.
    std::size_t idleBytes() const {
        std::uint64_t reserved = 0, used = 0;
        if (pool_ != nullptr) {
            checkCuda(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &reserved));
            checkCuda(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrUsedMemCurrent, &used));
        }
        return reserved - std::min(reserved, used);
    }

    /// The stream, with its GPU made the thread's own: one thread may drive several GPUs.
    cudaStream_t current() const {
        checkCuda(cudaSetDevice(gpu_));
        return stream_;
    }

    int gpu_;
    cudaStream_t stream_ = nullptr;
    cudaMemPool_t pool_ = nullptr;
};

GpuRating rate(int gpu, const GpuInfo& card) {
    const auto attribute = [gpu](cudaDeviceAttr which) {
        int value = 0;
        return succeeded(cudaDeviceGetAttribute(&value, which, gpu)) ? value : 0;
    };
    // Clocks are in kilohertz. Memory moves data twice a cycle, and a multiply-add counts as two operations.
    const int lanes = card.computeCapability <= 80 ? 64 : 128;
    return {
        card.computeCapability >= oldestCapability && attribute(cudaDevAttrComputeMode) != cudaComputeModeProhibited,
        card.memoryBytes, 2e3 * attribute(cudaDevAttrMemoryClockRate) * attribute(cudaDevAttrGlobalMemoryBusWidth) / 8,
        2e3 * attribute(cudaDevAttrClockRate) * lanes * card.multiprocessors,
        std::max(1, attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio))};
}

std::string whyUnusable(const GpuInfo& card) {
    return card.name + (card.computeCapability < oldestCapability
                            ? " is too old: Residua needs compute capability 7.5 or later."
                            : " is set to allow no computing.");
}

GpuSurvey surveyOfFailure(cudaError_t status) {
    if (status == cudaSuccess || status == cudaErrorNoDevice)
        return {.whyNone = "No CUDA GPU was found."};
    if (int driver = 0; status == cudaErrorInsufficientDriver && succeeded(cudaDriverGetVersion(&driver)))
        return surveyOfDriver(driver, CUDART_VERSION);
    return {.whyNone = std::string("The NVIDIA driver cannot be used: ") + cudaGetErrorString(status) + "."};
}

GpuSurvey findGpus() {
    if (gpuIsSimulated())
        return simulatedSurvey();
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); !succeeded(status) || count == 0)
        return surveyOfFailure(status);
    GpuSurvey found;
    for (int gpu = 0; gpu < count; ++gpu) {
        cudaDeviceProp card{};
        checkCuda(cudaGetDeviceProperties(&card, gpu));
        found.cards.push_back({card.name, card.totalGlobalMem, 10 * card.major + card.minor, card.multiProcessorCount});
        found.ratings.push_back(rate(gpu, found.cards.back()));
    }
    if (!bestGpu(0, found.ratings))
        return {.whyNone = whyUnusable(found.cards.front())};
    // Only the last of the cards that cannot be used can go, since the others keep their numbers.
    for (; !found.ratings.back().usable; found.ratings.pop_back())
        found.cards.pop_back();
    return found;
}

} // namespace

const GpuSurvey& gpuSurvey() {
    static const GpuSurvey found = findGpus();
    return found;
}

std::unique_ptr<Backend> makeCudaBackend(int gpu, bool pooled) {
    requireGpu(gpu);
    if (gpuIsSimulated())
        return makeSimulatedBackend();
    if (!gpuSurvey().ratings[gpu].usable)
        throw DeviceError(whyUnusable(gpus()[gpu]));
    return std::make_unique<CudaBackend>(gpu, pooled);
}

} // namespace residua
