#pragma once

#include "kernels/solvers/solve_record.hpp"
#include "kernels/solvers/streaming/plans.hpp"
#include "kernels/solvers/streaming/timeline.hpp"
#include "kernels/sparse/operator.hpp"

#include <array>

namespace residua::streaming {

/// Where to stream to, and within how many bytes. With the CPU as the device, the same plans run in host memory.
struct Target {
    Device device;
    std::size_t budget;
    double hostShare; ///< of the rows that are not resident
    Timeline* timeline = nullptr;

    /// Within budgetOn() that device. The TaskControl may be a Timeline.
    static Target on(Device device, std::optional<std::size_t> budget, TaskControl& control);
};

/// A bump allocator: returns the next array in a block of device memory, and advances `memory`.
template <class T>
T* carve(char*& memory, std::size_t count) {
    return reinterpret_cast<T*>(std::exchange(memory, memory + aligned(count * sizeof(T))));
}

/// The device side of a streamed matrix: one block of device memory, the queues that work on it, and a count of the
/// bytes that they copy.
class Link {
public:
    /// Throws OutOfMemory if `bytes` exceed the budget.
    Link(const Target& target, std::size_t bytes);

    char* memory() const { return memory_.data(); }
    /// The one queue that may take sums, whose scratch memory counts towards the budget.
    Executor& owner() { return owner_; }
    Executor& lane(std::size_t k) { return *lanes_[k % lanes]; }
    void synchronise() const;

    /// Lets copies from and to an array overlap with other work. The array must outlive this.
    template <class T>
    void pin(const T* array, std::size_t count) {
        pins_.push_back(owner_.backend().pin(array, count * sizeof(T)));
    }
    template <class Real>
    void pinRows(const OperatorView<Real>& a, RowRange rows) {
        const std::int64_t begin = a.rowBegin(rows.first), entries = a.rowBegin(rows.first + rows.count) - begin;
        pin(a.values + begin, entries);
        if (a.start != nullptr) {
            pin(a.columns + begin, entries);
            pin(a.start + rows.first, rows.count + 1);
        }
    }

    template <class T>
    void copy(Executor& queue, T* to, const T* from, std::size_t count) {
        copyRows(queue, to, from, 1, count * sizeof(T), 0);
    }
    /// Packs `rows` stretches of `bytes` that lie `pitch` bytes apart.
    void copyRows(Executor& queue, void* to, const void* from, std::size_t rows, std::size_t bytes, std::size_t pitch);

    /// Copies an array to the next place in `memory`.
    template <class T>
    T* send(Executor& queue, const T* from, std::size_t count, char*& memory) {
        T* to = carve<T>(memory, count);
        copy(queue, to, from, count);
        return to;
    }
    /// Likewise some compressed rows.
    template <class Real>
    OperatorView<Real> send(Executor& queue, OperatorView<Real> a, RowRange rows, char*& memory) {
        const Index begin = a.start[rows.first], entries = a.start[rows.first + rows.count] - begin;
        a.rows = rows.count;
        a.firstEntry = begin;
        a.values = send(queue, a.values + begin, entries, memory);
        a.columns = send(queue, a.columns + begin, entries, memory);
        a.start = send(queue, a.start + rows.first, rows.count + 1, memory);
        return a;
    }

    /// Calls `work`, which puts copies or products on `queue`, and shows it to the timeline if there is one.
    template <class Work>
    void watched(Executor& queue, Activity activity, Index block, const Work& work) {
        const std::size_t before = bytesMoved_;
        if (timeline_ != nullptr)
            timeline_->open(queue, {activity, trackOf(queue), block});
        work();
        if (timeline_ != nullptr)
            timeline_->close(queue, bytesMoved_ - before);
    }

    /// Adds the budget, and the bytes moved and held.
    StreamingReport completed(StreamingReport report) const;

private:
    Track trackOf(const Executor& queue) const;

    Timeline* timeline_;
    std::size_t budget_;
    Executor owner_;
    Buffer<char> memory_;
    std::vector<std::shared_ptr<void>> pins_;
    std::size_t bytesMoved_ = 0;
    /// Last, so that their queues drain before any memory goes.
    std::array<std::unique_ptr<Executor>, lanes> lanes_;
};

/// Queues y = A x.
template <class Real>
void multiplyInto(Executor& queue, const OperatorView<Real>& a, const Real* x, Real* y);

} // namespace residua::streaming
