#include "engine/lessons/numerics/streamed_sweeps.hpp"

#include "engine/base/subtask_control.hpp"
#include "kernels/solvers/solver.hpp"

namespace residua {

using streaming::Activity;
using streaming::Span;

LinearSystem streamedSystem(Scheme scheme, Index rows) {
    const Index reach = scheme == Scheme::wavefront ? entriesPerRow : rows, stretch = reach / entriesPerRow;
    Matrix a{rows, rows, std::vector<Index>(rows + 1), std::vector<Index>(rows * entriesPerRow),
             std::vector<double>(rows * entriesPerRow)};
    for (Index row = 0; row < rows; ++row) {
        // One entry in each stretch of the row's columns, so that they ascend.
        const Index first = std::clamp(row - reach / 2, 0, rows - reach), begin = row * entriesPerRow;
        const Index own = (row - first) / stretch;
        double sum = 0;
        for (Index k = 0; k < entriesPerRow; ++k) {
            const double chance = hashToUnit(begin + k);
            a.columns[begin + k] = k == own ? row : first + k * stretch + static_cast<Index>(chance * stretch);
            a.values[begin + k] = k == own ? 0 : -1 - chance;
            sum -= a.values[begin + k];
        }
        a.values[begin + own] = 1.05 * sum;
        a.rowStart[row + 1] = begin + entriesPerRow;
    }
    return {std::make_shared<const Matrix>(std::move(a)), std::vector(rows, 1.0)};
}

double StreamedPass::seconds() const {
    return std::ranges::max(spans, {}, &Span::end).end;
}

std::size_t StreamedPass::bytes() const {
    std::size_t all = 0;
    for (const Span& span : spans)
        all += span.bytes;
    return all;
}

double StreamedPass::busySeconds(bool copying) const {
    std::vector<Span> inOrder = spans;
    std::ranges::sort(inOrder, {}, &Span::begin);
    double busy = 0, reached = 0;
    for (const Span& span : inOrder)
        if ((span.activity != Activity::compute) == copying && span.end > reached) {
            busy += span.end - std::max(span.begin, reached);
            reached = span.end;
        }
    return busy;
}

StreamedPass streamPass(const LinearSystem& system, Scheme scheme, int budgetPercent, Device device,
                        TaskControl& control) {
    streaming::Timeline timeline(control, scheme == Scheme::blocksWithCpu ? 0.5 : 0);
    Solver solver(system, false, Method::parse("jacobi"),
                  {.gpuMemory = streamedBytes(system.matrix->rows) * budgetPercent / 100}, device, timeline);
    solver.advance(1);
    const int sweeps = solver.record().streaming.value().sweepsPerUpload;
    solver.advance(sweeps - 1);
    timeline.take();
    StreamedPass best;
    // Whatever else the machine does can only add time, and a short pass feels it most.
    for (int repeat = 0; repeat < (sweeps == 1 ? 3 : 1); ++repeat) {
        control.report("Streaming", 0.5);
        solver.advance(sweeps);
        const StreamingReport& report = *solver.record().streaming;
        StreamedPass pass{budgetPercent,    sweeps,           report.residentShare,
                          report.hostShare, report.peakBytes, solver.record().history.at(2 * sweeps),
                          timeline.take()};
        if (repeat == 0 || pass.seconds() < best.seconds())
            best = std::move(pass);
    }
    return best;
}

std::vector<StreamedPass> timePasses(Scheme scheme, Device device, TaskControl& control) {
    control.report("Making the matrix", 0);
    const LinearSystem system = streamedSystem(scheme, timedRows);
    std::vector<StreamedPass> passes;
    for (const int budget : timedBudgets) {
        SubtaskControl part(control, device.isGpu() ? "Streaming to the GPU" : "Streaming within the CPU's memory",
                            passes.size(), timedBudgets.size());
        passes.push_back(streamPass(system, scheme, budget, device, part));
    }
    return passes;
}

double residualInMemory(const LinearSystem& system, int sweeps) {
    Solver solver(system, false, Method::parse("jacobi"), {}, Device::cpu());
    solver.advance(sweeps);
    return solver.record().history.back();
}

} // namespace residua
