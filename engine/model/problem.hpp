#pragma once

#include "engine/model/dof_map.hpp"
#include "engine/model/finding.hpp"
#include "engine/model/input.hpp"
#include "engine/model/matrix_facts.hpp"
#include "engine/model/problem_setup.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

struct Thinning;

/// An input made ready to solve and to draw. Once built it is shared and never changed.
struct Problem {
    std::shared_ptr<const Input> input;
    ProblemSetup setup;

    std::optional<LinearSystem> system; ///< none for a graph
    /// The columns after the first of a file of right-hand sides. Each becomes a system of the study.
    std::vector<std::vector<double>> furtherRhs;
    /// A study could not make its large matrix again. The system's then has no entries, and nothing can be solved.
    bool lacksMatrix = false;
    MatrixFacts facts;
    /// What the fields are drawn on. Without a mesh they lie on input->grid, or have no place.
    std::shared_ptr<const Mesh> mesh;
    DofMap dofs;
    std::vector<Finding> findings;
    /// Set, with lacksMatrix, if only the ranks of a parallel run hold the system.
    std::shared_ptr<const Thinning> thinning = {};
};

} // namespace residua
