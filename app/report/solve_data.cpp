#include "app/report/solve_data.hpp"

#include "app/report/exports.hpp"
#include "app/report/output_file.hpp"
#include "engine/io/matrix_market_writer.hpp"
#include "engine/model/input_error.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

namespace residua {
namespace {

constexpr std::string_view matrixEnding = ".mtx";

std::string rhsPathOf(const std::string& path) {
    return path.substr(0, path.size() - matrixEnding.size()) + "_b.mtx";
}

std::string cell(double value) {
    return std::isfinite(value) ? fmt::to_string(value) : "";
}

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

} // namespace

void writeHistory(const Study& study, std::ostream& out) {
    out << "run,method,iteration,residual,true_residual\n";
    for (int number = 1; const auto& run : study.runs) {
        auto checked = run->trueResiduals.begin();
        for (std::int64_t iteration = 0; const double residual : run->history) {
            const bool known = checked != run->trueResiduals.end() && checked->iteration == iteration;
            out << fmt::format("{},{},{},{},{}\n", number, run->method, iteration++, cell(residual),
                               known ? cell((checked++)->residual) : "");
        }
        ++number;
    }
}

void writeSolution(const Study& study, std::ostream& out) {
    const Run* run = bestRun(study.runs);
    if (run == nullptr)
        throw NothingToExport("no run has ended with a solution");
    const std::vector<double>& x = run->frames.back()->solution;
    writeMatrixMarket(out, study.problem->input->mesh ? study.problem->nodeMap.solutionAtNodes(x) : x);
}

void checkSystemExport(const std::string& path, std::span<const std::string> inputs) {
    if (!path.ends_with(matrixEnding))
        throw InputError(path, "a system is written as Matrix Market, so the name must end in .mtx");
    checkWritable(path, inputs);
    checkWritable(rhsPathOf(path), inputs);
}

void exportSystem(const LinearSystem& system, const std::string& path) {
    const auto save = [](const std::string& target, const auto& content) {
        replaceFile(target, [&](const std::string& draft) {
            writeStream(draft, [&](std::ostream& out) { writeMatrixMarket(out, content); });
        });
    };
    save(path, *system.matrix);
    save(rhsPathOf(path), system.rhs);
}

} // namespace residua
