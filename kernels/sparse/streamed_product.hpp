#pragma once

#include "kernels/sparse/operator.hpp"
#include "kernels/sparse/stream_plan.hpp"

#include <array>

namespace residua {

/// Multiplies on a device by a matrix that stays in host memory, as Llano-Ríos and others (2018) do: what fits is
/// resident, and the other blocks' copies overlap with the work on their neighbours.
template <class Real>
class StreamedProduct {
public:
    /// `rows` is `matrix` in host memory, not sliced; both must outlive this. With the CPU as the device it follows
    /// the same plan. Throws OutOfMemory if not even one row fits.
    StreamedProduct(const Matrix& matrix, const OperatorView<Real>& rows, Device device, std::size_t budget);

    /// A x, in host memory, until the next call.
    const Real* multiply(const Real* x);

    const StreamPlan& plan() const { return plan_; }
    std::size_t bytesMoved() const { return bytesMoved_; }
    std::size_t peakBytes() const { return owner_.peakBytes(); }

private:
    /// Hands out the next array of a stretch of device memory.
    template <class T>
    static T* carve(char*& memory, std::size_t count);
    template <class T>
    void move(Executor& lane, T* to, const T* from, std::size_t count);
    OperatorView<Real> upload(Executor& lane, const StreamPlan::Block& block, char*& memory);

    OperatorView<Real> rows_;
    Executor owner_;
    StreamPlan plan_;
    Buffer<char> memory_;
    std::vector<Real> x_, product_;
    std::vector<std::shared_ptr<void>> pins_;
    std::vector<OperatorView<Real>> residentViews_; ///< one for each block
    std::size_t bytesMoved_ = 0;
    /// Last, so that their queues drain before any memory goes.
    std::array<std::unique_ptr<Executor>, StreamPlan::lanes> lanes_;
};

} // namespace residua
