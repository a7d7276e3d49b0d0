#pragma once

#include "kernels/solvers/setup.hpp"

namespace residua {

/// A matrix that a node of the solver's tree has made, such as a coarse level or a block, and builds children on.
class ChildMatrix {
public:
    ChildMatrix(Executor& exec, Matrix matrix, bool symmetric, NearNullSpace space = {})
        : known_{.matrix = std::make_shared<const Matrix>(std::move(matrix)), .nearNullSpace = std::move(space)},
          forms_(exec, *known_.matrix, Packing::best), symmetric_(symmetric) {}

    /// It must not outlive this.
    template <class Real>
    std::unique_ptr<LinearOperator<Real>> build(const SetupContext& parent, const SolverSpec& spec) {
        return makeOperator<Real>(parent.forChild(spec, forms_, known_, symmetric_));
    }

    DeviceMatrix& forms() { return forms_; }

private:
    LinearSystem known_;
    DeviceMatrix forms_;
    bool symmetric_;
};

/// A square matrix on the host, plus some `entries`. An empty row, as of an unknown that no mode reaches, gets a one on
/// the diagonal.
inline Matrix downloadSquare(const DeviceCsr& a, std::vector<Matrix::Entry> entries = {}) {
    const std::vector<Index> start = a.start.download(), columns = a.columns.download();
    const std::vector<double> values = a.values.download();
    std::vector<bool> hasDiagonal(a.rows);
    for (const Matrix::Entry& entry : entries)
        hasDiagonal[entry.row] = hasDiagonal[entry.row] || entry.row == entry.column;
    entries.reserve(entries.size() + values.size() + a.rows);
    for (Index row = 0; row < a.rows; ++row) {

        for (Index k = start[row]; k < start[row + 1]; ++k) {
            entries.push_back({row, columns[k], values[k]});
            hasDiagonal[row] = hasDiagonal[row] || (columns[k] == row && values[k] != 0);
        }
        if (!hasDiagonal[row])
            entries.push_back({row, row, 1});
    }
    return Matrix::fromEntries(a.rows, a.rows, entries);
}

} // namespace residua
