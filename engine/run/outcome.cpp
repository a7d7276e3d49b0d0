#include "engine/run/outcome.hpp"

#include <fmt/ranges.h>

namespace residua {
namespace {

/// Formats for fill().
struct Words {
    std::string_view sentence, remedy;
    bool blamesMethod = false;
};

// NOLINTNEXTLINE(readability-function-size): as one switch, it makes the compiler find a code that has no words
Words wordsFor(Reason reason) {
    constexpr std::string_view acceptIt = "No method will do much better. Accept the result, or loosen the tolerance.";
    constexpr std::string_view raiseLimit = "Raise the limit, or use a faster method.";
    constexpr std::string_view raisePrecision = "Use mixed or double precision, or loosen the tolerance.";
    constexpr std::string_view stalledError = "The residual is {0:.2g}, but the estimated error stays at {1:.1g}: some "
                                              "equations hold only to {2:.1g} of their terms.";
    switch (reason) {
        using enum Reason;
    case none:
        break;
    case noUnknowns:
        return {"There are no unknowns: every value is fixed."};
    case zeroLoad:
        return {"The right-hand side is zero, so the solution is zero."};
    case withinTolerance:
        return {"The true residual, {1:.2g}, is within the tolerance of {2:g}. The error is estimated at {0:.1g}."};
    case belowRounding:
        return {"The residual is {1:.2g}, but rounding in b - Ax could reach {2:.2g} for this system, so nothing "
                "smaller can be vouched for. The error is estimated at {0:.1g}.",
                acceptIt};
    case atMethodsRounding:
        return {"The method's own rounding stops the residual at {1:.2g}, with a backward error of {3:.2g}. The error "
                "is estimated at {0:.1g}.",
                "Accept the result, or loosen the tolerance. Another method may come nearer to {2:.1g}, the rounding "
                "in b - Ax."};
    case atRounding:
        return {"The residual stops at {1:.2g} with a backward error of {3:.2g}: as accurate as double precision "
                "allows for this system. The error is estimated at {0:.1g}.",
                acceptIt};
    case startOverflows:
        return {"The start vector's residual overflows.", "Start from zero."};
    case overflowed:
        return {"The residual grew until it overflowed.", "{steadier}", true};
    case grew:
        return {"The residual grew from {0:.2g} to {1:.2g}.", "{steadier}", true};
    case noNewLow:
        return {"The residual has not fallen below {0:.2g} in the last {1:.0f} iterations.", "{stronger}", true};
    case tooSlow:
        return {"The residual, {0:.2g}, falls so slowly that it would need about {1:.1g} iterations.", "{stronger}",
                true};
    case level:
        return {"The residual has stayed at {0:.2g} for {1:.0f} iterations.", "{stronger}", true};
    case restartsInVain:
        return {"Restarting no longer helps; the residual stops at {0:.2g}.",
                "Use a stronger preconditioner, double precision, or auto.", true};
    case singlePrecisionFloor:
        return {"Single precision cannot bring the residual below {0:.2g}.", raisePrecision};
    case errorStalls:
        return {stalledError, "Try a preconditioner such as ilu or amg, scale the system, or use auto.", true};
    case errorStallsInSingle:
        return {stalledError, raisePrecision};
    case illConditioned:
        return {"Rounding alone leaves a residual of {0:.2g} and an estimated error of {1:.1g}: the matrix is "
                "singular, or too ill-conditioned for double precision.",
                "Lessen any extreme contrast of coefficients, and check that fixed values hold every part."};
    case indefiniteMatrix:
        return {"The matrix is not positive definite: CG met a direction in which it does not curve upwards.",
                "Use gmres or qmrcgstab, or auto.", true};
    case indefinitePreconditioner:
        return {"The preconditioner is not positive definite for this matrix, which {method} needs.",
                "Use another preconditioner, gmres, or auto.", true};
    case indefiniteInSingle:
        return {"Rounded to single precision, the matrix or its preconditioner is not positive definite, which "
                "{method} needs.",
                "Use double precision, gmres, or auto.", true};
    case divisionByZero:
        return {"The recurrence had to divide by zero, also after restarts. The matrix may be singular.", "{stronger}",
                true};
    case zeroPivot:
        return {"The matrix is singular: elimination met a zero pivot.",
                "Look for dependent equations or a missing boundary condition."};
    case outOfRange:
        return {"The solution is too large or too small for double precision.",
                "Change the units of the matrix or of the right-hand side."};
    case limit:
        return {"The limit of {iterations} was reached at a residual of {1:.2g}.", raiseLimit};
    case limitWhileFalling:
        return {"The limit of {iterations} was reached at a residual of {1:.2g}.",
                "Raise the limit, or use a faster method. At its present rate it needs about {2:.0f} more."};
    case limitWithError:
        return {
            "The limit of {iterations} was reached at a residual of {1:.2g}, but with an estimated error of {2:.1g}.",
            raiseLimit};
    case cancelled:
        return {"The run was cancelled.", "Run it again to finish it."};
    case structurallySingular:
        return {"The matrix is singular: no exchange of rows fills its diagonal.",
                "Look for unknowns that too few equations involve.", true};
    case exchangeBreaksSymmetry:
        return {"The method needs a symmetric matrix, and with its rows exchanged this one is not.",
                "Use qmrcgstab, bicgstab or gmres, or do not permute.", true};
    case zeroOnDiagonal:
        return {"The preconditioner divides by the diagonal, which has zeros.", "", true};
    case badPivot:
        return {"ILU meets a bad pivot even with the diagonal raised tenfold.", "Use another preconditioner, or auto.",
                true};
    case serialOnGpu:
        return {"The natural order is one serial sweep, which runs on the CPU only.",
                "Use the CPU, or the order by colour.", true};
    case noBlocks:
        return {"The Schur preconditioner needs two blocks, and neither a zero diagonal nor fields give them.",
                "Name the unknowns' fields with --fields, or use another preconditioner.", true};
    case unfitInnerMethod:
        return {"The inner method must be an iteration that suits its matrix.",
                "Use gmres or qmrcgstab as the inner method.", true};
    case precisionsTurnNegative:
        return {"Iterated alone, the precisions turn negative in sweep {0:.0f}, so GaBP is expected to diverge.",
                "Use it as a preconditioner, {krylov}+gabp, or force the run to watch it fail.", true};
    case rowsMoved:
        return {"{0:.0f} rows were moved, to put large entries on the diagonal."};
    case noRowsMoved:
        return {"No exchange of rows makes the diagonal larger."};
    case scaled:
        return {"The factors of the rows differ up to {0:.2g}-fold, and those of the columns {1:.2g}-fold."};
    case reordered:
        return {"Reordering took the bandwidth from {0:.0f} to {1:.0f}."};
    case aggregationLevels:
        return {"Unknowns on each multigrid level, by aggregation: {all}."};
    case classicalLevels:
        return {"Unknowns on each multigrid level, by classical coarsening: {all}."};
    case rotationsRecovered:
        return {"The rotations of the body were recovered from the matrix."};
    case schurByProduct:
        return {"The blocks have {0:.0f} and {1:.0f} unknowns. The Schur complement is taken as B D⁻¹Bᵀ."};
    case schurByDiagonal:
        return {
            "The blocks have {0:.0f} and {1:.0f} unknowns. The Schur complement is taken as the diagonal of B D⁻¹Bᵀ."};
    case schurByCommutator:
        return {"The blocks have {0:.0f} and {1:.0f} unknowns. The Schur complement is taken as the least-squares "
                "commutator."};
    case schurByAugmenting:
        return {
            "The blocks have {0:.0f} and {1:.0f} unknowns. The constraints are added to the first block, as springs."};
    case choleskyFactors:
        return {"CHOLMOD's Cholesky factor has {0:.3g} entries, and took {1:.2g} operations."};
    case luFactors:
        return {"UMFPACK's LU factors have {0:.3g} entries, and took {1:.2g} operations."};
    case diagonalRaised:
        return {"To avoid a bad pivot, ILU raised the diagonal by {0:.0f}%."};
    case precisionsSettle:
        return {"The precisions settle in {0:.0f} sweeps and are frozen from there on. That is a good sign, but the "
                "means can still diverge."};
    case precisionsUndecided:
        return {"The precisions stay positive but have not settled after {0:.0f} sweeps, so they are never frozen."};
    case omegaEstimated:
        return {"ω follows from an estimate of Jacobi's rate, {0:.6f}."};
    case omegaUnknown:
        return {"No formula gives the best ω for this matrix, so ω is 1."};
    case kernelNeedsGrid:
        return {"The choice of kernel applies to grids; this matrix is swept colour by colour."};
    case noTexture:
        return {"This GPU makes no texture of this grid: it is read through the cache."};
    case kernelNeedsGpu:
        return {"A CPU has no shared memory or textures: it uses this layout with its cache."};
    case oneOfManySolutions:
        return {"The matrix is singular as far as double precision can tell, so this is one solution of many."};
    }
    return {};
}

/// The parts of a text that depend on the method.
struct MethodWords {
    std::string title, stronger, steadier;
};

MethodWords wordsFor(const SolverSpec& solver) {
    const SolverTraits& traits = solver.traits();
    const std::string title(solver.type().title);
    if (!traits.krylov)
        return {title, "Use a Krylov method, or auto.",
                solver.type().parameter("omega") == nullptr
                    ? "The diagonal is too weak for this method. Try a Krylov method, or auto."
                : solver.number("omega").value_or(1) > 1
                    ? "Lower ω."
                    : "The diagonal is too weak for this method. Try ω below 1, a Krylov method, or auto."};
    const bool strong = solver.preconditioner() != nullptr && !solver.preconditioner()->traits().isDiagonal;
    const std::string stronger =
        fmt::format("Try {}{}, or auto.", strong ? "another preconditioner" : "a preconditioner such as ilu or amg",
                    traits.cycles ? ", a longer restart" : "");
    return {title, stronger, stronger};
}

std::string fill(std::string_view text, const Remark& remark, const MethodWords& method) {
    std::vector<double> n = remark.numbers;
    n.resize(4);
    return fmt::format(fmt::runtime(text), n[0], n[1], n[2], n[3],
                       fmt::arg("all", fmt::format("{:.0f}", fmt::join(remark.numbers, ", "))),
                       fmt::arg("iterations", fmt::format("{:.0f} iteration{}", n[0], n[0] == 1 ? "" : "s")),
                       fmt::arg("krylov", n[1] != 0 ? "cg" : "qmrcgstab"), fmt::arg("method", method.title),
                       fmt::arg("stronger", method.stronger), fmt::arg("steadier", method.steadier));
}

} // namespace

Outcome outcomeOf(const Ending& ending, const SolverSpec& solver) {
    const Words words = wordsFor(ending.why.reason);
    const MethodWords ofMethod = wordsFor(solver);
    return {ending.verdict, fill(words.sentence, ending.why, ofMethod), fill(words.remedy, ending.why, ofMethod),
            words.blamesMethod};
}

std::string sentenceOf(const Remark& remark) {
    return fill(wordsFor(remark.reason).sentence, remark, {});
}

} // namespace residua
