#include "engine/report/solve_data.hpp"

#include "engine/base/escape.hpp"
#include "engine/base/input_error.hpp"
#include "engine/io/matrix_market_writer.hpp"
#include "engine/report/export_job.hpp"
#include "engine/report/output_file.hpp"
#include "engine/study/fields.hpp"
#include "engine/study/systems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>

namespace residua {
namespace {

constexpr std::string_view matrixEnding = ".mtx";

std::string rhsPathOf(const std::string& path) {
    return path.substr(0, path.size() - matrixEnding.size()) + "_b.mtx";
}

/// A solution as it is written.
std::vector<double> columnFor(const Problem& problem, const std::vector<double>& x) {
    return problem.input->mesh ? problem.dofs.fields[0].nodes.solutionAtNodes(x) : x;
}

std::vector<const StudySystem*> sharingTheMatrix(const Study& study) {
    std::vector<const StudySystem*> systems = systemsOf(study);
    std::erase_if(systems, [&](const StudySystem* other) {
        const Problem &own = *study.problem, &problem = *other->problem;
        return !own.system || !problem.system || problem.system->matrix != own.system->matrix ||
               problem.input != own.input;
    });
    return systems;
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

std::size_t leadingRun(const Runs& runs) {
    const auto best = std::ranges::find(runs, bestRun(runs), &Runs::value_type::get);
    return best != runs.end() ? best - runs.begin() : 0;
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
        const std::string method = csvField(run->method);
        auto checked = run->trueResiduals.begin();
        for (std::int64_t iteration = 0; const double residual : run->history) {
            const bool known = checked != run->trueResiduals.end() && checked->iteration == iteration;
            out << fmt::format("{},{},{},{},{}\n", number, method, iteration++, csvField(residual),
                               known ? csvField((checked++)->residual) : "");
        }
        ++number;
    }
}

void writeSolution(const Study& study, std::ostream& out) {
    if (study.problem->thinning)
        throw InputError("Only the ranks held this solution. They write it themselves with solve --solution FILE.");
    std::vector<std::vector<double>> columns;
    std::optional<std::size_t> length;
    for (const StudySystem* system : sharingTheMatrix(study)) {
        std::vector<double>& column = columns.emplace_back();
        if (const Run* run = bestRun(system->runs)) {
            column = columnFor(*system->problem, resultOf(*system->problem, *run)->solution);
            length = column.size();
        }
    }
    if (!length)
        throw NothingToExport("no run has ended with a solution");
    for (std::vector<double>& column : columns)
        column.resize(*length, std::numeric_limits<double>::quiet_NaN());
    writeMatrixMarket(out, columns, study.problem->system->matrix->isComplex);
}

void writeSelectedSolution(const Study& study, std::ostream& out) {
    const auto frame = exportedFrame(study, study.view.selection.run);
    if (!frame || frame->solution.empty())
        throw NothingToExport(fmt::format("run {} has no solution", study.view.selection.run + 1));
    writeMatrixMarket(out, std::array{columnFor(*study.problem, frame->solution)},
                      study.problem->system->matrix->isComplex);
}

std::vector<std::string> systemFiles(const std::string& path) {
    if (!path.ends_with(matrixEnding))
        throw InputError(path, "a system is written as Matrix Market, so the name must end in .mtx");
    return {path, rhsPathOf(path)};
}

void exportSystem(const Study& study, const std::string& path) {
    const Matrix& matrix = *study.problem->system->matrix;
    std::vector<std::vector<double>> columns;
    for (const StudySystem* system : sharingTheMatrix(study))
        columns.push_back(system->problem->system->rhs);
    replaceByStream(path, [&](std::ostream& out) { writeMatrixMarket(out, matrix); });
    replaceByStream(rhsPathOf(path), [&](std::ostream& out) { writeMatrixMarket(out, columns, matrix.isComplex); });
}

} // namespace residua
