#pragma once

#include <string>
#include <vector>

namespace residua {

/// All that the user chooses to turn an input into a linear system. Every member has a flag on the command line.
struct ProblemSetup {
    std::string rhs;   ///< empty for the input's own, "ones", or a file
    std::string start; ///< empty for zero, or a file
    /// Boxes of a grid's cells that are held at a value, each as "X0:X1,Y0:Y1[,Z0:Z1]=VALUE".
    std::vector<std::string> fixedCells;

    bool operator==(const ProblemSetup&) const = default;
};

} // namespace residua
