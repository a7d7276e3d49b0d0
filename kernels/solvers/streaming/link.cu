#include "kernels/solvers/streaming/link.hpp"

#include "kernels/exec/host_cores.hpp"
#include "kernels/solvers/streaming/plans.hpp"
#include "kernels/sparse/product.cuh"

namespace residua::streaming {

Target Target::on(Device device, std::optional<std::size_t> budget, TaskControl& control) {
    auto* timeline = dynamic_cast<Timeline*>(&control);
    // The machine's cores, not the threads in use: the share decides how rows are rounded, and runs must repeat.
    return {device, budgetOn(device, budget),
            timeline != nullptr ? timeline->hostShare() : balancedHostShare(hostCores()), timeline};
}

Link::Link(const Target& target, std::size_t bytes)
    : timeline_(target.timeline), budget_(target.budget), owner_(target.device, target.budget), memory_(owner_, bytes) {
    for (auto& queue : lanes_)
        queue = std::make_unique<Executor>(target.device, 0);
}

void Link::synchronise() const {
    owner_.synchronise();
    for (const auto& queue : lanes_)
        queue->synchronise();
}

Track Link::trackOf(const Executor& queue) const {
    if (&queue == lanes_[0].get() || &queue == lanes_[1].get())
        return &queue == lanes_[0].get() ? Track::firstLane : Track::secondLane;
    return &queue == &owner_ ? Track::main : Track::host;
}

void Link::copyRows(Executor& queue, void* to, const void* from, std::size_t rows, std::size_t bytes,
                    std::size_t pitch) {
    bytesMoved_ += rows * bytes;
#ifdef __CUDACC__
    if (queue.onGpu() && rows > 1) {
        const cudaError_t status =
            cudaMemcpy2DAsync(to, bytes, from, pitch, bytes, rows, cudaMemcpyDefault, cuda::streamOf(queue));
        if (status != cudaErrorInvalidValue)
            return checkCuda(status);
        cudaGetLastError(); // another run has locked only some of these rows, so they go one by one
    }
#endif
    for (std::size_t row = 0; row < rows && bytes > 0; ++row)
        queue.backend().copy(static_cast<char*>(to) + row * bytes, static_cast<const char*>(from) + row * pitch, bytes);
}

StreamingReport Link::completed(StreamingReport report) const {
    report.budget = budget_;
    report.bytesMoved = bytesMoved_;
    report.peakBytes = owner_.peakBytes();
    return report;
}

template <class Real>
void multiplyInto(Executor& queue, const OperatorView<Real>& a, const Real* x, Real* y) {
    if (a.rows > 0)
        multiply(queue, a, x, StoreIn<Real>{y});
}

template void multiplyInto(Executor&, const OperatorView<double>&, const double*, double*);
template void multiplyInto(Executor&, const OperatorView<float>&, const float*, float*);

} // namespace residua::streaming
