#pragma once

// The recording of Residua's own driver for PETSc, whose system the reader has already.

#include "engine/run/frame_keeper.hpp"
#include "engine/run/parallel_figures.hpp"
#include "engine/study/recording/kept_solve.hpp"

namespace residua::recording {

/// A run on PETSc before it has begun. `name` stands for its method until PETSc has named that.
Run plannedRun(const RunRequest& request, const std::string& name, const std::string& options);

/// Makes a run of the driver's files, as they grow. Beside STEM.recording, the driver's standard output is in STEM.out,
/// and its standard error in STEM.err. All functions throw InputError for damage, and Cancelled.
class DrivenSolve {
public:
    /// `problem` must outlive it.
    DrivenSolve(const Problem& problem, std::string stem, Run planned);

    /// Takes in what has been added. Returns whether there was anything.
    bool read(TaskControl& control);
    /// Gives the run its verdict, once the driver is gone. `stopped` is the outcome if it was made to stop early, and
    /// `exitCode` is unset if it is not known.
    void end(std::optional<int> exitCode, const std::optional<Outcome>& stopped, TaskControl& control);

    const Run& run() const { return run_; }
    void setFrameBudget(std::size_t bytes) { frames_.setBudget(run_, bytes); }

    /// Whether the ranks have the system, and PETSc is at work on it.
    bool hasBegun() const { return !figures_.rankStarts.empty(); }
    /// Whether KSPSolve has returned, so that only the check of its answer is left.
    bool isSolved() const { return isSolved_; }
    /// The last iteration at which it has waited for leave to go on, or -1.
    std::int64_t standsAt() const { return standsAt_; }

private:
    void take(const Record& record, const RecordFile& file);
    void takeCheck(const Record& record, const RecordFile& file);
    void takeRank(const Record& record, const RecordFile& file);
    void update(bool isOver);
    Outcome judgeAnswer(TaskControl& control);

    const Problem& problem_;
    std::string stem_;
    Run run_;
    ParallelFigures figures_;
    std::optional<SolveLog> log_;
    std::optional<Parts> parts_;
    FrameKeeper frames_;
    std::vector<double> accuracy_; ///< the residual, its magnitude and the error
    std::vector<std::pair<double, std::int64_t>> worst_;
    std::int64_t standsAt_ = -1, checkedAt_ = 0;
    bool isSolved_ = false, hasParallelChanged_ = true;
};

} // namespace residua::recording
