#include "engine/builtin/systems.hpp"

#include "engine/base/room.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/grid.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// Beside the matrix: its row starts, the right-hand side, and the vectors of a plain method such as CG.
constexpr double workingBytesEachUnknown = 104;

Input gridProblem(int dim, double side, double peclet, TaskControl& control) {
    const double cells = std::pow(side, dim), entries = cells * (2 * dim + 1);
    requireRoom(entries, 12 * entries + workingBytesEachUnknown * cells);
    const auto n = static_cast<Index>(side);
    const Stencil stencil{{n, n, dim == 3 ? n : 1}, dim * (2 + peclet), {}};

    Input input;
    input.matrix = std::make_shared<const Matrix>(gridMatrix(stencil, peclet, control));
    input.grid = stencil.shape;
    if (peclet == 0)
        input.stencil = stencil;
    return input;
}

/// Off-diagonal entries in [-1, 0), under a diagonal that makes Jacobi's rate exactly `rate`.
void fillDenseRow(std::span<double> row, Index index) {
    constexpr double rate = 0.8;
    double sum = 0;
    for (std::size_t column = 0; column < row.size(); ++column) {
        row[column] = hashToUnit(static_cast<std::uint64_t>(index) * row.size() + column) - 1;
        sum -= row[column];
    }
    sum += row[index];
    row[index] = row.size() > 1 ? sum / rate : 1;
}

} // namespace

Input makePoisson2d(std::span<const double> arguments, TaskControl& control) {
    return gridProblem(2, arguments[0], 0, control);
}

Input makePoisson3d(std::span<const double> arguments, TaskControl& control) {
    return gridProblem(3, arguments[0], 0, control);
}

Input makeLaplace2d(std::span<const double> arguments, TaskControl& control) {
    Input input = makePoisson2d(arguments, control);
    input.rhs.resize(input.matrix->rows);
    std::fill(input.rhs.end() - input.grid->nx, input.rhs.end(), 1.0);
    return input;
}

Input makeConvDiff2d(std::span<const double> arguments, TaskControl& control) {
    return gridProblem(2, arguments[0], arguments[1], control);
}

Input makeDense(std::span<const double> arguments, TaskControl& control) {
    requireRoom(arguments[0], (sizeof(double) * arguments[0] + workingBytesEachUnknown) * arguments[0]);
    const auto n = static_cast<Index>(arguments[0]);
    const auto width = static_cast<std::size_t>(n);
    std::vector<double> values;
    values.reserve(width * width);
    constexpr Index rowsAtOnce = 128;
    for (Index first = 0; first < n; first += rowsAtOnce) {
        control.report("Building the matrix", static_cast<double>(first) / n);
        const Index end = std::min(n, first + rowsAtOnce);
        values.resize(end * width);
        host::forChunks(end - first, std::int64_t{end - first} * n, [&](std::int64_t k) {
            const Index row = first + static_cast<Index>(k);
            fillDenseRow({values.data() + row * width, width}, row);
        });
    }
    Input input;
    input.matrix = std::make_shared<const Matrix>(Matrix::dense(n, n, std::move(values)));
    return input;
}

} // namespace residua
