#pragma once

// Small systems of the kinds that users bring, with solutions that Eigen computes.

#include "engine/model/problem.hpp"

namespace residua::test {

struct HardSystem {
    std::string name;
    Matrix matrix;
    std::vector<double> rhs, solution;
    std::vector<int> unitOf;    ///< unknowns with one number share a unit
    bool floats = false;        ///< a constant may be added to the solution
    std::vector<double> factor; ///< by which rescaled() has divided each unknown

    std::shared_ptr<const Problem> problem() const;
    /// The largest relative error in the 2-norm of a unit's unknowns, up to the null space.
    double errorOf(std::vector<double> x) const;
};

/// Diffusion on a square of cells, whose left side is held at 300 by a penalty.
HardSystem penaltySystem(Index side, double penalty, double inclusion = 1);
/// The same with the value eliminated, and the cells beside it stiffer by a factor.
HardSystem stiffBoundarySystem(Index side, double contrast);
/// Flow through a channel, on a staggered grid.
HardSystem stokesSystem(Index side, double viscosity, double width);
/// Least squares for a track: positions far from their origin, interleaved with small velocities.
HardSystem trackSystem(Index steps);
/// The first three, and flat cells, layered rock, an insulated plate, a beam, a thin plate, a vortex, a wave, a
/// network, two fields of unlike sizes and a circuit.
std::vector<HardSystem> hardSystems();
/// Systems in which a wrong answer leaves almost no residual: a level behind a barrier that rises by degrees or under a
/// faint reaction, and a small field whose entries look like a large one's.
std::vector<HardSystem> hiddenErrorSystems();

/// With three blocks of rows, of columns or of both in other units, up to 10¹⁵ times larger or smaller.
HardSystem rescaled(HardSystem system, std::uint64_t seed);

} // namespace residua::test
