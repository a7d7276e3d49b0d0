#include "kernels/solvers/solver.hpp"

#include "kernels/base/stopwatch.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/iterative_refinement.hpp"
#include "kernels/solvers/loose_modes.hpp"
#include "kernels/solvers/null_drift.hpp"
#include "kernels/solvers/presumed_condition.hpp"
#include "kernels/solvers/stopping_criterion.hpp"
#include "kernels/solvers/streaming/plans.hpp"
#include "kernels/solvers/treated_system.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

/// All that lives on the executor, in an order that lets it die safely.
struct Placement {
    Placement(Device device, std::size_t budget, const Matrix& host, Packing packing)
        : exec(device, budget), matrix(exec, host, packing), progress(exec, 1) {}

    Executor exec;
    DeviceMatrix matrix;
    Buffer<Progress> progress;
    std::unique_ptr<IterativeRefinement> refinement;
};

} // namespace

class Solver::State {
public:
    /// It takes over the set-up of an `earlier` one, which had the same matrix.
    State(const LinearSystem& system, const Structure& structure, const SolverSpec& spec, const SolveSettings& settings,
          Device device, TaskControl& control, std::shared_ptr<State> earlier = {})
        : builder_(std::move(earlier)), structure_(structure), device_(device),
          treated_(system, structure.symmetric, settings.treatments, control), system_(treated_.system()),
          givenRhs_(system.rhs), spec_(spec), settings_(settings),
          criterion_(spec, settings, system.matrix->rows, structure.spread),
          floatingParts_(treated_.carrySets(structure.floatingParts)),
          waypoint_(spec.traits().krylov ? 100 * settings.tolerance : 0) {
        if (spec.traits().needsSymmetry && structure.symmetric && !treated_.symmetric())
            throw Unsuitable(Reason::exchangeBreaksSymmetry);
        if (treated_.rhsNorm() == 0) {
            record = zeroLoadRecord(system.rhs.empty());
            return;
        }
        record.notes = treated_.notes();
        control.report("Setting up", -1);
        units_ = treated_.units(structure);
        assumedCondition_ = structure.mayTrap ? HUGE_VAL : units_ ? units_->blocks.contrast : 1;
        // Beside a loose mode there may be others that nobody knows, such as a bare matrix's rotations.
        for (const LooseMode& mode : structure.looseModes)
            assumedCondition_ = std::max(assumedCondition_, conditionFrom(mode));
        assumedCondition_ = std::max(structure.condition, std::min(assumedCondition_, mostPresumedCondition));
        if (builder_) {
            placement_ = builder_->placement_;
            record.notes = builder_->record.notes;
            record.cost = builder_->record.cost;
            record.omega = builder_->record.omega;
            load();
        } else {
            placeOrStream(device, control);
        }
        Accuracy accuracy = measure();
        // From zero the error is the solution.
        if (system_.start.empty())
            accuracy.estimate.error = 1;
        else
            accuracy.estimate = estimateError(accuracy);
        record.history = {accuracy.residual};
        methodsHistory_ = {methodsResidual_ / treated_.rhsNorm()};
        obey(criterion_.begin(accuracy), accuracy);
    }

    /// For another right-hand side.
    static std::shared_ptr<State> following(const std::shared_ptr<State>& last, const LinearSystem& system,
                                            TaskControl& control) {
        return std::make_shared<State>(system, last->structure_, last->spec_, last->settings_, last->device_, control,
                                       last->builder_ || !last->placement_ ? last->builder_ : last);
    }

    void advance(std::int64_t iterations) {
        for (const std::int64_t end = record.iterations + std::min(iterations, settings_.maxIterations);
             record.iterations < end && record.outcome.verdict == Verdict::running;) {
            const std::int64_t longest = settings_.traceTrueResidual || isWeighted() ? 1 : likelyToTarget();
            runBatch(static_cast<int>(std::min(longest, std::min(end, criterion_.nextCheck()) - record.iterations)));
            if (isWeighted())
                weighLastStep();
            if (progress_.halt != notHalted || record.iterations == criterion_.nextCheck())
                review();
            else if (settings_.traceTrueResidual)
                measure();
        }
    }

    void cancel() {
        if (record.outcome.verdict == Verdict::running)
            end({Verdict::cancelled, Reason::cancelled}, appraise());
    }

    Iterate iterate() {
        if (!placement_)
            return {std::vector<double>(system_.rhs.size()), std::vector<double>(system_.rhs.size())};
        if (record.outcome.verdict == Verdict::running)
            placement_->refinement->measure(false);
        return restored();
    }

    std::vector<double> variance() const {
        std::vector<double> values = placement_ ? placement_->refinement->variance() : std::vector<double>();
        treated_.restoreInverse(values);
        return values;
    }

    SolveRecord record;

private:
    void placeOrStream(Device device, TaskControl& control) {
        const bool streams = spec_.traits().streams && (device.isGpu() || settings_.gpuMemory);
        const bool budgeted = device.isGpu() || streams;
        if (streams)
            settings_.gpuMemory = streaming::budgetOn(device, settings_.gpuMemory);
        try {
            place(device, budgeted ? settings_.gpuMemory.value_or(Executor::noBudget) : Executor::noBudget, {},
                  control);
        } catch (const OutOfMemory&) {
            if (!streams)
                throw;
            placement_.reset();
            place(Device::cpu(), Executor::noBudget, device, control);
        }
    }

    void place(Device device, std::size_t budget, std::optional<Device> streamTo, TaskControl& control) {
        // SOR and GaBP have layouts of their own. For their few products a CPU reads the user's rows in place.
        const SolverTraits& traits = spec_.traits();
        const bool inPlace = streamTo || (!device.isGpu() && !traits.krylov && !traits.streams);
        const Packing packing = inPlace                                        ? Packing::rows
                                : spec_.chooses(kernelParameter, "no-packing") ? Packing::plain
                                                                               : Packing::best;
        placement_ = std::make_shared<Placement>(device, budget, *system_.matrix, packing);
        Placement& at = *placement_;
        // A mirror costs the CPU nothing, but a rehearsal of streaming must count it as a GPU would.
        if (const std::size_t bytes = system_.matrix->values.size() * sizeof(double); bytes > budget)
            throw OutOfMemory(device, bytes, budget);
        record.cost = {};
        const SetupContext setup{
            spec_,  at.matrix, system_, treated_.symmetric(), at.exec, settings_, at.progress.data(),
            record, control,   streamTo};
        at.refinement = IterativeRefinement::make(setup, isWeighted());
        load();
    }

    void load() {
        placement_->refinement->load(system_.rhs, system_.start, treated_.residualWeights(),
                                     units_ ? &*units_ : nullptr);
    }

    /// As last measured, in the user's units and order.
    Iterate restored() const {
        Iterate iterate{placement_->refinement->solution(), placement_->refinement->residual()};
        treated_.restoreSolution(iterate.solution);
        treated_.restoreResidual(iterate.residual);
        return iterate;
    }

    /// Whether the rows are scaled, so that the method's norm of a residual is not the user's.
    bool isWeighted() const { return !treated_.residualWeights().empty(); }

    /// The relative residual of the treated system that a norm of 1 in the method stands for.
    double unit() const { return scale_ / treated_.rhsNorm(); }

    double target() const { return std::max(criterion_.target(), waypoint_); }

    /// How many iterations to queue. On a GPU, those behind a halt still cost their launches.
    std::int64_t likelyToTarget() const {
        const std::vector<double>& history = record.history;
        const std::int64_t stretch = std::min<std::int64_t>(record.iterations, 16);
        if (!placement_->exec.onGpu())
            return Progress::ringSize;
        // A preconditioner of many launches is often done before recording them as a graph would pay.
        const SolverSpec* preconditioner = spec_.preconditioner();
        const bool mayEndSoon =
            preconditioner != nullptr && !preconditioner->traits().isDiagonal && record.iterations < 32;
        const int longest = mayEndSoon ? 8 : Progress::ringSize;
        if (stretch == 0)
            return longest;
        const double fall =
            std::log(history[history.size() - 1 - stretch] / history.back()) / static_cast<double>(stretch);
        const double likely = std::log(history.back() / target()) / fall;
        return likely > 0 && likely < longest - 2 ? 2 * static_cast<std::int64_t>(likely / 2) + 2 : longest;
    }

    void runBatch(int iterations) {
        Placement& at = *placement_;
        progress_ = {.target = isWeighted() ? 0 : target() / unit(),
                     .ceiling = criterion_.ceiling() / unit(),
                     .expected = progress_.expected};
        at.progress.copyFrom(&progress_);
        at.refinement->queue(iterations);
        at.progress.downloadTo({&progress_, 1});
        at.refinement->confirm(progress_.steps);
        record.iterations += progress_.steps;
        for (int step = 0; step < progress_.steps; ++step)
            record.history.push_back(progress_.norms[step] * unit());
        record.streaming = at.refinement->streaming();
    }

    /// Puts the method's estimate into the user's norm, and stops it by that.
    void weighLastStep() {
        if (progress_.steps == 0)
            return;
        takeNorms(false);
        methodsHistory_.push_back(record.history.back());
        record.history.back() *= weight_;
        if (progress_.halt == notHalted && progress_.expected * unit() * weight_ <= target())
            progress_.halt = reachedTarget;
    }

    void review() {
        const double expected = progress_.expected * unit() * weight_;
        auto halt = static_cast<Halt>(progress_.halt);
        if (halt == reachedTarget && waypoint_ > criterion_.target() && expected > criterion_.target())
            halt = notHalted;
        if (progress_.halt == reachedTarget || expected <= waypoint_)
            waypoint_ = 0;
        if (keepOutOfNullSpace() && (halt == notHalted || halt == reachedTarget))
            halt = cycleEnded;
        const Accuracy accuracy = appraise();
        if (halt == notHalted && record.iterations < criterion_.nextCheck())
            return;
        // The user's norm may rise for long while a scaled method gains ground, so the trend is the method's own.
        std::vector<double> trend;
        if (isWeighted())
            for (const double residual : methodsHistory_)
                trend.push_back(residual * weight_);
        obey(criterion_.review(isWeighted() ? trend : record.history, halt, progress_.expected * unit() * weight_,
                               accuracy),
             accuracy);
    }

    /// True if x was moved, after which the method must restart.
    bool keepOutOfNullSpace() {
        if (floatingParts_.empty())
            return false;
        IterativeRefinement& refinement = *placement_->refinement;
        refinement.measure(false);
        std::vector<double> x = refinement.solution();
        if (!removeNullDrift(x, system_.start, floatingParts_, treated_.unknownFactors()))
            return false;
        refinement.replace(x);
        return true;
    }

    Measurement takeNorms(bool withMagnitude) {
        const Measurement norms = placement_->refinement->measure(withMagnitude);
        methodsResidual_ = norms.unweighted;
        if (const double ratio = norms.residual / norms.unweighted; std::isnormal(ratio))
            weight_ = ratio;
        return norms;
    }

    Accuracy measure() {
        const Measurement norms = takeNorms(true);
        const Accuracy accuracy{norms.residual / treated_.rhsNorm(), norms.magnitude / treated_.rhsNorm()};
        if (record.trueResiduals.empty() || record.trueResiduals.back().iteration < record.iterations)
            record.trueResiduals.push_back({record.iterations, accuracy.residual});
        return accuracy;
    }

    /// The estimator learns from each of these, so only the StoppingCriterion's checks may ask, never someone who
    /// watches.
    Accuracy appraise() {
        Accuracy accuracy = measure();
        accuracy.estimate = estimateError(accuracy);
        return accuracy;
    }

    ErrorEstimate estimateError(const Accuracy& norms) {
        ErrorEstimate estimate = placement_->refinement->estimateError(norms);
        estimate.ofClusters = std::max(estimate.ofClusters, assumedCondition_ * estimate.backwardError);
        // It needs the vectors on the host, so it waits until the run might otherwise end.
        if (!structure_.looseModes.empty() && std::isfinite(norms.magnitude) &&
            (norms.residual <= settings_.tolerance || norms.backwardError() < 1e-11)) {
            const Iterate now = restored();
            estimate.ofClusters =
                std::max(estimate.ofClusters, errorAlong(structure_.looseModes, now.solution, now.residual, givenRhs_));
        }
        estimate.error = std::max(estimate.error, estimate.ofClusters);
        return estimate;
    }

    void obey(Decision decision, Accuracy accuracy) {
        const bool goesOn = decision.outcome.verdict == Verdict::running;
        const ErrorCriterion* byError = criterion_.errorCriterion();
        if (byError != nullptr) {
            waypoint_ = 0;
            accuracy.estimate.error = byError->error();
            if (goesOn || !record.heldBackBy.empty())
                record.heldBackBy.push_back({record.iterations, std::min(byError->error(), 1.0)});
        }
        if (!goesOn) {
            end(std::move(decision.outcome), accuracy);
            return;
        }
        IterativeRefinement& refinement = *placement_->refinement;
        if (decision.pin)
            refinement.pin();
        if (decision.restart) {
            constexpr double farAboveRounding = 1e-13;
            if (byError != nullptr && units_ && !decision.pin && accuracy.estimate.backwardError > farAboveRounding)
                methodsResidual_ = refinement.dropRounding();
            record.restarts += record.iterations > 0 ? 1 : 0;
            scale_ = methodsResidual_ > 0 ? std::ldexp(1.0, std::ilogb(methodsResidual_)) : 1;
            refinement.restart(scale_);
        }
    }

    void end(Ending outcome, const Accuracy& accuracy) {
        record.outcome = std::move(outcome);
        record.residual = accuracy.residual;
        record.backwardError = accuracy.backwardError();
        record.errorEstimate = accuracy.estimate.error;
        if (!isSuccess(record.outcome.verdict) || treated_.isOriginal())
            return;
        if (std::vector<double> x = placement_->refinement->solution(); !treated_.restoreSolution(x)) {
            record.outcome = {Verdict::breakdown, Reason::outOfRange};
            record.residual = record.backwardError = record.errorEstimate = std::numeric_limits<double>::quiet_NaN();
        }
    }

    std::shared_ptr<State> builder_; ///< whose system the placement was built from, if not this one's
    Structure structure_;
    Device device_;
    TreatedSystem treated_;
    const LinearSystem& system_; ///< as treated
    std::span<const double> givenRhs_;
    SolverSpec spec_;
    SolveSettings settings_;
    StoppingCriterion criterion_;
    std::optional<Units> units_; ///< if the system is badly scaled
    /// Behind a barrier that rises by degrees, an error leaves so little residual that no iteration need touch it.
    double assumedCondition_ = 1;
    std::vector<std::vector<Index>> floatingParts_;
    /// A residual at which a Krylov method halts once, so that even a short run gives its estimator an earlier iterate.
    double waypoint_;
    std::shared_ptr<Placement> placement_;
    Progress progress_;
    double scale_ = 1;
    double methodsResidual_ = 0; ///< as last measured, without the rows' weights
    double weight_ = 1;          ///< the user's norm of that residual over the method's
    std::vector<double> methodsHistory_;
};

Solver::Solver(const LinearSystem& system, const Structure& structure, const SolverSpec& spec,
               const SolveSettings& settings, Device device, TaskControl& control) {
    const Stopwatch watch;
    const CancelScope scope(control, "Setting up");
    state_ = std::make_shared<State>(system, structure, spec, settings, device, control);
    state_->record.setupSeconds = watch.seconds();
}

Solver::~Solver() = default;

void Solver::advance(std::int64_t iterations) {
    const Stopwatch watch;
    state_->advance(iterations);
    state_->record.solveSeconds += watch.seconds();
}

void Solver::restartOn(const LinearSystem& system, TaskControl& control) {
    const Stopwatch watch;
    const CancelScope scope(control, "Setting up");
    state_ = State::following(state_, system, control);
    state_->record.setupSeconds = watch.seconds();
}

void Solver::cancel() {
    state_->cancel();
}

const SolveRecord& Solver::record() const {
    return state_->record;
}

Iterate Solver::iterate() {
    return state_->iterate();
}

std::vector<double> Solver::variance() const {
    return state_->variance();
}

} // namespace residua
