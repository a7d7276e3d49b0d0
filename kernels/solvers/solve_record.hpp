#pragma once

#include "kernels/solvers/verdict.hpp"

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace residua {

/// A relative residual that was computed afresh, as |b - Ax| / |b| in double precision.
struct TrueResidual {
    std::int64_t iteration;
    double residual;
    bool operator==(const TrueResidual&) const = default;
};

/// An estimate of |x - exact| / |exact|, in the worst block of unknowns that share a unit.
struct EstimatedError {
    std::int64_t iteration;
    double error;
    bool operator==(const EstimatedError&) const = default;
};

/// What it took to solve with a matrix that does not fit on the GPU.
struct StreamingReport {
    double residentShare = 0;   ///< of the matrix's bytes
    std::size_t bytesMoved = 0; ///< over the bus, both ways
    std::size_t peakBytes = 0;  ///< on the GPU
    int blocks = 0;
    double hostShare = 0;    ///< of the matrix's bytes, swept by the CPU
    int sweepsPerUpload = 1; ///< that a streamed block serves
    std::size_t budget = 0;  ///< that the plan was made for, and a replay needs; 0 if it is not known
};

/// What one iteration does, on average and with its preconditioner.
struct IterationCost {
    double products = 0; ///< passes over the matrix, or as much work
    double bytes = 0;    ///< that must cross the memory bus
};

/// The figures of a solve so far.
struct SolveFigures {
    std::int64_t iterations = 0;
    /// The method's own relative residual at iterations 0, 1, ...: the true one for stationary methods, a
    /// recurrence's for Krylov methods, the bound for QMRCGSTAB. The last may be zero, infinite or NaN.
    std::vector<double> history;
    std::vector<TrueResidual> trueResiduals;
    /// Of the solution that the run ended with; NaN until then.
    double residual = std::numeric_limits<double>::quiet_NaN();
    double backwardError = std::numeric_limits<double>::quiet_NaN();
    double errorEstimate = std::numeric_limits<double>::quiet_NaN();
    /// From the iteration on at which the residual would have ended the run, had the error not been too large.
    /// Empty if it never was.
    std::vector<EstimatedError> heldBackBy;
    int restarts = 0;

    std::optional<double> omega; ///< as given or as chosen

    std::optional<StreamingReport> streaming;
    IterationCost cost;
    /// Without pauses and without the cost of storing frames.
    double setupSeconds = 0, solveSeconds = 0;
};

/// One level of a multigrid hierarchy.
struct MultigridLevel {
    std::int32_t unknowns = 0, entries = 0;
    double bytes = 0;          ///< that a cycle moves for it
    bool isAggregated = false; ///< the next level has its aggregates, and not some of its points
    /// For each unknown, the one of the next level that stands for it, or -1. Empty on the last level.
    std::vector<std::int32_t> coarseOf = {};
};

/// What a solve has done so far.
struct SolveRecord : SolveFigures {
    Ending outcome;
    std::vector<Remark> notes;                     ///< what set-up found or chose
    std::vector<MultigridLevel>* levels = nullptr; ///< if set before set-up, multigrid describes itself there
};

} // namespace residua
