#pragma once

#include "engine/fem/formula.hpp"
#include "engine/mesh/element.hpp"
#include "tests/engine/fem/boxes.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCholesky>
#include <gtest/gtest.h>

namespace residua::test {

inline std::vector<double> solve(const Problem& problem) {
    using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
    const Matrix& a = *problem.system->matrix;
    const Eigen::Map<const Sparse> matrix(a.rows, a.cols, a.storedEntries(), a.rowStart.data(), a.columns.data(),
                                          a.values.data());
    Eigen::setNbThreads(1);
    const Eigen::Map<const Eigen::VectorXd> b(problem.system->rhs.data(), a.rows);
    Eigen::VectorXd x;
    if (problem.facts.symmetric && (problem.mesh->dim == 2 || a.rows < 2000)) {
        x = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(Eigen::SparseMatrix<double>(matrix)).solve(b);
    } else {
        Eigen::BiCGSTAB<Sparse> solver(matrix);
        solver.setTolerance(1e-13).setMaxIterations(5000);
        x = b.norm() * solver.solve(b.normalized()).eval();
    }
    EXPECT_LE((b - matrix * x).norm(), 1e-7 * b.norm());
    return {x.begin(), x.end()};
}

/// The 2-norm, over the mesh, of the difference between the computed field and a formula.
inline double errorOf(const Mesh& input, const ProblemSetup& setup, const std::string& exact) {
    const auto problem = problemOn(input, setup);
    const Mesh& mesh = *problem->mesh;
    const int components = problem->dofs.fields[0].nodes.components;
    const std::vector<double> field = problem->dofs.fields[0].nodes.solutionAtNodes(solve(*problem));
    using namespace fem;
    const Formula formula(exact, "exact");
    double sum = 0;
    for (Index cell = 0; cell < mesh.cells.size(); ++cell) {
        const Element element(mesh.points, mesh.cells, cell);
        for (const Sample& at : element.samples()) {
            Point difference = formula(at.position);
            for (int k = 0; k < element.nodes() * components; ++k)
                difference[k % components] -=
                    at.value[k / components] *
                    field[mesh.cells.nodesOf(cell)[k / components] * components + k % components];
            sum += at.weight * dot(difference, difference);
        }
    }
    return std::sqrt(sum);
}

/// The order at which that error falls with a refinement.
inline double orderOf(const Mesh& mesh, ProblemSetup setup, const std::string& exact) {
    setup.refinements = mesh.dim == 2 ? 2 : 0;
    const double coarse = errorOf(mesh, setup, exact);
    ++setup.refinements;
    return std::log2(coarse / errorOf(mesh, setup, exact));
}

} // namespace residua::test
