#include "tests/support/systems.hpp"

#include "kernels/sparse/grid.hpp"

#include <cmath>

namespace residua::test {

LinearSystem gridSystem(GridShape shape, double peclet) {
    const Stencil stencil{shape, (shape.nz > 1 ? 3 : 2) * (2 + peclet), {}};
    LinearSystem system = systemOf(gridMatrix(stencil, peclet));
    if (peclet == 0)
        system.stencil = stencil;
    return system;
}

Matrix randomMatrix(Index rows, int entriesEach, bool symmetric, double dominance, std::uint64_t seed) {
    std::uint64_t state = seed << 32;
    std::vector<Matrix::Entry> entries;
    std::vector<double> magnitudes(rows, 0.01);
    const auto add = [&](Index row, Index column, double value) {
        entries.push_back({row, column, value});
        magnitudes[row] += std::abs(value);
    };
    for (Index row = 0; row < rows; ++row)
        for (auto left = hash64(state++) % (entriesEach + 1); left > 0; --left) {
            const auto column = static_cast<Index>(hash64(state++) % rows);
            const double value = hashToUnit(state++) - 0.7;
            if (column != row)
                add(row, column, value);
            if (column != row && symmetric)
                add(column, row, value);
        }
    for (Index row = 0; row < rows; ++row)
        entries.push_back({row, row, dominance * magnitudes[row]});
    return Matrix::fromEntries(rows, rows, entries);
}

LinearSystem systemOf(Matrix matrix) {
    LinearSystem system;
    system.rhs.assign(matrix.rows, 1);
    system.matrix = std::make_shared<const Matrix>(std::move(matrix));
    return system;
}

std::vector<std::string> everyMethod() {
    std::vector<std::string> names;
    for (const SolverType& method : methods().types) {
        if (method.make.method)
            names.emplace_back(method.name);
        if (method.traits.krylov)
            for (const SolverType& preconditioner : preconditioners().types)
                if (!preconditioner.traits.splits && (!preconditioner.traits.varies || method.traits.flexible))
                    names.push_back(std::string(method.name).append("+").append(preconditioner.name));
    }
    return names;
}

std::vector<double> product(const Matrix& matrix, std::span<const double> x) {
    std::vector<double> y(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row)
        matrix.forEachInRow(row, [&](Index column, double value) { y[row] += value * x[column]; });
    return y;
}

double distance(std::span<const double> actual, std::span<const double> expected) {
    if (actual.size() != expected.size())
        return std::numeric_limits<double>::infinity();
    double difference = 0, size = 0;
    for (std::size_t k = 0; k < expected.size(); ++k) {
        if (!std::isfinite(actual[k]))
            return std::numeric_limits<double>::infinity();
        difference = std::max(difference, std::abs(actual[k] - expected[k]));
        size = std::max(size, std::abs(expected[k]));
    }
    return difference == 0 ? 0 : difference / size;
}

Solved solve(const LinearSystem& system, const SolverSpec& method, Device device, const SolveSettings& settings,
             std::int64_t batch) {
    const Matrix& a = *system.matrix;
    bool symmetric = true;
    for (Index row = 0; row < a.rows && symmetric; ++row)
        a.forEachInRow(row, [&](Index column, double value) { symmetric = symmetric && value == a.at(column, row); });
    Solver solver(system, symmetric, method, settings, device);
    while (!solver.ended())
        solver.advance(batch);
    return {solver.record(), solver.iterate().solution};
}

} // namespace residua::test
