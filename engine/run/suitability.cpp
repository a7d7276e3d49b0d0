#include "engine/run/suitability.hpp"

#include "engine/base/text.hpp"
#include "engine/diagnose/findings.hpp"
#include "engine/diagnose/solvability.hpp"
#include "engine/model/nodes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace residua {
namespace {

Outcome refusal(std::string reason, std::string remedy) {
    return {Verdict::unsuitable, std::move(reason), std::move(remedy)};
}

Outcome wrongMethod(std::string reason, std::string remedy) {
    return {Verdict::unsuitable, std::move(reason), std::move(remedy), true};
}

std::string placeOfRow(const Problem& problem, Index row) {
    return placeOf(problem, row / rowsPerUnknown(problem));
}

} // namespace

std::optional<Outcome> whyUnsolvable(const Problem& problem, double tolerance) {
    const LinearSystem& system = *problem.system;
    if (problem.thinning)
        return refusal("Only PETSc's ranks can hold this system.", "Run it in PETSc.");
    if (problem.lacksMatrix)
        return refusal("The study's matrix could not be made again.", "Open the input itself to solve it.");
    if (!system.matrix->isSquare())
        return refusal(fmt::format("The matrix is not square: it has {} and {}.", counted(system.matrix->rows, "row"),
                                   counted(system.matrix->cols, "column")),
                       "For least squares, form the normal equations first.");
    for (const Index row : problem.facts.emptyRows)
        if (system.rhs[row] != 0)
            return refusal(fmt::format("There is no solution: the equation of {} reads 0 = {:g}.",
                                       placeOfRow(problem, row), system.rhs[row]),
                           "Remove that unknown, or give it an equation.");
    if (const auto* part = unbalancedPart(problem, tolerance))
        return refusal(fmt::format("There is no solution: no fixed value holds the {} unknowns joined to {}, and "
                                   "their right-hand side does not sum to zero.",
                                   part->size(), placeOfRow(problem, part->front())),
                       "Fix a value on that part, or balance its load.");
    if (loadDrivesRigidMotion(problem, tolerance))
        return refusal("There is no solution: the body is free to slide or turn, and its load pushes it that way.",
                       "Fix it in more directions, or balance its load.");
    if (const Finding* singular = unbalancedNullVector(problem, tolerance))
        return refusal("There is no solution: the matrix is singular, and the load does not balance.",
                       singular->remedy);
    return std::nullopt;
}

std::optional<Outcome> whyUnsuitable(const Problem& problem, const SolverSpec& solver, const Treatments& treatments) {
    const MatrixFacts& facts = problem.facts;
    const SolverTraits& traits = solver.traits();
    if (traits.needsSymmetry && !facts.symmetric)
        return wrongMethod(fmt::format("{} needs a symmetric matrix, and this one is not.", solver.type().title),
                           "Use qmrcgstab, bicgstab or gmres.");
    if (solver.has(&SolverTraits::varies) && !traits.flexible)
        return wrongMethod(
            fmt::format("An inner solve is not the same operator each time, which {} needs.", solver.type().title),
            "Use fgmres.");
    const bool splits = solver.has(&SolverTraits::splits); // then the blocks have diagonals of their own
    if (!splits && solver.has(&SolverTraits::needsDiagonal) && !facts.zeroDiagonals.empty() && !treatments.permute)
        return wrongMethod(fmt::format("{} divides by the diagonal, which is zero at {}{}.", solver.title(),
                                       placeOfRow(problem, facts.zeroDiagonals.front()),
                                       facts.zeroDiagonals.size() > 1
                                           ? fmt::format(" and {} more", facts.zeroDiagonals.size() - 1)
                                           : ""),
                           !problem.system->fieldOf.empty() ? "Use fgmres+schur, or auto."
                           : traits.allowsIndefinite        ? "Leave out the preconditioner, or use auto."
                                                            : "Permute large entries onto the diagonal, or use auto.");
    const std::size_t negative = facts.negativeDiagonals.size();
    if (!traits.needsSymmetry || negative == 0 || negative + facts.zeroDiagonals.size() >= problem.system->rhs.size())
        return std::nullopt;
    if (!traits.allowsIndefinite)
        return wrongMethod(fmt::format("{} needs a definite matrix, and this one's diagonal has both signs: it is "
                                       "negative at {}.",
                                       solver.type().title, placeOfRow(problem, facts.negativeDiagonals.front())),
                           "Use minres, gmres or qmrcgstab, or auto.");
    if (const SolverSpec* m = solver.preconditioner(); m != nullptr && !m->traits().isDiagonal && !splits)
        return wrongMethod(
            fmt::format("{} needs a definite preconditioner, and {} is none where the diagonal has both "
                        "signs: it is negative at {}.",
                        solver.type().title, m->title(), placeOfRow(problem, facts.negativeDiagonals.front())),
            fmt::format("Use {}+jacobi, which takes the diagonal's magnitudes, or gmres.", solver.type().name));
    return std::nullopt;
}

} // namespace residua
