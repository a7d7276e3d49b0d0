// The runs of a race share one matrix, of which a run that streams has locked some rows.

#include "kernels/exec/buffer.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

#include <algorithm>
#include <numeric>

namespace residua {
namespace {

using PartlyLocked = test::OnEachDevice;
RUN_ON_EACH_DEVICE(PartlyLocked);

TEST_P(PartlyLocked, MemoryIsCopiedBothWays) {
    Executor exec(GetParam());
    for (const std::size_t size : {30'000, 3'000'000})
        for (const std::size_t first : {std::size_t{0}, size / 3}) {
            std::vector<double> values(size);
            std::iota(values.begin(), values.end(), 1.0);
            const std::vector<double> original = values;
            const auto lock = exec.backend().pin(values.data() + first, size / 3 * sizeof(double));
            const Buffer<double> buffer(exec, values);
            std::ranges::fill(values, 0);
            buffer.downloadTo(values);
            EXPECT_TRUE(values == original) << size << " from " << first;
        }
}

TEST_P(PartlyLocked, MatricesAreSolvedAsOthersAre) {
    constexpr Index n = 400;
    std::vector<double> dense(std::size_t{n} * n);
    for (std::size_t k = 0; k < dense.size(); ++k)
        dense[k] = k % (n + 1) == 0 ? 2 * n : hashToUnit(k);
    Executor other(GetParam());
    for (const LinearSystem& system : {test::systemOf(Matrix::dense(n, n, dense)), test::gridSystem({50, 301, 1}, 0.5),
                                       test::systemOf(test::randomMatrix(9000, 12, false, 1.5, 1))})
        for (const std::size_t budget : {400'000, 100'000'000}) {
            const SolveSettings settings{.maxIterations = 8, .omega = 0.3, .gpuMemory = budget};
            const test::Solved alone = test::solve(system, "jacobi", GetParam(), settings);
            const auto& values = system.matrix->values;
            for (std::size_t locked = values.size() / 7; locked < values.size(); locked += values.size() / 11) {
                const auto lock = other.backend().pin(values.data(), locked * sizeof(double));
                EXPECT_TRUE(test::solve(system, "jacobi", GetParam(), settings).x == alone.x) << locked;
            }
        }
}

} // namespace
} // namespace residua
