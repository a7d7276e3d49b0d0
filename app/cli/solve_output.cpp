#include "app/cli/solve_output.hpp"

#include "app/cli/analyses.hpp"
#include "app/cli/petsc_backend.hpp"
#include "app/cli/terminal.hpp"
#include "engine/analysis/estimate_spectrum.hpp"
#include "engine/analysis/predictions.hpp"
#include "engine/base/text.hpp"
#include "engine/problem/solution_summary.hpp"
#include "engine/report/comparison.hpp"
#include "engine/report/matrix_summary.hpp"
#include "engine/report/model_text.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/run/parallel_figures.hpp"
#include "engine/run/treatments.hpp"
#include "engine/study/fields.hpp"
#include "engine/study/imported_runs.hpp"
#include "engine/study/model_summary.hpp"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"
#include "kernels/exec/device.hpp"

#include <fmt/format.h>

#include <set>

namespace residua::cli {
namespace {

constexpr double none = std::numeric_limits<double>::quiet_NaN();

const Spectra& spectraOf(const StudySystem& system) {
    static const Spectra empty;
    return system.spectra ? *system.spectra : empty;
}

std::string nameOf(const Run& run) {
    // Runs of one method may differ only in their brackets.
    const bool hasBrackets = run.request.spelling.find('(') != std::string::npos && !isImported(run) &&
                             !run.request.solver.traits().automatic;
    return (hasBrackets ? run.request.spelling : run.method) + titleSuffix(run.request.settings.treatments);
}

std::string nameOf(const Preconditioning& of) {
    return (of.name.empty() ? "none" : of.name) + titleSuffix(of.treatments);
}

SolutionSummary summaryOf(const Problem& problem, const Run& run) {
    if (run.frames.empty())
        return {none, none, none, problem.input->mesh ? std::optional(none) : std::nullopt};
    return summarise(problem, run, *resultOf(problem, run));
}

Json jsonOf(const Treatments& treatments) {
    Json names = Json::array();
    for (const TreatmentInfo& treatment : treatmentTable)
        if (treatments.*treatment.chosen)
            names.push_back(treatment.name);
    return names;
}

Json jsonOf(const Spectrum& spectrum) {
    const auto pairOf = [](std::complex<double> value) { return Json::array({value.real(), std::abs(value.imag())}); };
    const bool known = !spectrum.eigenvalues.empty();
    return {{"preconditioner", spectrum.of.name.empty() ? "none" : spectrum.of.spec()->name()},
            {"treatments", jsonOf(spectrum.of.treatments)},
            {"condition", spectrum.condition},
            {"condition_settled", spectrum.conditionSettled},
            {"singular", std::isinf(spectrum.condition)},
            {"least_eigenvalue", known ? pairOf(spectrum.eigenvalues.front()) : Json()},
            {"greatest_eigenvalue", known ? pairOf(spectrum.eigenvalues.back()) : Json()},
            {"eigenvalues_settled", spectrum.eigenvaluesSettled},
            {"remark", spectrum.remark}};
}

double predictedIterations(const Spectra& spectra, const Run& run) {
    const auto prediction = predict(spectra, run);
    return prediction ? prediction->iterationsToFall(run.request.settings.tolerance / run.history.front()) : none;
}

Json fieldsJson(const Run& run) {
    Json fields = Json::array();
    for (const FieldResiduals& field : run.fields)
        fields.push_back(
            {{"name", field.name}, {"residual", field.history.empty() ? none : field.history.back().residual}});
    return fields;
}

Json jsonOf(const Problem& problem, const Spectra& spectra, const Run& run) {
    const Spectrum* plain = spectra.find();
    const auto iterations = static_cast<double>(run.iterations);
    const SolutionSummary summary = summaryOf(problem, run);
    Json json{{"method", run.method},
              {"solver", run.solver.text()},
              {"requested", run.request.name()},
              {"producer", run.producer.name},
              {"ranks", run.producer.ranks},
              {"treatments", jsonOf(run.request.settings.treatments)},
              {"device", deviceNameOf(run)},
              {"verdict", verdictName(run.outcome.verdict)},
              {"reason", run.outcome.reason},
              {"remedy", run.outcome.remedy},
              {"choice", run.choice},
              {"notes", run.notes},
              {"iterations", run.iterations},
              {"restarts", run.restarts},
              {"residual", run.residual},
              {"backward_error", run.backwardError},
              {"error_estimate", run.errorEstimate},
              {"condition", plain != nullptr ? plain->condition : none},
              {"condition_settled", plain != nullptr && plain->conditionSettled},
              {"error_bound", errorBound(spectra, run).value_or(none)},
              {"predicted_iterations", predictedIterations(spectra, run)},
              {"matrix_products", iterations * run.cost.products},
              {"memory_bytes", iterations * run.cost.bytes},
              {"setup_seconds", run.setupSeconds},
              {"solve_seconds", run.solveSeconds},
              {"solution_norm", summary.norm},
              {"solution_max", summary.max},
              {"solution_abs_max", summary.absMax}};
    json["fields"] = fieldsJson(run);
    if (summary.integral)
        json["solution_integral"] = *summary.integral;
    if (run.parallel)
        json["petsc"] = petscJson(run);
    if (run.omega)
        json["omega"] = *run.omega;
    if (run.streaming)
        json["streaming"] = {{"resident_share", run.streaming->residentShare},
                             {"host_share", run.streaming->hostShare},
                             {"sweeps_per_upload", run.streaming->sweepsPerUpload},
                             {"bytes_moved", run.streaming->bytesMoved},
                             {"peak_gpu_bytes", run.streaming->peakBytes},
                             {"blocks", run.streaming->blocks},
                             {"budget_bytes", run.streaming->budget}};
    return json;
}

Json jsonOf(const ModelSummary& summary) {
    const auto totalOf = [&](const Point& total) {
        return Json(std::vector(total.begin(), total.begin() + summary.components));
    };
    Json reactions = Json::array();
    for (const fem::Reaction& reaction : summary.reactions)
        reactions.push_back({{"name", reaction.place}, {"total", totalOf(reaction.total)}});
    return {{"reactions", reactions},
            {"total_load", reactions.empty() ? Json() : totalOf(summary.load)},
            {summary.components > 1 ? "von_mises_max" : "heat_flux_max", summary.largestFlux},
            {"discretisation_error", summary.error},
            {"discretisation_residual", summary.residualFloor}};
}

/// What the table cannot say about a run.
std::vector<std::string> remarksOn(const Run& run) {
    std::vector<std::string> remarks = run.notes;
    if (run.request.solver.traits().automatic && !run.choice.empty())
        remarks.insert(remarks.begin(), run.choice);
    if (run.omega && *run.omega != 1)
        remarks.push_back(fmt::format("ω = {:.6g}.", *run.omega));
    if (run.parallel && !run.parallel->rankStarts.empty())
        for (const auto& [caption, text] : parallelFacts(run))
            remarks.push_back(fmt::format("{}: {}", caption, text));
    if (run.streaming)
        remarks.push_back(streamingOf(*run.streaming));
    if (!run.heldBackBy.empty())
        remarks.push_back(heldBackText(run));
    if (run.outcome.verdict != Verdict::converged)
        remarks.push_back(run.outcome.reason + " " + run.outcome.remedy);
    return remarks;
}

std::string numberOrDash(const char* format, double value) {
    return std::isnan(value) ? "-" : fmt::format(fmt::runtime(format), value);
}

/// An imported history may have no times.
std::string timeOf(const Run& run, double seconds) {
    return isImported(run) && seconds == 0 ? "-" : formatSeconds(seconds);
}

std::string conditionOf(const Spectrum& spectrum) {
    if (std::isinf(spectrum.condition))
        return "singular";
    return numberOrDash(spectrum.conditionSettled ? "{:.2e}" : ">{:.2e}", spectrum.condition);
}

void printSpectra(const StudySystem& study) {
    const Spectra& spectra = spectraOf(study);
    std::vector<std::vector<std::string>> rows{{"preconditioner", "least eigenvalue", "greatest", "condition"}};
    for (const Spectrum& spectrum : spectra.all) {
        const auto written = [&](std::complex<double> value) {
            return fmt::format("{:.4g}{}{}", value.real(),
                               value.imag() != 0 ? fmt::format("+/-{:.4g}i", std::abs(value.imag())) : "",
                               spectrum.eigenvaluesSettled ? "" : "?");
        };
        const bool known = !spectrum.eigenvalues.empty();
        rows.push_back({nameOf(spectrum.of), known ? written(spectrum.eigenvalues.front()) : "-",
                        known ? written(spectrum.eigenvalues.back()) : "-", conditionOf(spectrum)});
    }
    fmt::print("\n");
    printTable(rows, "lrrr");
    for (const Spectrum& spectrum : spectra.all)
        if (!spectrum.remark.empty())
            fmt::print("{}: {}\n", nameOf(spectrum.of), spectrum.remark);
    for (const auto& run : study.runs)
        if (const std::string theory = theoryOf(spectra, *run); !theory.empty())
            fmt::print("{}: {}\n", nameOf(*run), theory);
}

void printRace(const Study& study) {
    const Problem& problem = *study.problem;
    std::vector<std::vector<std::string>> rows{
        {"method", "device", "verdict", "iterations", "residual", "est. error", "largest |x|", "set-up", "solve"}};
    for (const auto& run : study.runs)
        rows.push_back({nameOf(*run), isImported(*run) ? "-" : deviceNameOf(*run),
                        std::string(verdictName(run->outcome.verdict)), std::to_string(run->iterations),
                        numberOrDash("{:.2e}", run->residual), numberOrDash("{:.0e}", run->errorEstimate),
                        numberOrDash("{:.6g}", summaryOf(problem, *run).absMax), timeOf(*run, run->setupSeconds),
                        timeOf(*run, run->solveSeconds)});
    printTable(rows, "lllrrrrrr");
}

/// What an earlier system's run has said already is not said again.
void printRemarks(const Study& study) {
    std::set<std::string> said;
    for (std::size_t k = 0; const StudySystem* system : systemsOf(study)) {
        const std::string title = systemCount(study) > 1 ? systemTitle(*system, k++) + ", " : "";
        for (const auto& run : system->runs)
            for (const std::string& remark : remarksOn(*run))
                if (const std::string line = nameOf(*run) + ": " + remark; title.empty() || said.insert(line).second)
                    fmt::print("{}{}\n", title, line);
    }
}

void printProblem(const Problem& problem, const std::string& name) {
    fmt::print("{}: {}\n", name,
               counted(unknownCount(problem), problem.system->matrix->isComplex ? "complex unknown" : "unknown"));
    printFindings(problem.findings);
}

bool hasThoroughSpectra(const StudySystem& system) {
    return std::ranges::any_of(spectraOf(system).all, [](const Spectrum& each) { return each.slowestMode != nullptr; });
}

/// Each problem's findings, and last the table of methods by problems.
void printProblems(const Study& study) {
    for (const StudySystem* system : systemsOf(study)) {
        printProblem(*system->problem, system->name);
        if (hasThoroughSpectra(*system))
            printSpectra(*system);
    }
    printRemarks(study);
    const auto cells = comparisonCells(comparisonOf(study), std::nullopt);
    fmt::print("\nIterations (time with set-up):\n");
    printTable(cells, "l" + std::string(cells[0].size() - 1, 'r'));
}

} // namespace

void addSpectra(StudySystem& system, bool asked, TaskControl& control) {
    const Problem& problem = *system.problem;
    if (!(asked ? hasSpectrum(problem) : hasQuickSpectrum(problem) && spectraOf(system).find() == nullptr))
        return;
    Spectra spectra = asked ? Spectra() : spectraOf(system);
    try {
        for (const Preconditioning& of : preconditioningsOf(asked ? system.runs : Runs()))
            spectra.all.push_back(estimateSpectrum(problem, of, asked ? Effort::thorough : Effort::quick, control));
    } catch (const Cancelled&) {
        // The runs are still to be written, with the estimates so far.
        if (spectra.all.empty())
            return;
    }
    system.spectra = std::make_shared<const Spectra>(std::move(spectra));
}

void addModelSummary(StudySystem& system, TaskControl& control) {
    try {
        system.modelSummary = modelSummaryOf(system, control);
    } catch (const Cancelled&) { // the runs are still to be written
        system.modelSummary = nullptr;
    } catch (const OutOfMemory&) {
        system.modelSummary = nullptr;
    }
}

Json solvesJson(const Study& study) {
    Json solves = Json::array();
    for (const StudySystem* system : systemsOf(study)) {
        const Problem& problem = *system->problem;
        Json solve{{"name", systemTitle(*system, solves.size())},
                   {"unknowns", problem.system ? Json(unknownCount(problem)) : Json()}};
        const Run* run =
            system->runs.empty() ? nullptr : system->runs[system->recorded ? 0 : leadingRun(system->runs)].get();
        const Run unsolved;
        const Run& shown = run != nullptr ? *run : unsolved;
        const auto add = [&](const char* key, const Json& value) { solve[key] = run != nullptr ? value : Json(); };
        add("method", shown.method);
        add("producer", shown.producer.name);
        add("iterations", shown.iterations);
        add("verdict", verdictName(shown.outcome.verdict));
        add("reason", shown.producer.reason.empty() ? shown.outcome.reason : shown.producer.reason);
        add("residual", shown.residual);
        if (const auto& recorded = system->recorded)
            solve.update({{"unknowns", recorded->unknowns},
                          {"ranks", shown.producer.ranks},
                          {"prefix", recorded->prefix},
                          {"step", recorded->step > 0 ? Json(recorded->step) : Json()},
                          {"newton", recorded->newton > 0 ? Json(recorded->newton) : Json()},
                          {"kept", !isHistoryOnly(*system)},
                          {"disputed", recorded->isDisputed},
                          {"explanation", shown.outcome.reason},
                          {"error_estimate", shown.errorEstimate},
                          {"fields", fieldsJson(shown)}});
        solves.push_back(std::move(solve));
    }
    return solves;
}

void printSolves(const Study& study) {
    std::vector<std::vector<std::string>> rows{
        {"system", "method", "verdict", "iterations", "residual", "est. error", "largest |x|", "time"}};
    for (std::size_t k = 0; const StudySystem* system : systemsOf(study)) {
        const std::string title = systemTitle(*system, k++);
        if (system->runs.empty())
            rows.push_back({title, "-", "not solved"});
        for (const auto& run : system->runs)
            rows.push_back({title, nameOf(*run), std::string(verdictName(run->outcome.verdict)),
                            std::to_string(run->iterations), numberOrDash("{:.2e}", run->residual),
                            numberOrDash("{:.0e}", run->errorEstimate),
                            numberOrDash("{:.6g}", summaryOf(*system->problem, *run).absMax),
                            timeOf(*run, run->setupSeconds + run->solveSeconds)});
    }
    printTable(rows, "lllrrrrr");
}

void printSolveJson(const Study& study) {
    const auto runsOf = [](const StudySystem& system) {
        Json runs = Json::array();
        for (const auto& run : system.runs)
            runs.push_back(jsonOf(*system.problem, spectraOf(system), *run));
        return runs;
    };
    Json spectra = Json::array();
    for (const Spectrum& spectrum : spectraOf(study).all)
        spectra.push_back(jsonOf(spectrum));
    Json json{{"unknowns", unknownCount(*study.problem)},
              {"findings", toJson(study.problem->findings)},
              {"runs", runsOf(study)},
              {"spectra", spectra},
              {"solves", solvesJson(study)}};
    if (study.modelSummary)
        json.update(jsonOf(*study.modelSummary));
    json.update(analysesJson(study));
    for (std::size_t k = 0; hasSeveralInputs(study) && k < systemCount(study); ++k) {
        const StudySystem& system = *systemsOf(study)[k];
        json["solves"][k].update({{"findings", toJson(system.problem->findings)}, {"runs", runsOf(system)}});
    }
    printJson(json);
}

void printSolveText(const Study& study) {
    if (hasSeveralInputs(study) && hasComparison(study)) {
        printProblems(study);
        printAnalyses(study);
        return;
    }
    const Problem& problem = *study.problem;
    printProblem(problem, problem.input->name);
    systemCount(study) > 1 ? printSolves(study) : printRace(study);
    const Spectrum* plain = spectraOf(study).find();
    if (plain != nullptr && std::isinf(plain->condition))
        fmt::print("{}\n", singularRemark);
    else if (plain != nullptr && plain->conditionSettled)
        fmt::print("Condition {:.1e}: the relative error may be that many times the residual.\n", plain->condition);
    else if (plain != nullptr && !std::isnan(plain->condition))
        fmt::print("Condition above {:.1e}; the estimate has not settled{}.\n", plain->condition,
                   plain->slowestMode ? "" : " (--spectrum tries harder)");
    printRemarks(study);
    if (study.modelSummary && systemCount(study) == 1)
        for (const auto& [caption, text] : factsOfSummary(*study.modelSummary))
            fmt::print("{}: {}\n", caption, text);
    if (hasThoroughSpectra(study))
        printSpectra(study);
    printAnalyses(study);
}

} // namespace residua::cli
