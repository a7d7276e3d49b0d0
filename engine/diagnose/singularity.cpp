#include "engine/diagnose/singularity.hpp"

#include "engine/diagnose/findings.hpp"
#include "engine/diagnose/forecast.hpp"
#include "engine/diagnose/null_vectors.hpp"
#include "engine/diagnose/solvability.hpp"
#include "kernels/sparse/dulmage_mendelsohn.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace residua {
namespace {

/// If the pattern is singular by more than its empty rows and columns make it.
std::optional<DulmageMendelsohn> singularPattern(const Subject& subject) {
    const Matrix& matrix = subject.matrix();
    const MatrixFacts& facts = subject.facts();
    if (facts.zeroDiagonals.empty() || matrix.isDense())
        return std::nullopt;
    DulmageMendelsohn parts = dulmageMendelsohn(matrix);
    const auto empty = static_cast<Index>(std::max(facts.emptyRows.size(), facts.emptyColumns.size()));
    return parts.structuralRank < matrix.rows - empty ? std::optional(std::move(parts)) : std::nullopt;
}

std::optional<NullVectors> findNullVectors(const Subject& subject, bool isKnownSingular, double seconds,
                                           TaskControl& control) {
    const Problem& problem = subject.problem;
    // A diffusion's mesh is singular only where it floats. A body can be held, and still turn about a hinge.
    const bool isScalarMesh = problem.input->kind() == InputKind::mesh && problem.setup.physics != Physics::elasticity;
    std::optional<NullVectors> found;
    if (isKnownSingular || !isScalarMesh)
        found = nullVectorsAmongCandidates(problem);
    if (found && (found->isGeneric || isUnbalanced(found->left, problem.system->rhs, defaultBalance)))
        return found;
    // A region that is so much stiffer than what holds it floats to within rounding, and has its own finding.
    const bool hasRigidRegion = subject.facts().contrast.worst > 1e9;
    if ((!isKnownSingular && (isScalarMesh || hasRigidRegion)) || !isQuickToFactorise(problem, seconds) ||
        isProvedRegular(problem))
        return found;
    std::optional<NullVectors> computed = nullVectorsByFactorising(problem, isKnownSingular || found, control);
    if (!found || !computed || isUnbalanced(computed->left, problem.system->rhs, defaultBalance))
        return computed ? computed : found;
    // The candidate is the plainer to look at.
    return NullVectors{std::move(found->right), std::move(computed->left), true};
}

/// Scales a null vector so that its largest element is 1, and returns where that is.
Index normalise(std::vector<double>& vector) {
    const auto peak = std::ranges::max_element(vector, {}, [](double value) { return std::abs(value); });
    const double largest = *peak;
    for (double& value : vector)
        value /= largest;
    return static_cast<Index>(peak - vector.begin());
}

Singularity::Load judgeLoad(const Problem& problem, const std::vector<double>& left) {
    if (isUnbalanced(left, problem.system->rhs, defaultBalance))
        return Singularity::unbalanced;
    // Among rows of unlike sizes, a load that is small beside the whole may still matter.
    return problem.facts.rowSpread <= evenSpread || cancelsAlong(left, problem.system->rhs) ? Singularity::balances
                                                                                            : Singularity::unknown;
}

std::string_view consequenceOf(Singularity::Load load, bool isGeneric) {
    if (load == Singularity::unbalanced)
        return "The load does not balance, so there is no solution.";
    if (load == Singularity::unknown)
        return "There is no solution unless the load balances, and then there are many.";
    return isGeneric ? "The load balances, so there are many solutions."
                     : "The load balances along it, and any multiple can be added to a solution.";
}

Finding atPattern(const Subject& subject, const DulmageMendelsohn& parts) {
    const auto &over = parts.overdetermined, &under = parts.underdetermined;
    std::vector<Index> rows;
    std::ranges::set_union(over.rows, under.columns, std::back_inserter(rows));
    return subject.at(
        rows, "singular", Severity::warning,
        fmt::format(
            "The matrix is singular whatever its values, with a rank of at most {}. Overdetermined: {} only {}, "
            "{}. Underdetermined: {} in only {}, first at column {}.",
            parts.structuralRank, counted(over.rows.size(), "equation has", "equations have"),
            counted(over.columns.size(), "unknown", "unknowns"), subject.first(over.rows),
            counted(under.columns.size(), "unknown is", "unknowns are"),
            counted(under.rows.size(), "equation", "equations"), under.columns.front() + 1),
        "Remove equations from the first part, such as a constraint that is given twice, and add some to the second.");
}

Finding atNullVector(const Subject& subject, const std::vector<double>& vector, Index peak) {
    std::vector<Index> large;
    for (Index row = 0; row < std::ssize(vector); ++row)
        if (std::abs(vector[row]) >= 0.5)
            large.push_back(row);
    const std::vector<Index> rows = subject.ownRows(std::move(large));
    const std::string place = placeOf(subject.problem, peak / partsOf(*subject.problem.system->matrix));
    const bool isConstant =
        !subject.isComplex && std::ranges::all_of(vector, [](double value) { return value == 0 || value == 1; });
    const std::string count = counted(rows.size(), "unknown", "unknowns");
    return subject.at(rows, "singular", Severity::warning,
                      isConstant ? fmt::format("The matrix is singular: a constant on {}, {}, is a null vector.", count,
                                               subject.first(rows))
                                 : fmt::format("The matrix is singular: it has a null vector, which is large in {} and "
                                               "largest at {}.",
                                               count, place),
                      fmt::format("Fix a value where the null vector is large, as at {}, or add the support or the "
                                  "equation that is missing.",
                                  place));
}

} // namespace

std::optional<Singularity> findSingularity(const Subject& subject, bool isTold, double seconds, TaskControl& control) {
    if (subject.matrix().rows == 0)
        return std::nullopt;
    const std::optional<DulmageMendelsohn> pattern = singularPattern(subject);
    std::optional<NullVectors> vectors = findNullVectors(subject, isTold || pattern, seconds, control);
    if (!pattern && !vectors)
        return std::nullopt;

    const Index peak = vectors ? normalise(vectors->right) : 0;
    Singularity found{pattern ? atPattern(subject, *pattern) : atNullVector(subject, vectors->right, peak)};
    if (vectors && !vectors->left.empty())
        found.load = judgeLoad(subject.problem, vectors->left);
    Finding& finding = found.finding;
    if (isTold && !pattern) {
        finding.severity = Severity::note;
        finding.remedy.clear();
    } else {
        finding.severity = found.load == Singularity::unbalanced ? Severity::error : Severity::warning;
        finding.message += fmt::format(" {}", consequenceOf(found.load, vectors && vectors->isGeneric));
        const Problem& problem = subject.problem;
        if (found.load == Singularity::unbalanced && problem.input->matrix && problem.input->rhs.empty() &&
            problem.setup.rhs.empty())
            finding.remedy =
                "No right-hand side came with the matrix, so the load is all ones: give yours. " + finding.remedy;
    }
    if (vectors)
        finding.nullVector = std::move(vectors->right);
    return found;
}

} // namespace residua
