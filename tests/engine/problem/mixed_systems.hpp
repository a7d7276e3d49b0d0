#pragma once

#include "engine/mesh/refine.hpp"
#include "tests/engine/fem/boxes.hpp"
#include "tests/support/files.hpp"

#include <ranges>

namespace residua::test {

inline std::shared_ptr<const Problem> problemOfMatrix(Matrix matrix, const ProblemSetup& setup = {}) {
    return makeProblem(std::make_shared<Input>(Input{.matrix = std::make_shared<Matrix>(std::move(matrix))}), setup);
}

inline std::string pointsText(std::span<const Point> points, int dim) {
    std::string text;
    for (const Point& point : points)
        text += fmt::format("{}\n", fmt::join(std::span(point).first(dim), " "));
    return text;
}

/// A saddle point with the pattern of Taylor-Hood elements: the Laplacian of a vector on the inner nodes of the
/// refined mesh, and a multiplier at each corner, which is coupled to the vector's nearest node.
struct MixedSystem {
    explicit MixedSystem(const Mesh& coarse) : mesh(coarse) {
        const auto scalar = problemOn(mesh, {.refinements = 1});
        const Matrix& laplacian = *scalar->system->matrix;
        const int dim = mesh.dim;
        primal = dim * laplacian.rows;
        places.resize(primal);
        for (Index node = 0; const Index unknown : scalar->dofs.fields[0].nodes.unknownOf) {
            for (int k = 0; k < dim && unknown != NodeMap::noUnknown; ++k)
                places[dim * unknown + k] = scalar->mesh->points[node];
            ++node;
        }
        std::vector<Matrix::Entry> entries;
        for (Index row = 0; row < primal; ++row)
            laplacian.forEachInRow(row / dim, [&](Index column, double value) {
                entries.push_back({row, dim * column + row % dim, value});
            });
        std::vector<bool> isHeld(primal);
        for (const Point& corner : mesh.points) {
            const auto distance = [&](Index row) {
                return isHeld[row] ? HUGE_VAL : fem::length(fem::operator-(places[row], corner));
            };
            const Index held = std::ranges::min(std::views::iota(0, primal), {}, distance);
            const auto row = static_cast<Index>(places.size());
            isHeld[held] = true;
            entries.insert(entries.end(), {{row, held, 1}, {held, row, 1}});
            places.push_back(corner);
        }
        const auto rows = static_cast<Index>(places.size());
        matrix = Matrix::fromEntries(rows, rows, entries);
    }

    ProblemSetup setupIn(const ScratchFolder& folder, bool withMesh) const {
        return {.mesh = withMesh ? folder.write("mixed.msh", gmshOf(mesh)) : "",
                .coordinates = folder.write("places.txt", pointsText(places, mesh.dim))};
    }

    Mesh mesh;
    Matrix matrix;
    Index primal = 0;
    std::vector<Point> places; ///< of each row
};

/// The real equivalent of (1 + i) times a matrix.
inline Matrix complexMatrixOf(const Matrix& real) {
    std::vector<Matrix::Entry> entries;
    for (Index row = 0; row < real.rows; ++row)
        real.forEachInRow(row, [&](Index column, double value) {
            entries.insert(entries.end(), {{2 * row, 2 * column, value},
                                           {2 * row, 2 * column + 1, -value},
                                           {2 * row + 1, 2 * column, value},
                                           {2 * row + 1, 2 * column + 1, value}});
        });
    Matrix matrix = Matrix::fromEntries(2 * real.rows, 2 * real.cols, entries);
    matrix.isComplex = true;
    return matrix;
}

} // namespace residua::test
