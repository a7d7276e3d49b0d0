#include "kernels/solvers/loose_modes.hpp"

#include <gtest/gtest.h>

namespace residua::test {
namespace {

TEST(LooseModes, TheErrorOfALevelIsMeasuredInAnyUnits) {
    // Two masses on a spring, each on a faint one of its own. (1, 1) is an eigenvector, with the eigenvalue `faint`.
    constexpr double faint = 0x1p-24, offset = 1e-3;
    const Matrix matrix = Matrix::dense(2, 2, {1 + faint, -1, -1, 1 + faint});
    for (const double unit : {1e-200, 1.0, 1e6, 1e200}) {
        const LinearSystem system{.matrix = std::make_shared<const Matrix>(matrix),
                                  .rhs = {unit * (2 + faint), -unit * (2 + faint)}};
        const std::vector<LooseMode> modes = findLooseModes(system, findStructure(matrix, true));
        const std::vector x{unit * (1 + offset), unit * (-1 + offset)};
        const std::vector residual(2, -faint * offset / (std::sqrt(2.0) * (2 + faint)));
        EXPECT_NEAR(errorAlong(modes, x, residual, system.rhs), offset, offset / 100) << unit;
    }
}

} // namespace
} // namespace residua::test
