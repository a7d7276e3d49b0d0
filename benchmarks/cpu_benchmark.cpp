// cpu_benchmark [PROBLEM | four-cores]...: an iteration of CG and of BiCGSTAB against Eigen and MKL, on all cores.
// four-cores sets QMRCGSTAB on the GPU against four cores, as Yang and others (2009) did.

#include "benchmarks/cpu_peers.hpp"
#include "benchmarks/cpu_turns.hpp"
#include "kernels/base/stopwatch.hpp"

namespace residua::benchmark {
namespace {

/// Too few for Residua to check its true residual, which the peers never do.
constexpr int iterations = 24;

void requireAgreement(std::string_view who, double claimed, double found) {
    if (!(std::abs(claimed - found) <= 1e-4 * found + 1e-13))
        throw std::runtime_error(fmt::format("{} has a residual of {} where {} is expected.", who, claimed, found));
}

struct Measured {
    Timing timing;
    double residual = 0;
};

Measured timeOurs(const Problem& problem, std::string_view method) {
    Solver solver(*problem.system, problem.facts, Method::parse(method), {}, Device::cpu());
    solver.advance(iterations);
    if (solver.ended())
        throw std::runtime_error(fmt::format("{} ends within {} iterations.", method, iterations));
    const SolveRecord& record = solver.record();
    const double residual = residualOf(*problem.system, solver.iterate().solution);
    requireAgreement("Residua", record.history.back(), residual);
    return {{iterations, record.setupSeconds, record.solveSeconds}, residual};
}

Timing timePeer(Peer& peer, std::string_view name, const LinearSystem& system, std::string_view method,
                double ourResidual) {
    const PeerResult result = method == "cg" ? peer.cg(iterations) : peer.bicgstab(iterations);
    requireAgreement(name, result.residual, residualOf(system, result.solution));
    // BiCGSTAB's iterates depend on the shadow vector, which each chooses in its own way.
    if (method == "cg")
        requireAgreement(name, result.residual, ourResidual);
    return {iterations, 0, result.seconds};
}

void compareOn(const std::string& name) {
    const auto problem = benchmarkProblem(name);
    const LinearSystem& system = *problem->system;
    if (system.matrix->isDense() || !problem->facts.symmetric)
        throw std::runtime_error(name + " is not sparse and symmetric.");
    const Stopwatch watch;
    const auto mklPeer = makeMklPeer(system);
    const double mklSetup = watch.seconds();
    const auto eigenPeer = makeEigenPeer(system);
    for (const std::string_view method : {"cg", "bicgstab"}) {
        Measured last;
        const auto [ours, eigen, mkl] =
            mediansInTurn([&] { return (last = timeOurs(*problem, method)).timing; },
                          [&] { return timePeer(*eigenPeer, "Eigen", system, method, last.residual); },
                          [&] { return timePeer(*mklPeer, "MKL", system, method, last.residual); });
        fmt::print("| `{}` | {} | `{}` | {:.0f}; {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.2f} | {:.2f} |\n", name,
                   system.matrix->rows, method, 1e3 * ours.setupSeconds, 1e3 * mklSetup, ours.microsecondsEach(),
                   eigen.microsecondsEach(), mkl.microsecondsEach(), eigen.solveSeconds / ours.solveSeconds,
                   mkl.solveSeconds / ours.solveSeconds);
    }
}

void compareWithFourCores() {
    const auto problem = benchmarkProblem("poisson3d:86");
    const Timing gpu = timeSolver(*problem, "pqmrcgstab", {}, Device::cuda());
    setHostThreads(4);
    const Timing cpu = timeSolver(*problem, "pqmrcgstab", {}, Device::cpu());
    fmt::print("\n| `pqmrcgstab` on `poisson3d:86` | Iterations | Set-up, ms | Solve, ms | Both, ms |\n"
               "|---|--:|--:|--:|--:|\n");
    const auto both = [](const Timing& timing) { return timing.setupSeconds + timing.solveSeconds; };
    for (const auto& [where, timing] : {std::pair{gpus().front().name, gpu}, {"Four cores", cpu}})
        fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f} |\n", where, timing.iterations, 1e3 * timing.setupSeconds,
                   1e3 * timing.solveSeconds, 1e3 * both(timing));
    fmt::print("| Ratio | | | {:.1f} | {:.1f} |\n", cpu.solveSeconds / gpu.solveSeconds, both(cpu) / both(gpu));
}

void compare(std::vector<std::string> problems) {
    const bool fourCores = std::erase(problems, "four-cores") > 0;
    fmt::print("{}, {} threads; {}; {}\n", cpuName(), hostThreads(), eigenVersion(), mklVersion());
    if (!problems.empty())
        fmt::print("\n| Problem | Rows | Method | Set-up, ms: ours; MKL | Ours, µs each | Eigen | MKL | Against Eigen "
                   "| Against MKL |\n|---|--:|---|--:|--:|--:|--:|--:|--:|\n");
    for (const std::string& name : problems)
        compareOn(name);
    if (fourCores)
        compareWithFourCores();
}

} // namespace
} // namespace residua::benchmark

int main(int argc, char** argv) {
    using namespace residua::benchmark;
    std::vector<std::string> defaults{"poisson3d:128", "varied3d:128", "tetrahedra:2", "tetrahedra:3",
                                      "elasticity:2",  "poisson3d:22", "poisson3d:40", "poisson3d:64",
                                      "tetrahedra:0",  "tetrahedra:1", "elasticity:0"};
    if (!residua::gpus().empty())
        defaults.emplace_back("four-cores");
    return runOn(argc, argv, defaults, compare);
}
