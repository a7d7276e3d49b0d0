#pragma once

#include "kernels/exec/executor.hpp"

#include <span>
#include <type_traits>
#include <vector>

namespace residua {

/// An array in an executor's memory, not initialised. It must not outlive the executor.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    Buffer(Executor& exec, std::size_t size)
        : exec_(&exec), data_(static_cast<T*>(exec.allocate(size * sizeof(T)))), size_(size) {}
    Buffer(Executor& exec, std::span<const T> values) : Buffer(exec, values.size()) { upload(values); }

    static Buffer zeros(Executor& exec, std::size_t size) {
        Buffer buffer(exec, size);
        buffer.clear();
        return buffer;
    }

    /// Uses host memory in place on the CPU and uploads it to a GPU. `values` must outlive the buffer, which must
    /// only be read.
    static Buffer mirror(Executor& exec, std::span<const T> values) {
        if (exec.onGpu())
            return Buffer(exec, values);
        return Buffer(&exec, const_cast<T*>(values.data()), values.size());
    }
    /// The same elements, for as long as this buffer has them.
    Buffer borrow() const { return Buffer(exec_, data_, size_); }

    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        Buffer(std::move(other)).swap(*this);
        return *this;
    }
    ~Buffer() {
        if (exec_ != nullptr && owned_)
            exec_->release(data_, bytes());
    }

    void swap(Buffer& other) noexcept {
        std::swap(exec_, other.exec_);
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(owned_, other.owned_);
    }

    /// Like a pointer, a const buffer gives access to its elements.
    T* data() const { return data_; }
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * sizeof(T); }
    bool empty() const { return size_ == 0; }

    void clear() { setBytes(0); }
    void setBytes(int byte) {
        if (!empty())
            exec_->backend().setBytes(data_, byte, bytes());
    }

    /// Queues a copy of size() elements from host or device memory.
    void copyFrom(const T* source) { queueCopy(data_, source, size_); }
    Buffer clone() const {
        Buffer copy(*exec_, size_);
        copy.copyFrom(data_);
        return copy;
    }

    // These wait for the queued work, and for the copy.
    void upload(std::span<const T> values, std::size_t first = 0) {
        copyNow(data_ + first, values.data(), values.size());
    }
    void downloadTo(std::span<T> values, std::size_t first = 0) const {
        copyNow(values.data(), data_ + first, values.size());
    }
    std::vector<T> download() const {
        std::vector<T> values(size_);
        downloadTo(values);
        return values;
    }
    T read(std::size_t index = 0) const {
        T value{};
        downloadTo({&value, 1}, index);
        return value;
    }
    void write(const T& value, std::size_t index = 0) { upload({&value, 1}, index); }

private:
    Buffer(Executor* exec, T* borrowed, std::size_t size) : exec_(exec), data_(borrowed), size_(size), owned_(false) {}

    void queueCopy(T* to, const T* from, std::size_t count) const {
        if (count > 0)
            exec_->backend().copy(to, from, count * sizeof(T));
    }
    void copyNow(T* to, const T* from, std::size_t count) const {
        queueCopy(to, from, count);
        if (count > 0)
            exec_->synchronise();
    }

    Executor* exec_ = nullptr;
    T* data_ = nullptr;
    std::size_t size_ = 0;
    bool owned_ = true;
};

} // namespace residua
