// solve_benchmark [DEVICE [SIDE [CUPY...]]]: whole solves of poisson3d:SIDE; growth with the size; small systems.
// CUPY is the four words that cupy_peer.py prints.

#include "benchmarks/timing.hpp"
#include "engine/run/race.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/executor.hpp"

namespace residua::benchmark {
namespace {

struct Whole {
    Timing timing; ///< all that is not the set-up counts as the solve: the download of x too
    std::string method;
    Device device;

    double seconds() const { return timing.setupSeconds + timing.solveSeconds; }
};

Whole timeWhole(const Problem& problem, const RunRequest& request) {
    Whole whole;
    whole.timing = medianOf([&] {
        const Stopwatch watch;
        const auto run = race(problem, {&request, 1}).front();
        const double seconds = watch.seconds();
        if (run->outcome.verdict != Verdict::converged ||
            !(residualOf(*problem.system, run->frames.back()->solution) <= request.settings.tolerance))
            throw std::runtime_error(fmt::format("{} did not solve it. {}", run->method, run->outcome.reason));
        whole.method = run->method;
        whole.device = run->device;
        return Timing{run->iterations, run->setupSeconds, seconds - run->setupSeconds};
    });
    return whole;
}

Whole cupyFrom(std::span<const std::string> words) {
    if (words.size() != 4)
        throw std::invalid_argument("After the side come CuPy's version, its iterations and its two times.");
    return {{std::stol(words[1]), std::stod(words[2]), std::stod(words[3])},
            fmt::format("CuPy {}'s CG", words[0]),
            Device::cuda()};
}

void wholeSolves(Device device, const std::string& side, std::span<const std::string> cupy) {
    fmt::print(
        "| `poisson3d:{}` | Iterations | Set-up and upload, ms | Solve and download, ms | In all, ms | Lead over "
        "CuPy |\n|---|--:|--:|--:|--:|--:|\n",
        side);
    const Whole peer = cupy.empty() ? Whole{} : cupyFrom(cupy);
    const auto print = [&](const std::string& title, const Whole& whole) {
        fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {} |\n", title, whole.timing.iterations,
                   1e3 * whole.timing.setupSeconds, 1e3 * whole.timing.solveSeconds, 1e3 * whole.seconds(),
                   cupy.empty() ? "" : fmt::format("{:.1f}", peer.seconds() / whole.seconds()));
    };
    Problem problem = *benchmarkProblem("poisson3d:" + side);
    const Whole onGrid = timeWhole(problem, {.device = device});
    print(fmt::format("`auto` on the grid, which takes `{}`", onGrid.method), onGrid);
    problem.system->stencil.reset();
    const Whole onMatrix = timeWhole(problem, {.device = device});
    print(fmt::format("`auto` on a general matrix, which takes `{}`", onMatrix.method), onMatrix);
    print("`cg+amg`", timeWhole(problem, {.method = "cg+amg", .device = device}));
    if (!cupy.empty())
        print(peer.method, peer);
}

void growth(Device device, int side) {
    const std::string names[] = {fmt::format("poisson3d:{}", std::lround(side * 0.7)),
                                 fmt::format("poisson3d:{}", std::lround(side * 0.7 * std::cbrt(10)))};
    const std::shared_ptr<const Problem> problems[] = {benchmarkProblem(names[0]), benchmarkProblem(names[1])};
    fmt::print("\n| From `{}` to `{}`, ten times the rows | Time an iteration | Memory on the GPU |\n|---|--:|--:|\n",
               names[0], names[1]);
    const Executor observer(device);
    const SolveSettings settings{.maxIterations = 64};
    for (const char* method : {"jacobi", "rb-sor", "cg", "qmrcgstab", "cg+amg"}) {
        double times[2], bytes[2];
        for (int k = 0; k < 2; ++k) {
            times[k] = timeSolver(*problems[k], method, settings, device).microsecondsEach();
            const auto before = static_cast<double>(observer.availableBytes());
            const Solver solver(*problems[k]->system, problems[k]->facts, Method::parse(method), settings, device);
            bytes[k] = before - static_cast<double>(observer.availableBytes());
        }
        // A host's free memory is shared with all else that runs there.
        fmt::print("| `{}` | {:.1f}× | {} |\n", method, times[1] / times[0],
                   device.isGpu() ? fmt::format("{:.1f}×", bytes[1] / bytes[0]) : "");
    }
}

void smallSystems() {
    fmt::print("\n| Small problem | `auto`, ms | Its device | On one thread, ms |\n|---|--:|---|--:|\n");
    for (const char* name : {"poisson2d:16", "poisson2d:64", "poisson3d:22", "tetrahedra:0", "tetrahedra:1"}) {
        const auto problem = benchmarkProblem(name);
        const Whole free = timeWhole(*problem, {});
        setHostThreads(1);
        const Whole serial = timeWhole(*problem, {.device = Device::cpu()});
        setHostThreads(0);
        fmt::print("| `{}` | {:.2f} | {} | {:.2f} |\n", name, 1e3 * free.seconds(), free.device.isGpu() ? "GPU" : "CPU",
                   1e3 * serial.seconds());
    }
}

void gabpAgainstOneThread(Device device) {
    const auto problem = benchmarkProblem("varied3d:64");
    const SolveSettings settings{.maxIterations = 96};
    const double ours = timeSolver(*problem, "gabp", settings, device).microsecondsEach();
    setHostThreads(1);
    const double serial = timeSolver(*problem, "gabp", settings, Device::cpu()).microsecondsEach();
    setHostThreads(0);
    fmt::print("\nA sweep of `gabp` on `varied3d:64` takes {:.0f} µs, and {:.0f} on one CPU thread: {:.0f}×.\n", ours,
               serial, serial / ours);
}

void measure(std::vector<std::string> arguments) {
    const Device device = deviceNamed(arguments[0]);
    if (arguments.size() == 1)
        arguments.emplace_back("150");
    const std::string& side = arguments[1];
    wholeSolves(device, side, std::span(arguments).subspan(2));
    smallSystems();
    growth(device, std::stoi(side));
    gabpAgainstOneThread(device);
}

} // namespace
} // namespace residua::benchmark

int main(int argc, char** argv) {
    return residua::benchmark::runOn(argc, argv, {"cuda"}, residua::benchmark::measure);
}
