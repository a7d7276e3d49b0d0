#pragma once

#include <vector>

namespace residua {

/// What a solver can have to report. Beside each code are its numbers; engine/run/outcome.cpp has its words.
enum class Reason {
    none,

    // Successes
    noUnknowns,
    zeroLoad,
    withinTolerance,   ///< error, residual, tolerance
    belowRounding,     ///< error, residual, its rounding
    atMethodsRounding, ///< error, residual, its rounding, backward error
    atRounding,        ///< the same

    // Failures
    startOverflows,
    overflowed,
    grew,                 ///< first residual, last
    noNewLow,             ///< least residual, iterations since
    tooSlow,              ///< residual, iterations needed
    level,                ///< residual, iterations
    restartsInVain,       ///< residual
    singlePrecisionFloor, ///< residual
    errorStalls,          ///< residual, error, backward error
    errorStallsInSingle,  ///< the same
    illConditioned,       ///< residual, error
    indefiniteMatrix,
    indefinitePreconditioner,
    indefiniteInSingle,
    divisionByZero,
    zeroPivot,
    outOfRange,
    limit,             ///< iterations, residual
    limitWhileFalling, ///< iterations, residual, further iterations needed
    limitWithError,    ///< iterations, residual, error
    cancelled,

    // Refusals during set-up
    structurallySingular,
    exchangeBreaksSymmetry,
    zeroOnDiagonal,
    badPivot,
    serialOnGpu,
    noBlocks,
    unfitInnerMethod,
    precisionsTurnNegative, ///< sweep, 1 if the matrix is symmetric

    // Notes
    rowsMoved, ///< how many
    noRowsMoved,
    scaled,            ///< the spans of the rows' and the columns' factors
    reordered,         ///< bandwidth before, after
    aggregationLevels, ///< the unknowns on each
    classicalLevels,   ///< the same
    rotationsRecovered,
    schurByProduct,      ///< the unknowns in each block
    schurByDiagonal,     ///< the same
    schurByCommutator,   ///< the same
    schurByAugmenting,   ///< the same
    choleskyFactors,     ///< their entries, operations
    luFactors,           ///< the same
    diagonalRaised,      ///< percent
    precisionsSettle,    ///< sweeps
    precisionsUndecided, ///< sweeps
    omegaEstimated,      ///< Jacobi's rate
    omegaUnknown,
    kernelNeedsGrid,
    noTexture,
    kernelNeedsGpu,
    oneOfManySolutions,
};

/// A reason with its numbers.
struct Remark {
    Remark() = default;
    template <class... Numbers>
    Remark(Reason why, Numbers... figures) : reason(why), numbers{static_cast<double>(figures)...} {}

    Reason reason = Reason::none;
    std::vector<double> numbers;
};

} // namespace residua
