// library_benchmark [PROBLEM]...: CG and QMRCGSTAB against the same methods written with cuSPARSE and cuBLAS.

#include "benchmarks/library_solver.hpp"
#include "benchmarks/timing.hpp"
#include "kernels/base/stopwatch.hpp"

namespace residua::benchmark {
namespace {

const SolveSettings settings{.maxIterations = 256};

Timing timeLibrary(const LinearSystem& system, std::string_view method) {
    LibrarySolver solver(system);
    const auto solve = method == "cg" ? &LibrarySolver::cg : &LibrarySolver::qmrcgstab;
    return medianOf([&] {
        const Stopwatch watch;
        const auto [iterations, believed] = (solver.*solve)(settings.tolerance, settings.maxIterations);
        solver.wait();
        const double seconds = watch.seconds(), residual = residualOf(system, solver.solution());
        // It trusts its recurrence, which drifts.
        if (!(residual < 2 * believed + 100 * settings.tolerance))
            throw std::runtime_error(
                fmt::format("The library's {} reports {} where the host finds {}.", method, believed, residual));
        return Timing{iterations, 0, seconds};
    });
}

void compare(const std::vector<std::string>& problems) {
    const Executor requireGpu(Device::cuda());
    fmt::print("{}\n\n| Problem | Rows | Method | Iterations, ours; library | Our set-up, ms | Ours, µs each | "
               "Library, µs each | Ratio |\n|---|--:|---|--:|--:|--:|--:|--:|\n",
               gpus().front().name);
    for (const std::string& name : problems) {
        const auto problem = benchmarkProblem(name);
        for (const char* method : {"cg", "qmrcgstab"}) {
            const Timing ours = timeSolver(*problem, method, settings, Device::cuda());
            const Timing theirs = timeLibrary(*problem->system, method);
            fmt::print("| `{}` | {} | `{}` | {}; {} | {:.1f} | {:.1f} | {:.1f} | {:.2f} |\n", name,
                       problem->system->matrix->rows, method, ours.iterations, theirs.iterations,
                       1e3 * ours.setupSeconds, ours.microsecondsEach(), theirs.microsecondsEach(),
                       theirs.microsecondsEach() / ours.microsecondsEach());
        }
    }
}

} // namespace
} // namespace residua::benchmark

int main(int argc, char** argv) {
    using namespace residua::benchmark;
    return runOn(argc, argv,
                 {"poisson3d:22", "poisson3d:86", "poisson3d:254", "varied3d:254", "tetrahedra:2", "tetrahedra:3",
                  "elasticity:2"},
                 compare);
}
