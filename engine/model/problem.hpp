#pragma once

#include "engine/model/finding.hpp"
#include "engine/model/input.hpp"
#include "engine/model/matrix_facts.hpp"
#include "engine/model/problem_setup.hpp"
#include "kernels/solvers/system.hpp"

namespace residua {

/// Where the unknowns lie on a mesh. A nodal field holds `components` values for each node, node by node.
struct NodeMap {
    static constexpr Index noUnknown = -1;

    int components = 1;
    std::vector<Index> unknownOf;    ///< for each nodal value; noUnknown where it is fixed
    std::vector<double> fixedValues; ///< for each nodal value; read where it is fixed
    std::vector<double> weights;     ///< the integral of each node's shape function

    /// A solution as a nodal field, with the fixed values filled in.
    std::vector<double> solutionAtNodes(std::span<const double> x) const { return spread(x, true); }
    /// A residual or another difference as a nodal field, zero where the value is fixed.
    std::vector<double> differenceAtNodes(std::span<const double> r) const { return spread(r, false); }

private:
    std::vector<double> spread(std::span<const double> vector, bool withFixedValues) const {
        std::vector<double> field(unknownOf.size());
        for (std::size_t k = 0; k < field.size(); ++k)
            field[k] = unknownOf[k] != noUnknown ? vector[unknownOf[k]] : withFixedValues ? fixedValues[k] : 0;
        return field;
    }
};

/// An input made ready to solve and to draw. Once built it is shared and never changed.
struct Problem {
    std::shared_ptr<const Input> input;
    ProblemSetup setup;

    std::optional<LinearSystem> system; ///< none for a graph
    MatrixFacts facts;
    /// What the fields are drawn on. Without a mesh they lie on input->grid, or have no place.
    std::shared_ptr<const Mesh> mesh;
    NodeMap nodeMap;
    std::vector<Finding> findings;
};

} // namespace residua
