#include "app/cli/command.hpp"

namespace residua::cli {

std::vector<Flag> problemFlags(ProblemSetup& setup) {
    const auto store = [](std::string& target) { return [&target](const std::string& text) { target = text; }; };
    return {
        {"--rhs", "ones|FILE", "The right-hand side. Default: the input's own, or all ones", store(setup.rhs)},
        {"--x0", "FILE", "The starting guess. Default: zero", store(setup.start)},
        {"--fix-cells", "X0:X1,Y0:Y1[,Z0:Z1]=VALUE", "Holds a box of a built-in grid's cells at a value; repeatable",
         [&setup](const std::string& text) { setup.fixedCells.push_back(text); }},
    };
}

} // namespace residua::cli
