#pragma once

#include "engine/model/graph.hpp"
#include "engine/model/mesh.hpp"
#include "engine/model/problem_setup.hpp"
#include "kernels/sparse/grid.hpp"
#include "kernels/sparse/matrix.hpp"

#include <memory>
#include <optional>

namespace residua {

enum class InputKind { matrix, mesh, graph };

constexpr std::string_view kindName(InputKind kind) {
    return kind == InputKind::matrix ? "matrix" : kind == InputKind::mesh ? "mesh" : "graph";
}

/// The names of a matrix's rows and columns, by which a vector's values find their places. Either list is empty if the
/// file has none, or only numbers them.
struct MatrixLabels {
    std::vector<std::string> rows, columns;
};

/// The analysis that a deck asks for on its mesh.
struct DeckStep {
    ProblemSetup setup;       ///< its physics and assignments
    std::string refusal = {}; ///< why it cannot be solved, with the file, the line and the keyword; else empty
    int laterSteps = 0;
};

/// What a file or a built-in problem holds: exactly one of a matrix, a mesh and a graph.
struct Input {
    std::string source; ///< the path, or the built-in's name, as the user gave it
    std::string name;   ///< for titles: the file's name without its folder

    std::shared_ptr<const Matrix> matrix;
    std::vector<double> rhs;        ///< if the matrix came with one
    std::optional<Stencil> stencil; ///< if the matrix is a grid's Laplacian
    std::optional<GridShape> grid;  ///< if its unknowns lie on a grid
    MatrixLabels labels;
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Graph> graph;

    std::vector<std::string> notes; ///< what the reader assumed or left out, in sentences
    double loadSeconds = 0;
    bool mayMisfit = false; ///< as a matrix's mesh it is taken even if its cells do not fit the couplings
    /// As a matrix's mesh it is not compared with the couplings at all: the matrix was made on it.
    bool isKnownToFit = false;

    std::shared_ptr<const DeckStep> step = {}; ///< if the mesh came with one
    /// The further systems of a file that holds a sequence. Each becomes a system of the study.
    std::vector<std::shared_ptr<const Input>> laterSystems = {};

    InputKind kind() const { return matrix ? InputKind::matrix : mesh ? InputKind::mesh : InputKind::graph; }
};

} // namespace residua
