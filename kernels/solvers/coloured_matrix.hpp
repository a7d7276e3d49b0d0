#pragma once

#include "kernels/solvers/setup.hpp"
#include "kernels/sparse/colouring.hpp"

namespace residua {

/// The set-up's matrix renumbered colour by colour, on its executor.
struct ColouredMatrix {
    explicit ColouredMatrix(SetupContext& setup) {
        setup.monitor.report("Colouring", -1);
        const Matrix& matrix = setup.matrix.sparseHost();
        Colouring colouring = colourGreedily(matrix);
        setup.monitor.report("Sorting by colour", -1);
        csr = std::make_shared<DeviceCsr>(DeviceCsr::copy(setup.exec, permute(matrix, colouring.order)));
        order = Buffer<Index>(setup.exec, colouring.order);
        colours = std::move(colouring.colours);
    }

    /// An operator for each colour's rows of a matrix with this numbering.
    template <class Real>
    std::vector<Operator<Real>> split(Executor& exec, const std::shared_ptr<const DeviceCsr>& matrix) const {
        std::vector<Operator<Real>> blocks;
        blocks.reserve(colours.size());
        for (const RowRange& colour : colours)
            blocks.emplace_back(exec, matrix, Packing::best, colour);
        return blocks;
    }

    std::shared_ptr<DeviceCsr> csr; ///< its columns ascend
    Buffer<Index> order;            ///< the unknown at each position
    std::vector<RowRange> colours;
};

} // namespace residua
