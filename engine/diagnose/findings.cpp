#include "engine/diagnose/findings.hpp"

#include "engine/base/text.hpp"
#include "engine/diagnose/anisotropy.hpp"
#include "engine/diagnose/constraints.hpp"
#include "engine/diagnose/curvature.hpp"
#include "engine/diagnose/forecast.hpp"
#include "engine/diagnose/matrix_facts.hpp"
#include "engine/diagnose/null_vectors.hpp"
#include "engine/diagnose/singularity.hpp"
#include "engine/diagnose/solvability.hpp"
#include "engine/model/nodes.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace residua {
namespace {

bool isAssembled(const Problem& problem) {
    return problem.input->kind() == InputKind::mesh;
}

bool hasFinding(const std::vector<Finding>& findings, std::string_view code) {
    return std::ranges::count(findings, code, &Finding::code) > 0;
}

// What follows from a floating part. With a flow, the load must balance under weights that only a factorisation gives.
constexpr std::string_view noBalance = "The load there does not balance, so there is no solution.",
                           upToAConstant = "A solution is known only up to a constant there.",
                           unknownBalance = "There is no solution unless the load there balances, and then it is known "
                                            "only up to a constant.";

/// What the searches that may come to nothing can spend.
struct Effort {
    double factorSeconds;
    bool isThorough;
};
constexpr Effort briefEffort{0.02, false}, thoroughEffort{0.5, true};

/// Reads the facts of a square matrix. Each step adds one kind of finding, if the facts call for it.
class MatrixReport {
public:
    MatrixReport(const Subject& subject, Effort effort, TaskControl& control)
        : subject_(subject), problem_(subject.problem), matrix_(subject.matrix()), facts_(subject.facts()),
          effort_(effort), control_(control) {}

    std::vector<Finding> findings() && {
        addEmptyLines();
        std::optional<SaddlePoint> saddle = findSaddlePoint(subject_);
        addWeakDiagonals(saddle);
        if (saddle)
            findings_.push_back(std::move(saddle->finding));
        addFloatingParts();
        // Assembly has seen the coefficients themselves, and its symmetric matrices are never indefinite.
        if (!isAssembled(problem_) && !saddle)
            addIndefinite();
        if (!isAssembled(problem_) && !subject_.isComplex) {
            addContrast();
            addConvection();
        }
        if (std::optional<Finding> anisotropy = findAnisotropy(subject_))
            findings_.push_back(*std::move(anisotropy));
        addScaling();
        addAsymmetry();
        addWideBand();
        return std::move(findings_);
    }

    /// Only that which more effort may find.
    std::vector<Finding> furtherFindings() && {
        if (!isAssembled(problem_) && !hasFinding(problem_.findings, "indefinite") &&
            !hasFinding(problem_.findings, "saddle-point"))
            addIndefinite();
        return std::move(findings_);
    }

private:
    void add(const std::vector<Index>& rows, const char* code, Severity severity, std::string message,
             std::string remedy) {
        findings_.push_back(subject_.at(rows, code, severity, std::move(message), std::move(remedy)));
    }

    std::string place(Index row) const { return placeOf(problem_, row); }
    std::string first(const std::vector<Index>& rows) const { return subject_.first(rows); }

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

    void addWeakDiagonals(const std::optional<SaddlePoint>& saddle) {
        constexpr const char* remedy = "Stationary methods and preconditioners divide by the diagonal. Permute large "
                                       "entries onto it, or use a Krylov method with no preconditioner.";
        if (const auto& rows = facts_.zeroDiagonals; !rows.empty() && !(saddle && saddle->hasAllZeroDiagonals))
            add(rows, "zero-diagonal", Severity::warning,
                fmt::format("{} zero, {}.", counted(rows.size(), "diagonal entry is", "diagonal entries are"),
                            first(rows)),
                remedy);
        if (const Excess& tiny = facts_.tinyDiagonals; !tiny.rows.empty() && !(saddle && saddle->hasAllTinyDiagonals))
            add(tiny.rows, "zero-diagonal", Severity::warning,
                fmt::format("{} nearly zero: at {} it is {:.1e} times the entries beside it.",
                            counted(tiny.rows.size(), "diagonal entry is", "diagonal entries are"),
                            place(tiny.worstRow), 1 / tiny.worst),
                remedy);
    }

    /// In a complex matrix a constant floats only if the real and the imaginary values both do, which they may apart.
    void addFloatingParts() {
        const auto& floating = problem_.facts.floatingParts;
        std::vector<bool> floats(floating.empty() ? 0 : problem_.system->matrix->rows);
        for (const auto& part : floating)
            for (const Index row : part)
                floats[row] = true;
        std::vector<Index> rows, starts;
        for (const auto& part : floating)
            if (!subject_.isComplex || std::ranges::all_of(part, [&](Index row) { return floats[row ^ 1]; })) {
                rows.insert(rows.end(), part.begin(), part.end());
                starts.push_back(part.front());
            }
        if (rows.empty())
            return;
        std::ranges::sort(rows);
        rows = subject_.ownRows(std::move(rows));
        const bool unsolvable = unbalancedPart(problem_, defaultBalance) != nullptr;
        const std::string_view consequence = unsolvable                 ? noBalance
                                             : problem_.facts.symmetric ? upToAConstant
                                                                        : unknownBalance;
        std::ranges::sort(starts);
        const std::size_t parts = subject_.ownRows(std::move(starts)).size();
        add(rows, "floating-part", unsolvable ? Severity::error : Severity::warning,
            fmt::format("{}: no fixed value holds {} {}, starting at {}. {}",
                        counted(parts, "part floats", "parts float"), parts == 1 ? "its" : "their",
                        counted(std::ssize(rows), "unknown"), place(rows.front()), consequence),
            fmt::format("Fix a value on {}, or join it to the rest.", parts == 1 ? "that part" : "each"));
    }

    /// The real equivalent of a Hermitian matrix is symmetric, and has its eigenvalues.
    void addIndefinite() {
        const Matrix& matrix = *problem_.system->matrix;
        const MatrixFacts& facts = problem_.facts;
        if (!facts.symmetric)
            return;
        const auto report = [&](std::vector<Index> ofSystem, std::string_view evidence) {
            const std::vector<Index> rows = subject_.ownRows(std::move(ofSystem));
            add(rows, "indefinite", Severity::warning,
                fmt::format("The matrix is {} but indefinite: {} in {}, {}.", symmetry(), evidence,
                            counted(rows.size(), "row", "rows"), first(rows)),
                "CG, multigrid and the stationary methods need a definite matrix. Use another Krylov method, and "
                "check the signs if this is not a saddle-point or wave problem.");
        };
        const std::size_t negative = facts.negativeDiagonals.size();
        const std::size_t positive = matrix.rows - negative - facts.zeroDiagonals.size();
        if (negative > 0 && positive > 0) {
            std::vector<Index> fewer;
            for (Index row = 0; row < matrix.rows; ++row)
                if ((negative <= positive ? -1 : 1) * matrix.at(row, row) > 0)
                    fewer.push_back(row);
            report(fewer, "its diagonal has the other sign");
        } else if (!facts.negativeMinors.empty()) {
            report(facts.negativeMinors, "its diagonal is too weak");
        } else if (!facts.weaklyDominant) {
            if (auto rows = findWrongCurvature(matrix, effort_.isThorough, control_); !rows.empty())
                report(std::move(rows), "it has an eigenvalue of the wrong sign, seen most");
        }
    }

    std::string_view symmetry() const { return subject_.isComplex ? "Hermitian" : "symmetric"; }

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
        if (std::optional<Penalties> penalties = isAssembled(problem_) ? std::nullopt : findPenalties(subject_)) {
            findings_.push_back(std::move(penalties->finding));
            // A penalty is as large in its column as in its row.
            if (penalties->spreadOfRest < farApart && outsized.worst < 100 * facts_.outsizedRows.worst)
                return;
        }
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
        const auto entry = problem_.facts.symmetric ? std::nullopt : firstAsymmetry(*problem_.system->matrix);
        if (!entry)
            return;
        const Index row = entry->row / partsOf(*problem_.system->matrix),
                    column = entry->column / partsOf(*problem_.system->matrix);
        add(subject_.ownRows({std::min(entry->row, entry->column), std::max(entry->row, entry->column)}),
            "nonsymmetric", Severity::note,
            row == column
                ? fmt::format("The matrix is not Hermitian: its diagonal is not real, first at {}.", place(row))
                : fmt::format("The matrix is not {}, first between {} and {}.", symmetry(), place(row), place(column)),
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

    const Subject& subject_;
    const Problem& problem_;
    const Matrix& matrix_;
    const MatrixFacts& facts_;
    Effort effort_;
    TaskControl& control_;
    std::vector<Finding> findings_;
};

/// Its place is the rows or the columns that are too many.
Finding notSquare(const Matrix& matrix) {
    const Index parts = partsOf(matrix), rows = matrix.rows / parts, cols = matrix.cols / parts;
    Finding finding{"not-square",
                    Severity::error,
                    fmt::format("The matrix has {} and {}.", counted(rows, "row"), counted(cols, "column")),
                    "These methods solve square systems; for least squares, form the normal equations first.",
                    {}};
    for (Index extra = std::min(rows, cols); extra < std::max(rows, cols); ++extra)
        finding.where.push_back(extra + 1);
    for (Index extra = matrix.cols; extra < matrix.rows; ++extra)
        finding.rows.push_back(extra);
    return finding;
}

/// A finding starts with its rows or with its nodes.
void completePlace(const Problem& problem, Finding& finding) {
    const bool byNodes = isAssembled(problem) || !finding.nodes.empty();
    if (!finding.nodes.empty())
        finding.rows = rowsAtNodes(problem, finding.nodes);
    else if (!finding.rows.empty() && problem.mesh)
        finding.nodes = nodesOf(problem, finding);
    if (!finding.where.empty())
        return;
    if (!byNodes) {
        finding.where = rowNumbers(problem, finding.rows);
        return;
    }
    for (const Index node : finding.nodes)
        finding.where.push_back(meshOfNodes(problem).nodeIds[node]);
    if (!std::ranges::is_sorted(finding.where))
        std::ranges::sort(finding.where);
}

std::vector<RemedyRun> remedyRuns(const Problem& problem, std::string_view code) {
    const MatrixFacts& facts = problem.facts;
    const bool weakDiagonal = !facts.zeroDiagonals.empty() || !facts.tinyDiagonals.rows.empty();
    const bool definite = facts.symmetric && !hasFinding(problem.findings, "indefinite");
    if (code == "zero-diagonal")
        return {{"Permute and solve", "auto", {.scale = true, .permute = true}}};
    if (code == "saddle-point")
        return {{"Split the blocks", "fgmres(restart=200)+schur"}};
    if (code == "badly-scaled" || code == "penalty-rows")
        return {{"Scale and solve", "auto", {.scale = true, .permute = weakDiagonal}}};
    if (code == "wide-band")
        return {{"Reorder and solve", "auto", {.reorder = true}}};
    if (code == "indefinite")
        return {{"Change method", "auto"}};
    if (weakDiagonal || hasFinding(problem.findings, "saddle-point"))
        return {};
    if (code == "high-contrast" || code == "anisotropic")
        return {{"Use multigrid", definite ? "cg+amg" : "gmres+amg"}};
    if (code == "convection-dominated" && facts.weaklyDominant)
        return {{"Use GaBP", "gabp"}};
    if (code == "convection-dominated")
        return {{"Use ILU", "qmrcgstab+ilu"}};
    if (code == "nonsymmetric") // a complex matrix is often a wave's, on which ILU stalls
        return {{"Change method", problem.system->matrix->isComplex ? "auto" : "qmrcgstab+ilu"}};
    return {};
}

/// Adds what a search for null vectors shows to the `findings`. A floating part keeps its finding, which learns whether
/// its load balances.
void addSingularity(const Subject& subject, Effort effort, std::vector<Finding>& findings, TaskControl& control) {
    const bool isTold = hasFinding(findings, "floating-part") || hasFinding(findings, "empty-row");
    std::optional<Singularity> singular = findSingularity(subject, isTold, effort.factorSeconds, control);
    if (!singular)
        return;
    // The load on an empty row tells nothing about a part.
    if (const auto part = std::ranges::find(findings, "floating-part", &Finding::code);
        part != findings.end() && !hasFinding(findings, "empty-row") && singular->load != Singularity::unknown) {
        const bool isUnbalanced = singular->load == Singularity::unbalanced;
        if (part->message.ends_with(unknownBalance) || (isUnbalanced && part->severity != Severity::error)) {
            for (const std::string_view earlier : {unknownBalance, upToAConstant})
                if (part->message.ends_with(earlier))
                    part->message.resize(part->message.size() - earlier.size() - 1);
            part->message += fmt::format(" {}", isUnbalanced ? noBalance : upToAConstant);
            part->severity = isUnbalanced ? Severity::error : Severity::warning;
        }
    }
    completePlace(subject.problem, singular->finding);
    findings.push_back(std::move(singular->finding));
}

void offerRunsAndSort(Problem& problem) {
    // No run mends a system that has no solution.
    const bool hopeless = std::ranges::count(problem.findings, Severity::error, &Finding::severity) > 0;
    for (Finding& finding : problem.findings)
        finding.runs = hopeless ? std::vector<RemedyRun>() : remedyRuns(problem, finding.code);
    std::ranges::stable_sort(problem.findings, std::greater{}, &Finding::severity);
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
    const std::optional<Subject> subject = matrix.isSquare() ? std::optional<Subject>(problem) : std::nullopt;
    std::vector<Finding> faults =
        subject ? MatrixReport(*subject, briefEffort, control).findings() : std::vector{notSquare(matrix)};
    findings.insert(findings.begin(), std::make_move_iterator(faults.begin()), std::make_move_iterator(faults.end()));
    for (Finding& finding : findings)
        completePlace(problem, finding);
    if (subject)
        addSingularity(*subject, briefEffort, findings, control);
    offerRunsAndSort(problem);
}

void judgeLoadAgain(Problem& problem) {
    if (!hasFinding(problem.findings, "singular"))
        return;
    const std::vector<Finding> before = std::exchange(problem.findings, {});
    completeFindings(problem, TaskControl::none());
    const std::vector<Finding> now = std::exchange(problem.findings, before);
    for (Finding& finding : problem.findings)
        if (const auto own = std::ranges::find(now, finding.code, &Finding::code);
            own != now.end() && (finding.code == "singular" || finding.code == "floating-part"))
            finding = *own;
    offerRunsAndSort(problem);
}

std::shared_ptr<const Problem> examinedThoroughly(std::shared_ptr<const Problem> problem, TaskControl& control) {
    if (!problem->system || problem->lacksMatrix || !problem->system->matrix->isSquare())
        return problem;
    CancelScope scope(control, "Examining the matrix");
    const Subject subject(*problem);
    std::vector<Finding> findings = problem->findings;
    for (Finding& further : MatrixReport(subject, thoroughEffort, scope).furtherFindings())
        completePlace(*problem, findings.emplace_back(std::move(further)));
    if (isQuickToFactorise(*problem, thoroughEffort.factorSeconds) &&
        !isQuickToFactorise(*problem, briefEffort.factorSeconds)) {
        std::erase_if(findings, [](const Finding& finding) { return finding.code == "singular"; });
        addSingularity(subject, thoroughEffort, findings, scope);
    }
    if (std::ranges::is_permutation(findings, problem->findings, {}, &Finding::message, &Finding::message))
        return problem;
    auto examined = std::make_shared<Problem>(*problem);
    examined->findings = std::move(findings);
    offerRunsAndSort(*examined);
    return examined;
}

} // namespace residua
