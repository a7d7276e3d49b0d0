#include "engine/diagnose/findings.hpp"

#include "engine/base/text.hpp"
#include "engine/diagnose/curvature.hpp"
#include "engine/diagnose/matrix_facts.hpp"
#include "engine/diagnose/solvability.hpp"
#include "engine/model/nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

bool isAssembled(const Problem& problem) {
    return problem.input->kind() == InputKind::mesh;
}

Finding atRows(std::vector<Index> rows, const char* code, Severity severity, std::string message, std::string remedy) {
    return {code, severity, std::move(message), std::move(remedy), {}, std::move(rows)};
}

/// Reads the facts of a square matrix. Each step adds one kind of finding, if the facts call for it.
class MatrixReport {
public:
    explicit MatrixReport(const Problem& problem)
        : problem_(problem), matrix_(*problem.system->matrix), facts_(problem.facts) {}

    std::vector<Finding> findings(TaskControl& control) && {
        addEmptyLines();
        addWeakDiagonals();
        addFloatingParts();
        // Assembly has seen the coefficients themselves, and its symmetric matrices are never indefinite.
        if (!isAssembled(problem_)) {
            addIndefinite(control);
            addContrast();
            addConvection();
        }
        addScaling();
        addAsymmetry();
        addWideBand();
        return std::move(findings_);
    }

private:
    void add(const std::vector<Index>& rows, const char* code, Severity severity, std::string message,
             std::string remedy) {
        findings_.push_back(atRows(rows, code, severity, std::move(message), std::move(remedy)));
    }

    std::string place(Index row) const { return placeOf(problem_, row); }
    std::string first(const std::vector<Index>& rows) const {
        return (rows.size() > 1 ? "first at " : "at ") + place(rows.front());
    }

    void addEmptyLines() {
        if (const auto& rows = facts_.emptyRows; !rows.empty())
            add(rows, "empty-row", Severity::error,
                fmt::format("{} empty, {}.", counted(rows.size(), "row is", "rows are"), first(rows)),
                "The matrix is singular: remove these unknowns or give each an equation.");
        if (const auto& columns = facts_.emptyColumns; !columns.empty())
            add(columns, "empty-row", Severity::error,
                fmt::format("{} empty, {}at {}.", counted(columns.size(), "column is", "columns are"),
                            columns.size() > 1 ? "first " : "",
                            isAssembled(problem_) ? place(columns[0]) : fmt::format("column {}", columns[0] + 1)),
                "The matrix is singular: no equation involves these unknowns. Remove them, or fix their values.");
    }

    void addWeakDiagonals() {
        constexpr const char* remedy = "Stationary methods and preconditioners divide by the diagonal. Permute large "
                                       "entries onto it, or use a Krylov method with no preconditioner.";
        if (const auto& rows = facts_.zeroDiagonals; !rows.empty())
            add(rows, "zero-diagonal", Severity::warning,
                fmt::format("{} zero, {}.", counted(rows.size(), "diagonal entry is", "diagonal entries are"),
                            first(rows)),
                remedy);
        if (const Excess& tiny = facts_.tinyDiagonals; !tiny.rows.empty())
            add(tiny.rows, "zero-diagonal", Severity::warning,
                fmt::format("{} nearly zero: at {} it is {:.1e} times the entries beside it.",
                            counted(tiny.rows.size(), "diagonal entry is", "diagonal entries are"),
                            place(tiny.worstRow), 1 / tiny.worst),
                remedy);
    }

    void addFloatingParts() {
        std::vector<Index> rows;
        for (const auto& part : facts_.floatingParts)
            rows.insert(rows.end(), part.begin(), part.end());
        if (rows.empty())
            return;
        std::ranges::sort(rows);
        const bool unsolvable = unbalancedPart(problem_, 1e-8) != nullptr;
        // With a flow, the load must balance under weights that only a solve would give.
        const char* consequence =
            unsolvable ? "The load there does not balance, so there is no solution."
            : facts_.symmetric
                ? "A solution is known only up to a constant there."
                : "There is no solution unless the load there balances, and then it is known only up to a constant.";
        const std::size_t parts = facts_.floatingParts.size();
        add(rows, "floating-part", unsolvable ? Severity::error : Severity::warning,
            fmt::format("{}: no fixed value holds {} {}, starting at {}. {}",
                        counted(parts, "part floats", "parts float"), parts == 1 ? "its" : "their",
                        counted(std::ssize(rows), "unknown"), place(rows.front()), consequence),
            fmt::format("Fix a value on {}, or join it to the rest.", parts == 1 ? "that part" : "each"));
    }

    void addIndefinite(TaskControl& control) {
        if (!facts_.symmetric)
            return;
        const auto report = [&](const std::vector<Index>& rows, const std::string& evidence) {
            add(rows, "indefinite", Severity::warning, "The matrix is symmetric but indefinite: " + evidence,
                "CG, multigrid and the stationary methods need a definite matrix. Use another Krylov method, and "
                "check the signs if this is not a saddle-point or wave problem.");
        };
        const std::size_t negative = facts_.negativeDiagonals.size();
        const std::size_t positive = matrix_.rows - negative - facts_.zeroDiagonals.size();
        if (negative > 0 && positive > 0) {
            std::vector<Index> fewer;
            for (Index row = 0; row < matrix_.rows; ++row)
                if ((negative <= positive ? -1 : 1) * matrix_.at(row, row) > 0)
                    fewer.push_back(row);
            report(fewer, fmt::format("its diagonal has the other sign in {}, {}.",
                                      counted(fewer.size(), "row", "rows"), first(fewer)));
        } else if (const auto& weak = facts_.negativeMinors; !weak.empty()) {
            report(weak, fmt::format("its diagonal is too weak in {}, {}.", counted(weak.size(), "row", "rows"),
                                     first(weak)));
        } else if (!facts_.weaklyDominant) {
            if (const auto rows = findWrongCurvature(matrix_, control); !rows.empty())
                report(rows, fmt::format("it has an eigenvalue of the wrong sign, seen most in {}, {}.",
                                         counted(rows.size(), "row", "rows"), first(rows)));
        }
    }

    void addContrast() {
        if (const Excess& jump = facts_.contrast; !jump.rows.empty())
            add(jump.rows, "high-contrast", Severity::warning,
                fmt::format("Stiff and soft unknowns meet in {}, as at a jump of a coefficient: at {} they differ by a "
                            "factor of {:.1e}.",
                            counted(jump.rows.size(), "row", "rows"), place(jump.worstRow), jump.worst),
                contrastRemedy);
    }

    void addConvection() {
        constexpr double harmful = 0.8; // upwind differences reach it at a cell Péclet number of 8 along each axis
        const Excess& flow = facts_.convection;
        if (flow.rows.empty())
            return;
        // A coupling is the symmetric part plus the skew part upstream, and less it downstream.
        const std::string evidence =
            flow.worst < 0.999
                ? fmt::format("upstream are about {:.0f} times those downstream", (1 + flow.worst) / (1 - flow.worst))
                : "downstream all but vanish, or change their sign";
        add(flow.rows, "convection-dominated", flow.worst > harmful ? Severity::warning : Severity::note,
            fmt::format("Flow outweighs diffusion in {}: at {} the couplings {}.",
                        counted(flow.rows.size(), "row", "rows"), place(flow.worstRow), evidence),
            convectionRemedy);
    }

    void addScaling() {
        const bool byRows = facts_.outsizedRows.worst >= facts_.outsizedColumns.worst;
        const Excess& outsized = byRows ? facts_.outsizedRows : facts_.outsizedColumns;
        const auto inCells = [](const Finding& found) {
            return found.code == "high-contrast" || found.code == "bad-cells";
        };
        // A jump or a sliver makes rows differ too, and has a finding of its own.
        const double explained = std::ranges::any_of(problem_.findings, inCells) ? 1e14
                                 : isAssembled(problem_)                         ? 0
                                                                                 : 1e3 * facts_.contrast.worst;
        if (outsized.rows.empty() || outsized.worst < explained)
            return;
        add(outsized.rows, "badly-scaled", Severity::warning,
            fmt::format("{} out of scale with the rest, by a factor of up to {:.1e} at {}.",
                        byRows ? counted(outsized.rows.size(), "row is", "rows are")
                               : counted(outsized.rows.size(), "column is", "columns are"),
                        outsized.worst,
                        byRows || isAssembled(problem_) ? place(outsized.worstRow)
                                                        : fmt::format("column {}", outsized.worstRow + 1)),
            byRows ? "The residual sees only the large rows, so a run goes on until its error is small too. Scale the "
                     "system, give the equations like units, or eliminate fixed values instead of penalising them."
                   : "Scale the system, or give the unknowns like units.");
    }

    void addAsymmetry() {
        if (const auto entry = facts_.symmetric ? std::nullopt : firstAsymmetry(matrix_))
            add({std::min(entry->row, entry->column), std::max(entry->row, entry->column)}, "nonsymmetric",
                Severity::note,
                fmt::format("The matrix is not symmetric, first between {} and {}.", place(entry->row),
                            place(entry->column)),
                "Use qmrcgstab, bicgstab or gmres; cg does not apply.");
    }

    /// From a sample of rows. It matters only where the vectors outgrow the caches.
    void addWideBand() {
        constexpr Index leastRows = 200'000, samples = 1009;
        if (matrix_.rows < leastRows || matrix_.isDense())
            return;
        std::vector<Index> scattered;
        for (Index row = 0; row < matrix_.rows - matrix_.rows / samples; row += matrix_.rows / samples) {
            Index balance = 0;
            matrix_.forEachInRow(
                row, [&](Index column, double) { balance += std::abs(column - row) > matrix_.rows / 20 ? 1 : -1; });
            if (balance > 0)
                scattered.push_back(row);
        }
        if (2 * std::ssize(scattered) > samples)
            add(scattered, "wide-band", Severity::note,
                fmt::format("Coupled unknowns are numbered far apart, as at {}, which slows every product.",
                            place(scattered.front())),
                "Reordering usually narrows the band.");
    }

    const Problem& problem_;
    const Matrix& matrix_;
    const MatrixFacts& facts_;
    std::vector<Finding> findings_;
};

/// Its place is the rows or the columns that are too many.
Finding notSquare(const Matrix& matrix) {
    Finding finding =
        atRows({}, "not-square", Severity::error,
               fmt::format("The matrix has {} and {}.", counted(matrix.rows, "row"), counted(matrix.cols, "column")),
               "These methods solve square systems; for least squares, form the normal equations first.");
    for (Index extra = std::min(matrix.rows, matrix.cols); extra < std::max(matrix.rows, matrix.cols); ++extra) {
        finding.where.push_back(extra + 1);
        if (extra < matrix.rows)
            finding.rows.push_back(extra);
    }
    return finding;
}

/// A finding starts with its rows or with its nodes.
void completePlace(const Problem& problem, Finding& finding) {
    const NodeMap& map = problem.dofs.fields[0].nodes;
    const bool byNodes = isAssembled(problem) || !finding.nodes.empty();
    if (!finding.nodes.empty()) {
        for (const Index node : finding.nodes)
            for (std::size_t k = 0; k < static_cast<std::size_t>(map.components); ++k)
                if (const Index row = map.unknownOf[k + std::int64_t{node} * map.components]; row != NodeMap::noUnknown)
                    finding.rows.push_back(row);
        std::ranges::sort(finding.rows);
    } else if (!finding.rows.empty() && problem.mesh) {
        finding.nodes = nodesOf(problem, finding);
    }
    if (!finding.where.empty())
        return;
    for (const Index place : byNodes ? finding.nodes : finding.rows)
        finding.where.push_back(byNodes ? problem.mesh->nodeIds[place] : place + 1);
    if (!std::ranges::is_sorted(finding.where))
        std::ranges::sort(finding.where);
}

std::vector<RemedyRun> remedyRuns(const Problem& problem, std::string_view code) {
    const MatrixFacts& facts = problem.facts;
    const bool weakDiagonal = !facts.zeroDiagonals.empty() || !facts.tinyDiagonals.rows.empty();
    const bool definite = facts.symmetric && std::ranges::count(problem.findings, "indefinite", &Finding::code) == 0;
    if (code == "zero-diagonal")
        return {{"Permute and solve", "auto", {.scale = true, .permute = true}}};
    if (code == "badly-scaled")
        return {{"Scale and solve", "auto", {.scale = true, .permute = weakDiagonal}}};
    if (code == "wide-band")
        return {{"Reorder and solve", "auto", {.reorder = true}}};
    if (code == "indefinite")
        return {{"Change method", "auto"}};
    if (weakDiagonal)
        return {};
    if (code == "high-contrast")
        return {{"Use multigrid", definite ? "cg+amg" : "gmres+amg"}};
    if (code == "convection-dominated" && facts.weaklyDominant)
        return {{"Use GaBP", "gabp"}};
    if (code == "convection-dominated")
        return {{"Use ILU", "qmrcgstab+ilu"}};
    if (code == "nonsymmetric")
        return {{"Change method", "qmrcgstab+ilu"}};
    return {};
}

} // namespace

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string placeOf(const Problem& problem, Index unknown) {
    if (!isAssembled(problem))
        return fmt::format("row {}", unknown + 1);
    return fmt::format("node {}", problem.mesh->nodeIds[*nodeOfRow(problem, unknown)]);
}

void completeFindings(Problem& problem, TaskControl& control) {
    const Matrix& matrix = *problem.system->matrix;
    std::vector<Finding>& findings = problem.findings;
    std::vector<Finding> faults =
        matrix.isSquare() ? MatrixReport(problem).findings(control) : std::vector{notSquare(matrix)};
    findings.insert(findings.begin(), std::make_move_iterator(faults.begin()), std::make_move_iterator(faults.end()));
    // No run mends a system that has no solution.
    const bool hopeless = std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
    for (Finding& finding : findings) {
        completePlace(problem, finding);
        if (!hopeless)
            finding.runs = remedyRuns(problem, finding.code);
    }
    std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
}

} // namespace residua
