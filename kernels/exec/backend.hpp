#pragma once

#include "kernels/exec/device.hpp"

#include <cstdint>
#include <functional>
#include <memory>

namespace residua {

/// Queues recorded work again at little cost: on a GPU, it launches a CUDA graph.
using Replay = std::function<void()>;

/// The device-specific part of an Executor, apart from loops: memory, copies and synchronisation. Calls queue in order.
class Backend {
public:
    virtual ~Backend() = default;

    /// Null if there is no room.
    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* memory) noexcept = 0;
    virtual std::size_t freeBytes() const = 0;

    /// Either side may be host memory.
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
    virtual void setBytes(void* to, int byte, std::size_t bytes) = 0;
    virtual void synchronise() = 0;
    virtual Replay record(std::function<void()> work) = 0;

    /// While this is on, released arrays keep their pages for the next ones. Turning it off gives them back.
    virtual void recycle(bool /*on*/) {}

    /// Locks host memory, so that copies from and to it overlap with kernels, until the result is dropped.
    virtual std::shared_ptr<void> pin(const void* /*memory*/, std::size_t /*bytes*/) { return {}; }
    /// The cudaStream_t.
    virtual void* stream() const { return nullptr; }
};

std::unique_ptr<Backend> makeHostBackend();
/// A GPU's backend. A memory pool makes allocations fast, but reserves more than it hands out.
std::unique_ptr<Backend> makeCudaBackend(int gpu, bool pooled);

/// Memory that the operating system could give without swapping.
std::size_t freeHostBytes();

} // namespace residua
