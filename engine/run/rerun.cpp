#include "engine/run/rerun.hpp"

#include "kernels/solvers/direct/direct_solver.hpp"
#include "kernels/solvers/solver.hpp"

#include "engine/run/frame_keeper.hpp"
#include "kernels/exec/gpu_faults.hpp"
#include "kernels/solvers/streaming/plans.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

void report(const Run& run, std::int64_t iteration, TaskControl& control) {
    control.report(fmt::format("{}: iteration {} again", run.method, iteration),
                   static_cast<double>(iteration) / static_cast<double>(run.iterations + 1));
}

} // namespace

std::unique_ptr<SolveSession> makeSolver(const Problem& problem, Attempt attempt, Device device, TaskControl& control) {
    if (attempt.solver.traits().direct)
        return makeDirectSolver(*problem.system, problem.facts, attempt.solver, attempt.settings.tolerance, control);
    if (!device.isGpu())
        attempt.settings.gpuMemory.reset();
    return std::make_unique<Solver>(*problem.system, problem.facts, attempt.solver, attempt.settings, device, control);
}

void requireRepeatable(const Run& run) {
    if (run.solver.traits().foreign)
        throw Unrepeatable("The run was made by a solver that Residua does not have.");
    if (run.device.isGpu() && run.device.gpu >= std::ssize(gpus()))
        throw Unrepeatable("The run was made on a GPU that this machine lacks.");
    if (run.device.isGpu() && gpuLoss())
        throw Unrepeatable("The run was made on a GPU that has since failed.");
}

void Rerun::guarded(const std::function<void()>& work) {
    try {
        work();
    } catch (const Cancelled&) {
        throw;
    } catch (const Unrepeatable&) {
        solver_.reset();
        throw;
    } catch (const std::exception& fault) {
        solver_.reset();
        throw Unrepeatable(fmt::format("The run could not be made again: {}", fault.what()));
    }
}

void Rerun::begin(const Run& run, TaskControl& control) {
    solver_.reset();
    requireRepeatable(run);
    if (problem_.lacksMatrix)
        throw Unrepeatable("The study's matrix could not be made again.");
    Attempt attempt{run.solver, run.request.settings};
    if (run.streaming && run.streaming->budget > 0) {
        const std::size_t budget = run.streaming->budget;
        if (streaming::budgetOn(run.device, budget) < budget)
            throw Unrepeatable(fmt::format("The run was streamed through {} of GPU memory, and less is free now.",
                                           formatBytes(budget)));
        attempt.settings.gpuMemory = budget;
    }
    attempt.settings.treatments.scale |= run.scaledUnasked;
    solver_ = makeSolver(problem_, attempt, run.device, control);
    batches_ = {};
    compare(run, 0);
}

void Rerun::compare(const Run& run, std::int64_t from) {
    const std::vector<double>& again = record().history;
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    if (again.size() > run.history.size() ||
        !std::equal(again.begin() + from, again.end(), run.history.begin() + from, same))
        throw Unrepeatable(run.madeOn ? "The run was saved by a release or a machine that rounds otherwise."
                                      : "This machine does not repeat the run bit for bit.");
}

void Rerun::advanceTo(const Run& run, std::int64_t iteration, TaskControl& control) {
    guarded([&] {
        if (!solver_ || isPast(iteration))
            begin(run, control);
        for (std::int64_t done = record().iterations; done < iteration; done = record().iterations) {
            if (solver_->ended())
                throw Unrepeatable("On this machine the run ends earlier.");
            report(run, done, control);
            batches_.advance(*solver_, std::min(batches_.size(), iteration - done));
            compare(run, done);
        }
    });
}

Frame Rerun::frameAt(const Run& run, std::int64_t iteration, TaskControl& control) {
    advanceTo(run, iteration, control);
    Iterate iterate;
    guarded([&] { iterate = solver_->iterate(); });
    return {iteration, std::move(iterate.solution), std::move(iterate.residual)};
}

void visitFrames(const Problem& problem, const Run& run, const std::function<void(const Frame&)>& visit,
                 TaskControl& control) {
    Rerun rerun(problem);
    std::int64_t due = 0;
    for (const auto& stored : run.frames) {
        for (; due < stored->iteration; due += strideAt(due))
            visit(rerun.frameAt(run, due, control));
        report(run, stored->iteration, control);
        visit(*stored);
        due = stored->iteration + strideAt(stored->iteration);
    }
}

} // namespace residua
