// kernel_benchmark [DEVICE PROBLEM...]: each method's share of the memory bandwidth, on cuda or cpu.

#include "benchmarks/timing.hpp"

#include <fmt/ranges.h>

namespace residua::benchmark {
namespace {

struct Case {
    const char* method;
    std::vector<std::string> kernels = {};
    Precision precision = Precision::float64;
};

std::string titleOf(const Case& what) {
    std::vector<std::string> words = what.kernels;
    words.insert(words.begin(), fmt::format("`{}`", what.method));
    if (what.precision == Precision::mixed)
        words.emplace_back("mixed precision");
    return fmt::format("{}", fmt::join(words, ", "));
}

std::string cellFor(const Problem& problem, const Case& what, Device device, double bandwidth) {
    // GaBP's bytes are counted with its precisions frozen, so the twenty or so sweeps before that must weigh little.
    const std::int64_t iterations = std::string_view(what.method).starts_with("gabp") ? 768 : 128;
    const SolveSettings settings{.maxIterations = iterations, .precision = what.precision};
    try {
        const Timing timing =
            timeSolver(problem, SolverSpec(what.method).with(kernelParameter, what.kernels), settings, device);
        return fmt::format("{:.0f} | {:.0f} | {:.0f}%", 1e3 * timing.setupSeconds, timing.microsecondsEach(),
                           100 * timing.bytesEach / timing.microsecondsEach() * 1e6 / bandwidth);
    } catch (const Unsuitable&) {
        return "| unsuitable |";
    }
}

void measure(const std::vector<std::string>& arguments) {
    const Device device = deviceNamed(arguments[0]);
    if (arguments.size() < 2)
        throw std::invalid_argument("Name a problem after the device, such as poisson3d:100.");
    const double bandwidth = copyBandwidth(device);
    fmt::print("{}; a plain copy moves {:.0f} GB/s\n\n| Problem | Method | Set-up, ms | µs each | Share of a copy |\n"
               "|---|---|--:|--:|--:|\n",
               device.isGpu() ? gpus().front().name : cpuName(), bandwidth / 1e9);
    const std::vector<Case> chief{{"jacobi"}, {"gabp"}, {"gabp-sync"}, {"cg"}, {"qmrcgstab"}, {"cg+amg"}};
    const std::vector<Case> others{{"cg+jacobi"},
                                   {"cg+jacobi", {}, Precision::mixed},
                                   {"cg+ilu"},
                                   {"cg+gabp"},
                                   {"bicgstab"},
                                   {"pqmrcgstab"},
                                   {"pqmrcgstab", {"no-packing"}},
                                   {"pqmrcgstab", {"no-texture"}},
                                   {"pqmrcgstab", {"no-merging"}},
                                   {"gmres"}};
    for (const std::string& name : std::span(arguments).subspan(1)) {
        const auto problem = benchmarkProblem(name);
        std::vector<Case> cases = problem->facts.weaklyDominant ? chief : std::vector(chief.begin() + 3, chief.end());
        if (name == arguments[1])
            cases.insert(cases.end(), others.begin(), others.end());
        for (const Case& what : cases)
            fmt::print("| `{}` | {} | {} |\n", name, titleOf(what), cellFor(*problem, what, device, bandwidth));
    }
}

} // namespace
} // namespace residua::benchmark

int main(int argc, char** argv) {
    return residua::benchmark::runOn(argc, argv,
                                     {"cuda", "varied3d:170", "poisson3d:200", "tetrahedra:3", "elasticity:2"},
                                     residua::benchmark::measure);
}
