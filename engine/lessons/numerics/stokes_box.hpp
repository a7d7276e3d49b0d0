#pragma once

// Stokes flow on a staggered grid, as a saddle point [A Bᵀ; B 0].

#include "kernels/solvers/system.hpp"

#include <array>

namespace residua {

/// A square box of cells, whose rows count from the top. Fluid enters through the upper half of the left wall, and the
/// right side is open. The velocities lie on the cells' faces and come first, and each cell has a pressure.
class StokesBox {
public:
    explicit StokesBox(int cells);

    const std::shared_ptr<const LinearSystem>& system() const { return system_; }
    Index velocities() const { return cells_ * (2 * cells_ - 1); }
    Index pressures() const { return cells_ * cells_; }
    /// At a cell's middle, to the right and down.
    std::array<double, 2> velocityAt(std::span<const double> x, int column, int row) const;

private:
    /// The unknown on a cell's right face, and on its lower face; -1 where that is a wall.
    Index rightOf(int column, int row) const { return column < 0 ? -1 : row * cells_ + column; }
    Index below(int column, int row) const {
        return row < 0 || row == cells_ - 1 ? -1 : (cells_ + row) * cells_ + column;
    }
    double inflow(int row) const;

    int cells_;
    std::shared_ptr<const LinearSystem> system_;
};

/// What stands for the Schur complement S = B A⁻¹ Bᵀ in the preconditioner P = [A 0; 0 S].
enum class Complement { exact, diagonal };

/// L⁻¹ K L⁻ᵀ y = L⁻¹ b, where P = L Lᵀ, for a system whose `first` unknowns are A's. Its matrix is dense, and has the
/// eigenvalues of P⁻¹K. The diagonal is that of B diag(A)⁻¹ Bᵀ, as in +schur.
LinearSystem withBlockPreconditioner(const LinearSystem& system, Index first, Complement complement);

/// All of a small symmetric matrix's, ascending.
std::vector<double> symmetricEigenvalues(const Matrix& matrix);

} // namespace residua
