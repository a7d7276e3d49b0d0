#pragma once

#include "kernels/sparse/device_csr.hpp"
#include "kernels/sparse/matrix.hpp"

namespace residua {

enum class Entries { all, beforeDiagonal, fromDiagonal, afterDiagonal };

/// A square matrix with its rows and columns renumbered alike. Only the rows that are asked for are copied.
class Renumbered {
public:
    /// `order` holds the unknown at each new position, and must outlive this.
    Renumbered(Executor& exec, std::shared_ptr<const DeviceCsr> matrix, const Buffer<Index>& order);

    /// A matrix of just these rows. Its columns ascend unless a row is very long.
    std::shared_ptr<DeviceCsr> rows(RowRange range, Entries wanted) const;
    /// All rows, each with its entries in their old order.
    std::shared_ptr<const DeviceCsr> whole() const;
    /// The new position of each unknown.
    const Buffer<Index>& positionOf() const { return positionOf_; }

private:
    Executor& exec_;
    std::shared_ptr<const DeviceCsr> matrix_;
    const Index* order_;
    Buffer<Index> positionOf_;
};

} // namespace residua
