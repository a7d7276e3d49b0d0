#pragma once

#include "engine/study/recording/parts.hpp"
#include "engine/study/recording/solve_log.hpp"

namespace residua::recording {

/// What the files of a kept solve have come to.
struct Kept {
    StudySystem system;              ///< with no runs; its problem is null if none could be made
    Run figures;                     ///< only its frames, its true residuals, its fields' and its measured error
    double errorOfSmallValues = NAN; ///< as in MeasuredError
    std::string fault;               ///< why there is no problem, in a sentence
};

/// The frame of a run's newest iterate, for the caller to store. It brings the run to that iteration, and notes the
/// true residual and each field's.
Frame checkedFrame(Run& run, const Problem& problem, KeptIterate iterate);

/// Makes the problem and the frames of a kept solve, as its files grow.
class KeptSolve {
public:
    KeptSolve(const std::string& stem, std::string program, ProblemSetup setup)
        : parts_(stem), program_(std::move(program)), setup_(std::move(setup)) {}

    /// Each returns whether kept() has changed. `isOver` says that the files will not grow. They throw InputError for
    /// damage, and Cancelled.
    bool read(const LoggedSolve& solve, bool isOver, TaskControl& control);
    /// Measures the error of a solve that claims to have converged, or else looks harder for the cause.
    bool examine(const LoggedSolve& solve, TaskControl& control);

    const Kept& kept() const { return kept_; }

private:
    void makeSystem(std::vector<double> start, TaskControl& control);
    void addFrame(KeptIterate iterate);

    Parts parts_;
    std::string program_;
    ProblemSetup setup_;
    Kept kept_;
    std::vector<std::vector<double>> nullVectors_;
    bool isOnlyPreconditioner_ = false, isExamined_ = false;
};

} // namespace residua::recording
