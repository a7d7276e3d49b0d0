#include "engine/lessons/numerics/stokes_box.hpp"

#include "engine/lessons/numerics/model_problem.hpp"

#include <Eigen/Eigenvalues>

namespace residua {
namespace {

Eigen::MatrixXd denseOf(const Matrix& matrix) {
    Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(matrix.rows, matrix.cols);
    for (Index row = 0; row < matrix.rows; ++row)
        matrix.forEachInRow(row, [&](Index column, double value) { dense(row, column) = value; });
    return dense;
}

} // namespace

StokesBox::StokesBox(int cells) : cells_(cells) {
    std::vector<Matrix::Entry> entries;
    std::vector<double> b(velocities() + pressures());
    // Viscosity draws two velocities together. The second may be a wall's, which is known.
    const auto rub = [&](Index one, Index other, double weight, double known = 0) {
        if (one < 0)
            return;
        entries.push_back({one, one, weight});
        if (other >= 0)
            entries.insert(entries.end(), {{other, other, weight}, {one, other, -weight}, {other, one, -weight}});
        b[one] += other < 0 ? weight * known : 0;
    };
    for (int row = 0; row < cells; ++row) {
        for (int column = 0; column < cells; ++column) {
            const Index u = rightOf(column, row), v = below(column, row), p = velocities() + row * cells + column;
            const double share = column == cells - 1 ? 0.5 : 1; // the open side has half a cell
            rub(u, rightOf(column - 1, row), 1, inflow(row));
            // A wall that a velocity runs along is half a cell away.
            rub(u, row > 0 ? rightOf(column, row - 1) : -1, share * (row > 0 ? 1 : 2));
            rub(row == cells - 1 ? u : -1, -1, 2 * share);
            rub(v, column > 0 ? below(column - 1, row) : -1, column > 0 ? 1 : 2);
            rub(v >= 0 ? v : below(column, row - 1), v >= 0 ? below(column, row - 1) : -1, 1);
            for (const auto& [face, outwards] :
                 {std::pair(u, 1.0), {v, 1.0}, {rightOf(column - 1, row), -1.0}, {below(column, row - 1), -1.0}})
                if (face >= 0)
                    entries.insert(entries.end(), {{p, face, -outwards}, {face, p, -outwards}});
            b[p] = column == 0 ? -inflow(row) : 0;
        }
    }
    system_ = systemOf(entries, b);
}

double StokesBox::inflow(int row) const {
    const double across = (row + 0.5) / (cells_ / 2.0);
    return std::max(4 * across * (1 - across), 0.0);
}

std::array<double, 2> StokesBox::velocityAt(std::span<const double> x, int column, int row) const {
    const auto at = [&](Index face, double wall) { return face >= 0 ? x[face] : wall; };
    return {(at(rightOf(column - 1, row), inflow(row)) + at(rightOf(column, row), 0)) / 2,
            (at(below(column, row - 1), 0) + at(below(column, row), 0)) / 2};
}

LinearSystem withBlockPreconditioner(const LinearSystem& system, Index first, Complement complement) {
    using Eigen::MatrixXd;
    const Index n = system.matrix->rows, second = n - first;
    MatrixXd whole = denseOf(*system.matrix), factor = MatrixXd::Zero(n, n);
    const MatrixXd a = whole.topLeftCorner(first, first), bt = whole.topRightCorner(first, second);
    const Eigen::LLT<MatrixXd> ofA(a);
    const MatrixXd schur = complement == Complement::exact
                               ? MatrixXd(bt.transpose() * ofA.solve(bt))
                               : MatrixXd((bt.cwiseAbs2().transpose() * a.diagonal().cwiseInverse()).asDiagonal());
    factor.topLeftCorner(first, first) = ofA.matrixL();
    factor.bottomRightCorner(second, second) = Eigen::LLT<MatrixXd>(schur).matrixL();

    const auto lower = factor.triangularView<Eigen::Lower>();
    MatrixXd b = MatrixXd::Map(system.rhs.data(), n, 1);
    lower.solveInPlace(b);
    lower.solveInPlace(whole);
    whole.transposeInPlace();
    lower.solveInPlace(whole);
    return {.matrix = std::make_shared<const Matrix>(Matrix::dense(n, n, {whole.data(), whole.data() + whole.size()})),
            .rhs = {b.data(), b.data() + n}};
}

std::vector<double> symmetricEigenvalues(const Matrix& matrix) {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(denseOf(matrix), Eigen::EigenvaluesOnly);
    return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

} // namespace residua
