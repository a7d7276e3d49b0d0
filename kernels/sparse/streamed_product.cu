#include "kernels/sparse/streamed_product.hpp"

#include "kernels/sparse/product.cuh"

namespace residua {
namespace {

/// Leaves the driver some of the card's free memory, for kernels and page tables.
std::size_t usableBytes(const Executor& exec) {
    constexpr std::size_t mostHeadroom = std::size_t{256} << 20;
    const std::size_t free = exec.backend().freeBytes();
    return std::min(exec.availableBytes(), free - std::min(free / 4, mostHeadroom));
}

} // namespace

template <class Real>
StreamedProduct<Real>::StreamedProduct(const Matrix& matrix, const OperatorView<Real>& rows, Device device,
                                       std::size_t budget)
    : rows_(rows), owner_(device, std::min(budget, Executor::noBudget - 1)),
      plan_(planStreaming(matrix, sizeof(Real), usableBytes(owner_))), memory_(owner_, plan_.deviceBytes()),
      x_(matrix.cols), product_(matrix.rows) {
    for (auto& lane : lanes_)
        lane = std::make_unique<Executor>(device, 0);
    const auto pin = [&](const auto* array, std::size_t count) {
        pins_.push_back(owner_.backend().pin(array, count * sizeof(*array)));
    };
    pin(x_.data(), x_.size());
    pin(product_.data(), product_.size());
    pin(rows.values, matrix.values.size());
    pin(rows.columns, matrix.columns.size());
    pin(rows.start, matrix.rowStart.size());

    char* resident = memory_.data() + plan_.wholeVectorBytes + StreamPlan::lanes * plan_.slotBytes;
    for (const auto& block : plan_.blocks)
        residentViews_.push_back(block.resident ? upload(owner_, block, resident) : OperatorView<Real>{});
    owner_.synchronise();
}

template <class Real>
template <class T>
T* StreamedProduct<Real>::carve(char*& memory, std::size_t count) {
    return reinterpret_cast<T*>(std::exchange(memory, memory + StreamPlan::aligned(count * sizeof(T))));
}

template <class Real>
template <class T>
void StreamedProduct<Real>::move(Executor& lane, T* to, const T* from, std::size_t count) {
    if (count > 0)
        lane.backend().copy(to, from, count * sizeof(T));
    bytesMoved_ += count * sizeof(T);
}

template <class Real>
OperatorView<Real> StreamedProduct<Real>::upload(Executor& lane, const StreamPlan::Block& block, char*& memory) {
    const auto send = [&]<class T>(const T* from, std::size_t count) {
        T* to = carve<T>(memory, count);
        move(lane, to, from, count);
        return to;
    };
    const std::int64_t begin = rows_.rowBegin(block.firstRow);
    OperatorView<Real> view = rows_;
    view.rows = block.rows;
    view.firstColumn = plan_.wholeVectorBytes > 0 ? 0 : block.firstColumn;
    view.values = send(rows_.values + begin, block.entries);
    if (!plan_.dense) {
        view.firstEntry = static_cast<Index>(begin);
        view.columns = send(rows_.columns + begin, block.entries);
        view.start = send(rows_.start + block.firstRow, block.rows + 1);
    }
    return view;
}

template <class Real>
const Real* StreamedProduct<Real>::multiply(const Real* x) {
    constexpr std::int64_t piece = 1 << 16;
    const auto size = std::ssize(x_);
    host::forChunks(divideUp(size, piece), size, [&](std::int64_t k) {
        std::copy_n(x + k * piece, std::min(piece, size - k * piece), x_.data() + k * piece);
    });
    char* slots = memory_.data();
    Real* wholeVector = plan_.wholeVectorBytes > 0 ? carve<Real>(slots, x_.size()) : nullptr;
    if (wholeVector != nullptr) {
        move(owner_, wholeVector, x_.data(), x_.size());
        owner_.synchronise();
    }
    for (std::size_t k = 0; k < plan_.blocks.size(); ++k) {
        const auto& block = plan_.blocks[k];
        Executor& lane = *lanes_[k % StreamPlan::lanes];
        char* slot = slots + k % StreamPlan::lanes * plan_.slotBytes;
        const OperatorView<Real> view = block.resident ? residentViews_[k] : upload(lane, block, slot);
        Real* window = wholeVector;
        if (window == nullptr) {
            window = carve<Real>(slot, block.columns);
            move(lane, window, x_.data() + block.firstColumn, block.columns);
        }
        Real* part = carve<Real>(slot, block.rows);
        residua::multiply(lane, view, window, StoreIn<Real>{part});
        move(lane, product_.data() + block.firstRow, part, block.rows);
    }
    for (const auto& lane : lanes_)
        lane->synchronise();
    return product_.data();
}

template class StreamedProduct<double>;
template class StreamedProduct<float>;

} // namespace residua
