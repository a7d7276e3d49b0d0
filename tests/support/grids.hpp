#pragma once

// Model problems that are hard for multigrid and for Krylov methods, at any size.

#include "kernels/solvers/system.hpp"

#include <array>
#include <cmath>
#include <functional>

namespace residua::test {

/// Bilinear elements for -div K grad u on a tensor grid, with u = 0 at the first and last x. `tensorAt` gives Kxx, Kxy
/// and Kyy for a cell.
inline Matrix bilinearMatrix(const std::vector<double>& xs, const std::vector<double>& ys,
                             const std::function<std::array<double, 3>(int, int)>& tensorAt) {
    const int nx = static_cast<int>(xs.size()) - 2, ny = static_cast<int>(ys.size());
    std::vector<Matrix::Entry> entries;
    for (int j = 0; j + 1 < ny; ++j)
        for (int i = 0; i <= nx; ++i) {
            const double aspect = (ys[j + 1] - ys[j]) / (xs[i + 1] - xs[i]);
            const auto [xx, xy, yy] = tensorAt(i, j);
            for (int pair = 0; pair < 16; ++pair) {
                const int ax = pair & 1, ay = pair >> 1 & 1, bx = pair >> 2 & 1, by = pair >> 3;
                const auto slope = [](int end) { return 2.0 * end - 1; };
                const auto mass = [](int a, int b) { return a == b ? 1 / 3.0 : 1 / 6.0; };
                const double value = xx * aspect * slope(ax) * slope(bx) * mass(ay, by) +
                                     yy / aspect * slope(ay) * slope(by) * mass(ax, bx) +
                                     xy * (slope(ax) * slope(by) + slope(ay) * slope(bx)) / 4;
                if (std::min(i + ax, i + bx) > 0 && std::max(i + ax, i + bx) <= nx)
                    entries.push_back({(j + ay) * nx + i + ax - 1, (j + by) * nx + i + bx - 1, value});
            }
        }
    return Matrix::fromEntries(nx * ny, nx * ny, entries);
}

inline std::vector<double> evenPoints(int count) {
    std::vector<double> points(count);
    for (int k = 0; k < count; ++k)
        points[k] = k / (count - 1.0);
    return points;
}

/// [A Bᵀ; B 0] on a staggered grid of n × n cells whose last side in x is open. A is a Laplacian for each velocity, or
/// with `darcy` a diagonal that varies.
inline LinearSystem staggeredFlow(int n, bool darcy) {
    const auto u = [=](int i, int j) {
        return i >= 0 && i < n && j >= 0 && j < n ? j * n + i : -1;
    }; // right of cell i, j
    const auto v = [=](int i, int j) { return i >= 0 && i < n && j >= 0 && j < n - 1 ? n * n + j * n + i : -1; };
    const int first = 2 * n * n - n, rows = first + n * n;
    std::vector<Matrix::Entry> entries;
    LinearSystem system{.rhs = std::vector<double>(rows), .fieldOf = std::vector<std::uint8_t>(rows, 0)};
    for (int cell = 0; cell < n * n; ++cell) {
        const int i = cell % n, j = cell / n, pressure = first + cell;
        system.fieldOf[pressure] = 1;
        for (const auto& at : {std::function<int(int, int)>(u), std::function<int(int, int)>(v)}) {
            if (at(i, j) < 0)
                continue;
            entries.push_back({at(i, j), at(i, j), darcy ? 2 + std::sin(0.3 * i) * std::cos(0.2 * j) : 4});
            for (const int other : {at(i - 1, j), at(i + 1, j), at(i, j - 1), at(i, j + 1)})
                if (other >= 0 && !darcy)
                    entries.push_back({at(i, j), other, -1});
        }
        for (const auto& [face, sign] :
             {std::pair(u(i, j), 1.0), {u(i - 1, j), -1.0}, {v(i, j), 1.0}, {v(i, j - 1), -1.0}})
            if (face >= 0)
                entries.insert(entries.end(), {{pressure, face, sign}, {face, pressure, sign}});
        system.rhs[u(i, j)] = std::sin(3.0 * j / n);
    }
    system.matrix = std::make_shared<const Matrix>(Matrix::fromEntries(rows, rows, entries));
    return system;
}

} // namespace residua::test
