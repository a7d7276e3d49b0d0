// streaming_benchmark [cpu] [PROBLEM]...: Jacobi on a GPU that may hold half of the system, against MKL and Eigen on
// all cores. With cpu, host memory stands in for the GPU's, which only shows that the results agree.

#include "benchmarks/cpu_peers.hpp"
#include "benchmarks/timing.hpp"
#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/buffer.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/ordering.hpp"

namespace residua::benchmark {
namespace {

constexpr int mostSweeps = 256;
/// A peer's sweeps all cost the same, so a few are timed.
constexpr int peerSweeps = 12;

/// The matrix, b and x.
std::size_t bytesOf(const Matrix& a) {
    return (a.values.size() + 2 * static_cast<std::size_t>(a.rows)) * sizeof(double) +
           (a.columns.size() + a.rowStart.size()) * sizeof(Index);
}

/// The library's product, then one loop for the update and the residual's norm. `expected` is Residua's history.
Timing timePeer(Peer& peer, const LinearSystem& system, double omega, std::span<const double> expected) {
    const Index n = system.matrix->rows;
    Executor host(Device::cpu());
    const Buffer<double> rhs(host, system.rhs), weights(host, n), products = Buffer<double>::zeros(host, n);
    for (Index row = 0; row < n; ++row)
        weights.data()[row] = omega / system.matrix->at(row, row);
    return medianOf([&] {
        const auto solution = Buffer<double>::zeros(host, n);
        const double *b = rhs.data(), *weight = weights.data();
        double *x = solution.data(), *product = products.data();
        std::vector<double> norms;
        const Stopwatch watch;
        for (int sweep = 0; sweep < peerSweeps; ++sweep) {
            peer.multiply(x, product);
            double squares = 0;
#pragma omp parallel for simd reduction(+ : squares) num_threads(hostThreads())
            for (Index i = 0; i < n; ++i) {
                const double r = b[i] - product[i];
                x[i] += weight[i] * r;
                squares += r * r;
            }
            norms.push_back(std::sqrt(squares));
        }
        const double seconds = watch.seconds();
        for (std::size_t k = 0; k < std::min(norms.size(), expected.size()); ++k)
            if (!(std::abs(norms[k] / norms[0] - expected[k]) <= 1e-10 * expected[k] + 1e-14))
                throw std::runtime_error(fmt::format("After {} sweeps a peer has a residual of {}, and Residua {}.", k,
                                                     norms[k] / norms[0], expected[k]));
        return Timing{peerSweeps, 0, seconds};
    });
}

void addRow(const std::string& label, const LinearSystem& system, double omega, Device device) {
    const SolveSettings settings{.maxIterations = mostSweeps, .omega = omega, .gpuMemory = bytesOf(*system.matrix) / 2};
    SolveRecord record;
    const Timing ours = medianOf([&] {
        Solver solver(system, false, Method::parse("jacobi"), settings, device);
        solver.advance(mostSweeps);
        record = solver.record();
        const double residual = residualOf(system, solver.iterate().solution);
        if (!(std::abs(record.history.back() - residual) <= 1e-4 * residual))
            throw std::runtime_error(
                fmt::format("Jacobi reports {} where the host finds {}.", record.history.back(), residual));
        if (!isSuccess(record.outcome.verdict) && record.outcome.verdict != Verdict::limit)
            throw std::runtime_error(sentenceOf(record.outcome.why));
        if (!record.streaming || record.streaming->peakBytes > *settings.gpuMemory)
            throw std::runtime_error("Jacobi did not stream within its budget.");
        return Timing{record.iterations, record.setupSeconds, record.solveSeconds};
    });

    const Stopwatch watch;
    const auto mklPeer = makeMklPeer(system);
    const double mklSetup = watch.seconds();
    const double mkl = timePeer(*mklPeer, system, omega, record.history).microsecondsEach();
    const double eigen = timePeer(*makeEigenPeer(system), system, omega, record.history).microsecondsEach();
    const double sweeps = 1e-6 * static_cast<double>(ours.iterations);
    const double peerSeconds = std::min(mklSetup + mkl * sweeps, eigen * sweeps);
    const StreamingReport& report = *record.streaming;
    fmt::print("| {} | {} | {:.0f}%; {:.0f}% | {} | {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.2f} | {:.2f} |\n",
               label, formatBytes(*settings.gpuMemory), 100 * report.residentShare, 100 * report.hostShare,
               report.sweepsPerUpload, ours.iterations, 1e3 * ours.setupSeconds, ours.microsecondsEach(), mkl, eigen,
               std::min(mkl, eigen) / ours.microsecondsEach(), peerSeconds / (ours.setupSeconds + ours.solveSeconds));
}

/// A mesh's matrix is banded only once it is renumbered, so all three also get it that way.
void compareOn(const std::string& name, Device device) {
    const auto problem = benchmarkProblem(name);
    const LinearSystem& system = *problem->system;
    // Plain Jacobi diverges on most meshes.
    const double omega = problem->input->mesh ? 0.5 : 1;
    if (problem->input->mesh) {
        const std::vector<Index> order = reverseCuthillMcKee(*system.matrix, problem->facts.symmetric);
        LinearSystem banded{std::make_shared<const Matrix>(permute(*system.matrix, order))};
        for (const Index row : order)
            banded.rhs.push_back(system.rhs[row]);
        addRow(fmt::format("`{}`, reordered", name), banded, omega, device);
    }
    addRow(fmt::format("`{}`", name), system, omega, device);
}

void compare(std::vector<std::string> problems) {
    const Executor exec(std::erase(problems, "cpu") > 0 ? Device::cpu() : Device::cuda());
    if (problems.empty())
        throw std::invalid_argument("Name a problem too, such as dense:4096.");
    fmt::print("{}; {}, {} threads; {}; {}\n\n| Problem | Budget | Resident; on the CPU | Sweeps an upload | Sweeps | "
               "Our set-up, ms | Ours, µs each | MKL | Eigen | Ratio | With set-up |\n"
               "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
               exec.onGpu() ? gpus().front().name : "No GPU", cpuName(), hostThreads(), mklVersion(), eigenVersion());
    for (const std::string& name : problems)
        compareOn(name, exec.device());
}

} // namespace
} // namespace residua::benchmark

int main(int argc, char** argv) {
    using namespace residua::benchmark;
    return runOn(argc, argv, {"dense:16384", "varied3d:200", "poisson2d:3000", "tetrahedra:3"}, compare);
}
