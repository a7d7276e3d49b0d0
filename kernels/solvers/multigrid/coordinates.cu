// Take any vector y, with a value for each unknown, for the nodes' coordinates. Turning them about each axis gives
// displacements Wₖ y, whose strain energies sum to yᵀ B y, with B = Σ Wₖᵀ A Wₖ. That is zero only where y is the true
// coordinates times a number. So the lowest mode of B is the coordinates, times a factor that changes slowly, and its
// rotations are nearly rigid on every aggregate.
//
// The traces of A's blocks make a scalar Laplacian L. Lanczos's method finds that mode in a few steps, whatever the
// size of the mesh, if a multigrid cycle for L preconditions each component.

#include "kernels/solvers/multigrid/coordinates.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/lanczos.hpp"
#include "kernels/solvers/preconditioners/child_matrix.hpp"
#include "kernels/solvers/steps.cuh"

#include <algorithm>

namespace residua {
namespace {

/// W for the plane of the axes `from` and `to`: it takes the first to the second.
struct Turn {
    int dim, from, to;

    RESIDUA_HD double at(const double* y, Index unknown) const {
        const int component = unknown % dim;
        const double* node = y + (unknown - component);
        return component == to ? node[from] : component == from ? -node[to] : 0;
    }
};

struct StoreTurned {
    Turn turn;
    const double* y;
    double* turned;
    RESIDUA_HD void operator()(Index i) const { turned[i] = turn.at(y, i); }
};

/// Wᵀ is -W.
struct AddTurnedBack {
    Turn turn;
    const double* force;
    double* sum;
    RESIDUA_HD void operator()(Index i) const { sum[i] -= turn.at(force, i); }
};

struct CopyStrided {
    const double* from;
    int fromStride;
    double* to;
    int toStride;
    RESIDUA_HD void operator()(Index node) const {
        to[std::int64_t{node} * toStride] = from[std::int64_t{node} * fromStride];
    }
};

Matrix tracesOf(const Matrix& a, int dim) {
    Matrix traces{a.rows / dim, a.rows / dim};
    std::vector<double> sums(traces.rows);
    for (Index node = 0; node < traces.rows; ++node) {
        checkCancelAt(node);
        const std::size_t first = traces.columns.size();
        for (int component = 0; component < dim; ++component)
            a.forEachInRow(node * dim + component, [&](Index column, double value) {
                const Index other = dim == 3 ? column / 3 : column / 2;
                if (column - other * dim != component)
                    return;
                if (sums[other] == 0)
                    traces.columns.push_back(other);
                sums[other] += value;
            });
        std::sort(traces.columns.begin() + static_cast<std::ptrdiff_t>(first), traces.columns.end());
        for (std::size_t k = first; k < traces.columns.size(); ++k)
            if (const double sum = std::exchange(sums[traces.columns[k]], 0); sum != 0) {
                traces.columns[traces.values.size()] = traces.columns[k];
                traces.values.push_back(sum);
            }
        traces.columns.resize(traces.values.size());
        traces.rowStart.push_back(static_cast<Index>(traces.values.size()));
    }
    return traces;
}

} // namespace

std::vector<double> recoverCoordinates(const SetupContext& setup, int dim) {
    constexpr int steps = 14;
    constexpr double mostStrain = 0.25; // of a body that is held all round, B is about as large as L
    Executor& exec = setup.exec;
    const Index n = setup.unknowns(), nodes = n / dim;

    SolveRecord unheard;
    const SolverSpec spec = SolverSpec::parse("amg(coarsening=aggregation)", preconditioners());
    ChildMatrix laplacian(exec, tracesOf(setup.matrix.sparseHost(), dim), true);
    const auto cycle = laplacian.build<double>(
        {spec, setup.matrix, setup.system, true, exec, setup.settings, setup.progress, unheard, setup.control}, spec);
    const Buffer<double> one(exec, n), other(exec, n);
    const LinearMap precondition = [&](const double* r, double* z) {
        for (int component = 0; component < dim; ++component) {
            forEach(exec, nodes, CopyStrided{r + component, dim, one.data(), 1});
            cycle->apply(one.data(), other.data());
            forEach(exec, nodes, CopyStrided{other.data(), 1, z + component, dim});
        }
    };
    const auto a = setup.matrix.product<double>();
    const LinearMap strain = [&](const double* y, double* sum) {
        forEach(exec, n, Fill<double>{sum, 0});
        for (int axis = 0; axis < (dim == 2 ? 1 : 3); ++axis) {
            const Turn turn{dim, axis, (axis + 1) % dim};
            forEach(exec, n, StoreTurned{turn, y, one.data()});
            multiply(*a, one.data(), StoreIn<double>{other.data()});
            forEach(exec, n, AddTurnedBack{turn, other.data(), sum});
        }
    };

    // A smooth start, with no symmetry that could hide the mode.
    Buffer<double> start = setup.matrix.diagonal();
    double* load = start.data();
    forEach(exec, n, [=] RESIDUA_HD(Index i) { load[i] *= (1 - 0.37 * (i % dim)) * (1 + 0.1 * hashToUnit(i)); });
    Lanczos lanczos(exec, strain, precondition, std::move(start));
    std::vector<Buffer<double>> basis;
    while (std::ssize(basis) < steps && !lanczos.exact()) {
        lanczos.addBasisVector(1, basis.emplace_back(Buffer<double>::zeros(exec, n)).data());
        lanczos.step();
    }

    if (lanczos.brokeDown() || lanczos.projection().size() == 0 || !(lanczos.projection().eigenvalue(0) < mostStrain))
        return {};
    auto lowest = Buffer<double>::zeros(exec, n);
    double* y = lowest.data();
    for (std::size_t k = 0; const double weight : lanczos.projection().extremeEigenvector(false)) {
        const double* vector = basis[k++].data();
        forEach(exec, n, [=] RESIDUA_HD(Index i) { y[i] += weight * vector[i]; });
    }
    return lowest.download();
}

} // namespace residua
