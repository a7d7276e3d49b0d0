#include "engine/report/solve_data.hpp"

#include "engine/base/escape.hpp"
#include "engine/base/input_error.hpp"
#include "engine/io/matrix_market_writer.hpp"
#include "engine/report/export_job.hpp"
#include "engine/report/output_file.hpp"
#include "engine/study/fields.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

namespace residua {
namespace {

constexpr std::string_view matrixEnding = ".mtx";

std::string rhsPathOf(const std::string& path) {
    return path.substr(0, path.size() - matrixEnding.size()) + "_b.mtx";
}

void writeVector(const Problem& problem, const std::vector<double>& x, std::ostream& out) {
    writeMatrixMarket(out, problem.input->mesh ? problem.dofs.fields[0].nodes.solutionAtNodes(x) : x);
}

} // namespace

const Run* bestRun(const Runs& runs) {
    const Run* best = nullptr;
    for (const auto& run : runs) {
        if (run->frames.empty() || !std::isfinite(run->residual))
            continue;
        if (isSuccess(run->outcome.verdict))
            return run.get();
        if (best == nullptr || run->residual < best->residual)
            best = run.get();
    }
    return best;
}

const Decomposition& decompositionOf(const Study& study) {
    if (!study.decomposition || !study.decomposition->components)
        throw NothingToExport("the components have not been found yet");
    return *study.decomposition;
}

void writeHistory(const Study& study, std::ostream& out) {
    if (study.runs.empty())
        throw NothingToExport("nothing has been solved yet");
    out << "run,method,iteration,residual,true_residual\n";
    for (int number = 1; const auto& run : study.runs) {
        auto checked = run->trueResiduals.begin();
        for (std::int64_t iteration = 0; const double residual : run->history) {
            const bool known = checked != run->trueResiduals.end() && checked->iteration == iteration;
            out << fmt::format("{},{},{},{},{}\n", number, run->method, iteration++, csvField(residual),
                               known ? csvField((checked++)->residual) : "");
        }
        ++number;
    }
}

void writeSolution(const Study& study, std::ostream& out) {
    const Run* run = bestRun(study.runs);
    if (run == nullptr)
        throw NothingToExport("no run has ended with a solution");
    writeVector(*study.problem, resultOf(*study.problem, *run)->solution, out);
}

void writeSelectedSolution(const Study& study, std::ostream& out) {
    const auto frame = exportedFrame(study, study.view.selection.run);
    if (!frame || frame->solution.empty())
        throw NothingToExport(fmt::format("run {} has no solution", study.view.selection.run + 1));
    writeVector(*study.problem, frame->solution, out);
}

std::vector<std::string> systemFiles(const std::string& path) {
    if (!path.ends_with(matrixEnding))
        throw InputError(path, "a system is written as Matrix Market, so the name must end in .mtx");
    return {path, rhsPathOf(path)};
}

void exportSystem(const LinearSystem& system, const std::string& path) {
    replaceByStream(path, [&](std::ostream& out) { writeMatrixMarket(out, *system.matrix); });
    replaceByStream(rhsPathOf(path), [&](std::ostream& out) { writeMatrixMarket(out, system.rhs); });
}

} // namespace residua
