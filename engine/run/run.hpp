#pragma once

#include "engine/model/machine.hpp"
#include "engine/run/outcome.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/solvers/settings.hpp"
#include "kernels/solvers/solve_record.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <memory>

namespace residua {

struct ParallelFigures;

/// That a method is to run in PETSc, and how.
struct PetscRequest {
    int ranks = 1;                 ///< 0 for as many as the launcher starts
    std::string launcher = {};     ///< such as "srun -N 2"; empty for PETSc's own mpiexec
    std::string options = {};      ///< as typed, after those of the solver; the first word may be a preset
    std::string solutionFile = {}; ///< for the ranks to write x to
    bool isTrial = false;          ///< PETSc's answer is judged as it is, and not corrected
    double mostSeconds = std::numeric_limits<double>::infinity(); ///< for the set-up and the solve

    bool operator==(const PetscRequest&) const = default;
};

/// One method to run, as the user asked for it.
struct RunRequest {
    SolverSpec solver;
    std::optional<Device> device; ///< unset: whichever is faster
    SolveSettings settings;
    bool allowDirect = true;                ///< whether `auto` may end with sparse LU
    std::string spelling = {};              ///< the solver as it was typed, such as "pqmrcgstab"; may be empty
    std::optional<PetscRequest> petsc = {}; ///< if set, `device` means nothing

    std::string name() const { return spelling.empty() ? solver.name() : spelling; }
};

/// The state of a run at one iteration, one value for each unknown.
struct Frame {
    std::int64_t iteration = 0;
    std::vector<double> solution;
    std::vector<double> residual; ///< (b - Ax) / |b|
};

/// The program that made a run, and what it said of it.
struct Producer {
    std::string name = "residua";
    std::string title = {};  ///< of its solver; empty if Run::solver has it
    std::string norm = {};   ///< that the history holds, such as "preconditioned"; empty for |b - Ax| / |b|
    std::string reason = {}; ///< why it stopped, in its own words
    int ranks = 1;
};

/// One field's part of a run's residual, relative to all of b, at the iterations for which a frame was taken.
struct FieldResiduals {
    std::string name;
    std::vector<TrueResidual> history;
};

/// A snapshot of one run. It has ended when its verdict is no longer `running`.
struct Run : SolveFigures {
    Outcome outcome;
    std::vector<std::string> notes; ///< what set-up found or chose, in sentences
    RunRequest request;
    Producer producer = {};
    /// What really runs: for `auto` its choice, and foreignSolver() if the schema does not have it.
    SolverSpec solver = {};
    std::string method;                      ///< its name in files and tables, such as "cg+amg"
    std::vector<FieldResiduals> fields = {}; ///< empty unless the system has several
    Device device;
    std::string choice;         ///< why `auto` took this method and device, and what it tried before
    bool scaledUnasked = false; ///< its method needed the system scaled
    bool returnsStart = false;  ///< it failed, and its last iterate is worse than its start

    /// By ascending iteration. A run that has ended has its last iterate here, unless it never began.
    std::vector<std::shared_ptr<const Frame>> frames;
    /// For each unknown, the iteration from which it stayed near its last value; null if that was not watched.
    std::shared_ptr<const std::vector<double>> settled;
    /// GaBP's estimate of the diagonal of the inverse, one value for each unknown; else null.
    std::shared_ptr<const std::vector<double>> variance;
    std::shared_ptr<const Machine> madeOn = {};           ///< null unless it was read from a saved study
    std::shared_ptr<const ParallelFigures> parallel = {}; ///< null unless Residua ran it in PETSc
};

/// Whether it is a watched program's, which goes on whatever Residua does.
inline bool isAnotherProgramsRun(const Run& run) {
    return run.solver.traits().foreign && !run.parallel;
}

/// Run::solver with the ω that set-up found.
SolverSpec solverAsRun(const Run& run);

using Runs = std::vector<std::shared_ptr<const Run>>;

/// Whether two valid requests give the same run, whatever is plotted of it.
bool isSameRequest(const RunRequest& a, const RunRequest& b);

} // namespace residua
