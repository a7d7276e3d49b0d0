#include "engine/run/suitability.hpp"

#include "engine/base/text.hpp"
#include "engine/diagnose/findings.hpp"
#include "engine/diagnose/solvability.hpp"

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

} // namespace

std::optional<Outcome> whyUnsolvable(const Problem& problem, double tolerance) {
    const LinearSystem& system = *problem.system;
    if (!system.matrix->isSquare())
        return refusal(fmt::format("The matrix is not square: it has {} and {}.", counted(system.matrix->rows, "row"),
                                   counted(system.matrix->cols, "column")),
                       "For least squares, form the normal equations first.");
    for (const Index row : problem.facts.emptyRows)
        if (system.rhs[row] != 0)
            return refusal(fmt::format("There is no solution: the equation of {} reads 0 = {:g}.",
                                       placeOf(problem, row), system.rhs[row]),
                           "Remove that unknown, or give it an equation.");
    if (const auto* part = unbalancedPart(problem, tolerance))
        return refusal(fmt::format("There is no solution: no fixed value holds the {} unknowns joined to {}, and "
                                   "their right-hand side does not sum to zero.",
                                   part->size(), placeOf(problem, part->front())),
                       "Fix a value on that part, or balance its load.");
    if (loadDrivesRigidMotion(problem, tolerance))
        return refusal("There is no solution: the body is free to slide or turn, and its load pushes it that way.",
                       "Fix it in more directions, or balance its load.");
    return std::nullopt;
}

std::optional<Outcome> whyUnsuitable(const Problem& problem, Method method, const Treatments& treatments) {
    const MatrixFacts& facts = problem.facts;
    const MethodTraits& traits = method.info->traits;
    if (traits.needsSymmetry && !facts.symmetric)
        return wrongMethod(fmt::format("{} needs a symmetric matrix, and this one is not.", method.info->title),
                           "Use qmrcgstab, bicgstab or gmres.");
    if ((traits.needsDiagonal || method.preconditioner != nullptr) && !facts.zeroDiagonals.empty() &&
        !treatments.permute)
        return wrongMethod(fmt::format("{} divides by the diagonal, which is zero at {}{}.", method.title(),
                                       placeOf(problem, facts.zeroDiagonals.front()),
                                       facts.zeroDiagonals.size() > 1
                                           ? fmt::format(" and {} more", facts.zeroDiagonals.size() - 1)
                                           : ""),
                           "Permute large entries onto the diagonal, or use auto.");
    const std::size_t negative = facts.negativeDiagonals.size();
    if (traits.needsSymmetry && negative > 0 && negative + facts.zeroDiagonals.size() < problem.system->rhs.size())
        return wrongMethod(fmt::format("{} needs a definite matrix, and this one's diagonal has both signs: it is "
                                       "negative at {}.",
                                       method.info->title, placeOf(problem, facts.negativeDiagonals.front())),
                           "Use gmres or qmrcgstab, or auto.");
    return std::nullopt;
}

} // namespace residua
