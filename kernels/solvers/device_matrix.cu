#include "kernels/solvers/device_matrix.hpp"

#include "kernels/exec/loops.cuh"
#include "kernels/sparse/band_order.hpp"
#include "kernels/sparse/compress.hpp"
#include "kernels/sparse/renumbered.hpp"

#include <stdexcept>

namespace residua {
namespace {

template <class Real>
struct Invert {
    const double* values;
    Real* inverses;
    RESIDUA_HD void operator()(Index i) const { inverses[i] = values[i] != 0 ? static_cast<Real>(1 / values[i]) : 0; }
};

} // namespace

bool usesKernel(const SolveSettings& settings, std::string_view name) {
    return std::find(settings.kernels.begin(), settings.kernels.end(), name) != settings.kernels.end();
}

DeviceMatrix::DeviceMatrix(Executor& exec, const Matrix& matrix, Packing packing)
    : exec_(exec), matrix_(matrix), packing_(packing) {}

const Matrix& DeviceMatrix::sparseHost() {
    if (!matrix_.isDense())
        return matrix_;
    if (!compressed_) {
        if (matrix_.storedEntries() > std::numeric_limits<Index>::max())
            throw std::length_error("This method needs sparse storage, which holds at most 2,147,483,647 entries.");
        const auto nonzeros = matrix_.storedEntries() - std::ranges::count(matrix_.values, 0.0);
        compressed_ = compressDense(matrix_, static_cast<Index>(nonzeros));
    }
    return *compressed_;
}

std::shared_ptr<const DeviceCsr> DeviceMatrix::csr() {
    if (!csr_) {
        auto given = std::make_shared<const DeviceCsr>(DeviceCsr::mirror(exec_, sparseHost()));
        csr_ = order_.empty() ? given : Renumbered(exec_, given, order_).whole();
    }
    return csr_;
}

template <class Real>
std::shared_ptr<const Operator<Real>> DeviceMatrix::product() {
    auto& made = std::get<std::shared_ptr<Operator<Real>>>(products_);
    if (!made) {
        made = matrix_.isDense() ? std::make_shared<Operator<Real>>(exec_, matrix_)
                                 : std::make_shared<Operator<Real>>(exec_, csr(), packing_);
        exec_.setLeastCost(made->view().rowCost);
    }
    return made;
}

void DeviceMatrix::narrowBand() {
    // A smaller matrix's vectors stay in the cache in any order.
    const std::int64_t fewestEntries = exec_.onGpu() ? 1 << 24 : 1 << 21;
    if (packing_ != Packing::best || matrix_.isDense() || matrix_.storedEntries() < fewestEntries)
        return;
    order_ = bandOrder(exec_, *csr());
    if (!order_.empty())
        csr_ = Renumbered(exec_, csr_, order_).whole();
}

Buffer<double> DeviceMatrix::diagonal() {
    if (!matrix_.isDense())
        return diagonalOf(exec_, *csr());
    std::vector<double> values(matrix_.rows);
    for (Index row = 0; row < matrix_.rows; ++row)
        values[row] = matrix_.at(row, row);
    return {exec_, values};
}

template <class Real>
Buffer<Real> reciprocals(Executor& exec, const Buffer<double>& values) {
    Buffer<Real> inverses(exec, values.size());
    forEach(exec, static_cast<Index>(values.size()), Invert<Real>{values.data(), inverses.data()});
    return inverses;
}

template std::shared_ptr<const Operator<double>> DeviceMatrix::product();
template std::shared_ptr<const Operator<float>> DeviceMatrix::product();
template Buffer<double> reciprocals(Executor&, const Buffer<double>&);
template Buffer<float> reciprocals(Executor&, const Buffer<double>&);

} // namespace residua
