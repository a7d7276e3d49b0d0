// sor_benchmark [TABLE PROBLEM...]...: SOR's kernels. The tables are
//   grid    the GPU's kernels for a grid, against the copy bandwidth;
//   matrix  the GPU's sweep of a general matrix, likewise;
//   cpu     the CPU's kernels, against a plain loop on the same threads;
//   paper   the GPU against that loop on one thread, as Konstantinidis and Cotronis (2013) measure.

#include "benchmarks/cpu_turns.hpp"
#include "kernels/base/stopwatch.hpp"

namespace residua::benchmark {
namespace {

/// Far enough from the best ω that no run ends before its timing does.
constexpr double omega = 1.3;

void require(bool holds, std::string_view otherwise) {
    if (!holds)
        throw std::runtime_error(std::string(otherwise));
}

Solver solverOf(const LinearSystem& system, std::string_view kernel, Device device) {
    SolveSettings settings{.tolerance = 1e-13, .omega = omega};
    if (!kernel.empty())
        settings.kernels.emplace_back(kernel);
    return {system, true, Method::parse("rb-sor"), settings, device};
}

struct Measured {
    double microseconds, bytes; ///< of an iteration
    double setupSeconds;
    std::vector<double> x;
};

/// Times stretches of one run. Each holds one of the solver's checks of the true residual.
class SolverRun {
public:
    SolverRun(const LinearSystem& system, std::string_view kernel, Device device)
        : system_(system), solver_(solverOf(system, kernel, device)) {}

    Timing timeStretch() {
        constexpr int stretch = 128;
        const Stopwatch watch;
        solver_.advance(stretch);
        return {stretch, 0, watch.seconds()};
    }

    Measured checked(const Timing& timing) {
        require(!solver_.ended(), "The run ended during the timing: take a larger problem.");
        const SolveRecord& record = solver_.record();
        std::vector<double> x = solver_.iterate().solution;
        require(std::abs(residualOf(system_, x) / record.history.back() - 1) < 1e-6,
                "The host finds another residual.");
        return {timing.microsecondsEach(), record.cost.bytes, record.setupSeconds, std::move(x)};
    }

private:
    const LinearSystem& system_;
    Solver solver_;
};

Measured measure(const LinearSystem& system, std::string_view kernel, Device device) {
    SolverRun run(system, kernel, device);
    return run.checked(medianOf([&] { return run.timeStretch(); }));
}

/// The textbook program: one array in the grid's own order, with a rim of zeros. It computes no residual.
class PlainLoop {
public:
    explicit PlainLoop(const LinearSystem& system)
        : shape_(system.stencil->shape), weight_(omega / system.stencil->diagonal), row_(shape_.nx + 2),
          plane_(shape_.nz > 1 ? row_ * (shape_.ny + 2) : 0), b_(system.rhs),
          u_(2 * plane_ + row_ * (shape_.ny + 2) * shape_.nz) {}

    void sweep(int threads) {
        for (const Index colour : {0, 1})
#pragma omp parallel for schedule(static) num_threads(threads)
            for (Index line = 0; line < shape_.ny * shape_.nz; ++line) {
                double* u = u_.data() + startOf(line);
                const double* b = b_.data() + std::int64_t{line} * shape_.nx;
                const double weight = weight_;
                for (Index x = (line % shape_.ny + line / shape_.ny + colour) % 2; x < shape_.nx; x += 2) {
                    double sum = b[x] + u[x - 1] + u[x + 1] + u[x - row_] + u[x + row_];
                    if (plane_ != 0)
                        sum += u[x - plane_] + u[x + plane_];
                    u[x] = (1 - omega) * u[x] + weight * sum;
                }
            }
    }

    bool holds(std::span<const double> x) const {
        for (Index cell = 0; cell < shape_.cells(); ++cell)
            if (!(std::abs(u_[startOf(cell / shape_.nx) + cell % shape_.nx] - x[cell]) <= 1e-10 * std::abs(x[cell])))
                return false;
        return true;
    }

private:
    std::int64_t startOf(Index line) const {
        return (line / shape_.ny + 1) * plane_ + (line % shape_.ny + 1) * row_ + 1;
    }

    GridShape shape_;
    double weight_;
    std::int64_t row_, plane_;
    std::span<const double> b_;
    std::vector<double> u_;
};

class PlainRun {
public:
    PlainRun(const LinearSystem& system, int threads) : system_(system), loop_(system), threads_(threads) {}

    Timing timeStretch() {
        const int stretch = std::max(1, 4'000'000 * threads_ / system_.matrix->rows);
        const Stopwatch watch;
        for (int sweep = 0; sweep < stretch; ++sweep)
            loop_.sweep(threads_);
        sweeps_ += stretch;
        return {stretch, 0, watch.seconds()};
    }

    /// Microseconds a sweep. The result must be that of Residua on `device`.
    double checked(const Timing& timing, Device device) const {
        Solver solver = solverOf(system_, {}, device);
        solver.advance(sweeps_);
        require(loop_.holds(solver.iterate().solution), "The plain loop has other iterates.");
        return timing.microsecondsEach();
    }

private:
    const LinearSystem& system_;
    PlainLoop loop_;
    int threads_, sweeps_ = 0;
};

double gpuBytesEachMicrosecond() {
    static const double rate = copyBandwidth(Device::cuda()) / 1e6;
    return rate;
}

void gridRows(const std::string& name, const LinearSystem& system) {
    std::optional<Measured> byColour;
    for (const KernelInfo& kernel : Method::parse("rb-sor").info->kernels) {
        const Measured run = measure(system, kernel.name, Device::cuda());
        if (!byColour)
            byColour = run;
        require(run.x == byColour->x, "Two kernels have different iterates.");
        const double moved = run.microseconds * gpuBytesEachMicrosecond();
        fmt::print("| `{}` | `{}` | {:.1f} | {:.0f} | {:.0f} | {:.0f}% | {:.2f} |\n", name, kernel.name,
                   run.microseconds, system.matrix->rows / run.microseconds / 1e3, run.bytes / system.matrix->rows,
                   100 * run.bytes / moved, byColour->bytes / moved);
    }
}

void matrixRows(const std::string& name, const LinearSystem& system) {
    const Measured run = measure({system.matrix, system.rhs}, {}, Device::cuda());
    fmt::print("| `{}` | {} | {:.0f} | {:.0f} | {:.0f} | {:.0f}% |\n", name, system.matrix->rows,
               1e3 * run.setupSeconds, run.microseconds, run.bytes / system.matrix->rows,
               100 * run.bytes / run.microseconds / gpuBytesEachMicrosecond());
}

void cpuRows(const std::string& name, const LinearSystem& system) {
    PlainRun plainRun(system, hostThreads());
    SolverRun colourRun(system, "by-colour", Device::cpu()), blockedRun(system, "blocked", Device::cpu());
    const auto timings = mediansInTurn([&] { return plainRun.timeStretch(); }, [&] { return colourRun.timeStretch(); },
                                       [&] { return blockedRun.timeStretch(); });
    const double plain = plainRun.checked(timings[0], Device::cpu());
    const Measured byColour = colourRun.checked(timings[1]), blocked = blockedRun.checked(timings[2]);
    require(blocked.x == byColour.x, "Two kernels have different iterates.");
    fmt::print("| `{}` | {:.0f} | {:.0f} | {:.2f} | {:.0f} | {:.2f} |\n", name, plain, byColour.microseconds,
               plain / byColour.microseconds, blocked.microseconds, plain / blocked.microseconds);
}

void paperRows(const std::string& name, const LinearSystem& system) {
    PlainRun plainRun(system, 1);
    const double plain = plainRun.checked(medianOf([&] { return plainRun.timeStretch(); }), Device::cuda());
    const double byColour = measure(system, "by-colour", Device::cuda()).microseconds;
    const double blocked = measure(system, "blocked", Device::cuda()).microseconds;
    fmt::print("| `{}` | {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n", name, plain, byColour, plain / byColour,
               blocked, plain / blocked);
}

struct Table {
    std::string_view name, columns;
    bool onGpu, needsGrid;
    void (*printRows)(const std::string&, const LinearSystem&);

    void printHead() const {
        fmt::print("\n{}, {} threads", cpuName(), hostThreads());
        if (onGpu) {
            const double rate = gpuBytesEachMicrosecond();
            fmt::print("; {}, where a plain copy moves {:.0f} GB/s", gpus().front().name, rate / 1e3);
        }
        fmt::print("\n\n| Problem | {} |\n|---|--:|", columns);
        for (auto left = std::ranges::count(columns, '|'); left > 0; --left)
            fmt::print("--:|");
        fmt::print("\n");
    }
};

constexpr Table tables[] = {
    {"grid", "Kernel | µs each | Billion cells/s | Bytes a cell | Share of a copy | Against `by-colour` at the limit",
     true, true, gridRows},
    {"matrix", "Rows | Set-up, ms | µs each | Bytes a row | Share of a copy", true, false, matrixRows},
    {"cpu", "Plain loop, µs | `by-colour`, µs | Ratio | `blocked`, µs | Ratio", false, true, cpuRows},
    {"paper", "One CPU thread, µs | `by-colour`, µs | Ratio | `blocked`, µs | Ratio", true, true, paperRows},
};

void run(const std::vector<std::string>& words) {
    const Table* table = nullptr;
    for (const std::string& word : words) {
        if (const auto* named = std::ranges::find(tables, word, &Table::name); named != std::end(tables)) {
            table = named;
            table->printHead();
            continue;
        }
        require(table != nullptr, "Name a table first: grid, matrix, cpu or paper.");
        const auto problem = benchmarkProblem(word);
        require(problem->system && (problem->system->stencil || !table->needsGrid),
                word + " does not suit this table.");
        table->printRows(word, *problem->system);
    }
}

} // namespace
} // namespace residua::benchmark

int main(int argc, char** argv) {
    return residua::benchmark::runOn(argc, argv,
                                     {"grid", "poisson2d:8192", "poisson3d:300", "matrix", "poisson3d:254",
                                      "varied3d:170", "elasticity:2", "cpu", "poisson2d:4096", "poisson3d:254",
                                      "poisson2d:1024", "paper", "poisson2d:4096"},
                                     residua::benchmark::run);
}
