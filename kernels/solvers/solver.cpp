#include "kernels/solvers/solver.hpp"

#include "kernels/exec/stopwatch.hpp"
#include "kernels/solvers/referee.hpp"
#include "kernels/solvers/refinement.hpp"
#include "kernels/solvers/scaled_system.hpp"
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
    std::unique_ptr<Refinement> refinement;
};

} // namespace

class Solver::State {
public:
    State(const LinearSystem& system, bool symmetric, Method method, const SolveSettings& settings, Device device,
          Monitor& monitor)
        : given_(system.matrix.get()), treated_(system, symmetric, settings.treatments, monitor),
          system_(treated_.system()), method_(method), settings_(settings), scaled_(system_),
          referee_(method, settings, system.matrix->rows) {
        if (method.info->traits.needsSymmetry && symmetric && !treated_.symmetric())
            throw Unsuitable("The method needs a symmetric matrix, and with its rows exchanged this one is not.",
                             "Use qmrcgstab, bicgstab or gmres, or do not permute.");
        record.notes = treated_.notes();
        if (scaled_.rhsNorm() == 0) {
            record.outcome = {Verdict::converged,
                              system.rhs.empty() ? "There are no unknowns: every value is fixed."
                                                 : "The right-hand side is zero, so the solution is zero.",
                              ""};
            record.history = {0};
            record.residual = record.backwardError = 0;
            return;
        }
        placeOrStream(device, monitor);
        const Accuracy accuracy = measure();
        record.history = {accuracy.residual};
        methodsHistory_ = {methodsResidual_ / scaled_.rhsNorm()};
        obey(referee_.begin(accuracy), accuracy);
    }

    void advance(std::int64_t iterations) {
        for (const std::int64_t end = record.iterations + std::min(iterations, settings_.maxIterations);
             record.iterations < end && record.outcome.verdict == Verdict::running;) {
            const std::int64_t longest = settings_.traceTrueResidual || isWeighted() ? 1 : Progress::ringSize;
            runBatch(static_cast<int>(std::min(longest, std::min(end, referee_.nextCheck()) - record.iterations)));
            if (isWeighted())
                weighLastStep();
            if (progress_.halt != notHalted || record.iterations == referee_.nextCheck())
                review();
            else if (settings_.traceTrueResidual)
                measure();
        }
    }

    void cancel() {
        if (record.outcome.verdict == Verdict::running)
            end({Verdict::cancelled, "The run was cancelled.", "Run it again to finish it."}, measure());
    }

    Iterate iterate() {
        if (!placement_)
            return {std::vector<double>(system_.rhs.size()), std::vector<double>(system_.rhs.size())};
        Refinement& refinement = *placement_->refinement;
        if (record.outcome.verdict == Verdict::running)
            refinement.measure(false);
        else
            refinement.end();
        Iterate iterate{refinement.solution(), refinement.residual()};
        scaled_.unscaleSolution(iterate.solution);
        for (const double factor = 1 / scaled_.rhsNorm(); double& r : iterate.residual)
            r *= factor;
        treated_.restoreSolution(iterate.solution);
        treated_.restoreResidual(iterate.residual);
        return iterate;
    }

    std::vector<double> variance() const {
        std::vector<double> values = placement_ ? placement_->refinement->variance() : std::vector<double>();
        scaled_.unscaleInverse(values);
        treated_.restoreInverse(values);
        return values;
    }

    SolveRecord record;

private:
    void placeOrStream(Device device, Monitor& monitor) {
        const bool streams = method_.info->traits.streams && (device.isGpu() || settings_.gpuMemory);
        const bool budgeted = device.isGpu() || streams;
        try {
            place(device, budgeted ? settings_.gpuMemory.value_or(Executor::noBudget) : Executor::noBudget, {},
                  monitor);
        } catch (const OutOfMemory&) {
            if (!streams)
                throw;
            placement_.reset();
            place(Device::cpu(), Executor::noBudget, device, monitor);
        }
    }

    void place(Device device, std::size_t budget, std::optional<Device> streamTo, Monitor& monitor) {
        monitor.report("Setting up", -1);
        // SOR and GaBP have layouts of their own. For their few products a CPU reads the user's rows in place.
        const MethodTraits& traits = method_.info->traits;
        const bool inPlace = streamTo || (!device.isGpu() && !traits.krylov && !traits.streams);
        const Packing packing = inPlace                               ? Packing::rows
                                : usesKernel(settings_, "no-packing") ? Packing::plain
                                                                      : Packing::best;
        placement_.emplace(device, budget, scaled_.matrix(), packing);
        Placement& at = *placement_;
        if (&scaled_.matrix() != given_)
            at.matrix.countAsCopy();
        at.matrix.countMesh(system_.meshBytes);
        // A mirror costs the CPU nothing, but a rehearsal of streaming must count it as a GPU would.
        if (const std::size_t bytes = scaled_.matrix().values.size() * sizeof(double); bytes > budget)
            throw OutOfMemory(device, bytes, budget);
        record.cost = {};
        const SetupContext setup{at.exec, at.matrix, system_, treated_.symmetric(), settings_, at.progress.data(),
                                 record,  monitor,   streamTo};
        at.refinement = Refinement::make(setup, method_, scaled_.rhs(), scaled_.start(), treated_.residualWeights());
    }

    /// Whether the rows are scaled, so that the method's norm of a residual is not the user's.
    bool isWeighted() const { return !treated_.residualWeights().empty(); }

    /// The relative residual of the treated system that a norm of 1 in the method stands for.
    double unit() const { return scale_ / scaled_.rhsNorm(); }

    void runBatch(int iterations) {
        Placement& at = *placement_;
        progress_ = {.target = isWeighted() ? 0 : referee_.target() / unit(),
                     .ceiling = referee_.ceiling() / unit(),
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
        if (progress_.halt == notHalted && progress_.expected * unit() * weight_ <= referee_.target())
            progress_.halt = reachedTarget;
    }

    void review() {
        const Accuracy accuracy = measure();
        // The user's norm may rise for long while a scaled method gains ground, so the trend is the method's own.
        std::vector<double> trend;
        if (isWeighted())
            for (const double residual : methodsHistory_)
                trend.push_back(residual * weight_);
        obey(referee_.review(isWeighted() ? trend : record.history, static_cast<Halt>(progress_.halt),
                             progress_.expected * unit() * weight_, accuracy),
             accuracy);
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
        const Accuracy accuracy{norms.residual / scaled_.rhsNorm(), norms.magnitude / scaled_.rhsNorm()};
        if (record.trueResiduals.empty() || record.trueResiduals.back().iteration < record.iterations)
            record.trueResiduals.push_back({record.iterations, accuracy.residual});
        return accuracy;
    }

    void obey(Referee::Ruling ruling, const Accuracy& accuracy) {
        if (ruling.outcome.verdict != Verdict::running) {
            end(std::move(ruling.outcome), accuracy);
        } else if (ruling.restart) {
            record.restarts += record.iterations > 0 ? 1 : 0;
            scale_ = std::ldexp(1.0, std::ilogb(methodsResidual_));
            placement_->refinement->restart(scale_);
        }
    }

    void end(Outcome outcome, const Accuracy& accuracy) {
        record.outcome = std::move(outcome);
        record.residual = accuracy.residual;
        record.backwardError = accuracy.backwardError();
        if (!isSuccess(record.outcome.verdict) || (!scaled_.changesSolution() && settings_.treatments == Treatments{}))
            return;
        placement_->refinement->end();
        if (std::vector<double> x = placement_->refinement->solution();
            !scaled_.unscaleSolution(x) || !treated_.restoreSolution(x)) {
            record.outcome = ScaledSystem::outOfRange();
            record.residual = record.backwardError = std::numeric_limits<double>::quiet_NaN();
        }
    }

    const Matrix* given_;
    TreatedSystem treated_;
    const LinearSystem& system_; ///< as treated
    Method method_;
    SolveSettings settings_;
    ScaledSystem scaled_;
    Referee referee_;
    std::optional<Placement> placement_;
    Progress progress_;
    double scale_ = 1;
    double methodsResidual_ = 0; ///< as last measured, without the rows' weights
    double weight_ = 1;          ///< the user's norm of that residual over the method's
    std::vector<double> methodsHistory_;
};

Solver::Solver(const LinearSystem& system, bool symmetric, Method method, const SolveSettings& settings, Device device,
               Monitor& monitor) {
    const Stopwatch watch;
    state_ = std::make_unique<State>(system, symmetric, method, settings, device, monitor);
    state_->record.setupSeconds = watch.seconds();
}

Solver::~Solver() = default;

void Solver::advance(std::int64_t iterations) {
    const Stopwatch watch;
    state_->advance(iterations);
    state_->record.solveSeconds += watch.seconds();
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
