#include "kernels/solvers/stopping_criterion.hpp"

#include "kernels/sparse/structure.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

constexpr std::int64_t shortestCheckInterval = 128;
/// Over a stretch of `patience` iterations, a change smaller than this is no change.
constexpr double noChange = 1e-3;

std::int64_t patienceFor(const SolverSpec& spec, Index unknowns) {
    if (spec.traits().cycles)
        return std::max(300, 10 * static_cast<int>(*spec.number("restart")));
    // CG lowers the error all along, while its residual may stay level for many times more steps than unknowns.
    const double plateau = spec.traits().needsSymmetry ? 20.0 * unknowns : 20 * std::sqrt(unknowns);
    return static_cast<std::int64_t>(std::max(1000.0, plateau));
}

} // namespace

StoppingCriterion::StoppingCriterion(const SolverSpec& spec, const SolveSettings& settings, Index unknowns,
                                     double spread)
    : traits_(spec.traits()), settings_(settings), patience_(patienceFor(spec, unknowns)), spread_(spread) {}

Decision StoppingCriterion::begin(const Accuracy& accuracy) {
    firstResidual_ = atLastCheck_ = bestAtRestart_ = accuracy.residual;
    nextCheck_ = std::min(shortestCheckInterval, settings_.maxIterations);
    // Healthy runs rise too: SOR by tens, BiCGSTAB by many powers of ten.
    ceiling_ = std::max(1.0, accuracy.residual) * (traits_.krylov ? 1e24 : 1e12);
    // Heavy rows with no load of their own rise by as much again as they outweigh the others.
    if (spread_ > evenSpread && std::isfinite(spread_))
        ceiling_ *= std::min(spread_, 1e60);
    if (accuracy.meets(settings_.tolerance) || accuracy.residual == 0) {
        Decision decision = heedError(0, notHalted, accuracy);
        decision.restart = true;
        return decision;
    }
    if (!std::isfinite(accuracy.residual))
        return {{Verdict::diverged, Reason::startOverflows}};
    if (settings_.maxIterations == 0)
        return {limit({}, accuracy)};
    return restart(accuracy);
}

Decision StoppingCriterion::review(std::span<const double> history, Halt halt, double expected,
                                   const Accuracy& accuracy) {
    if (!accuracy.meets(settings_.tolerance) && (halt == blewUp || !std::isfinite(accuracy.residual)))
        return {divergence(history.back())};
    if (!byError_)
        if (auto decision = heedResidual(history, halt, expected, accuracy))
            return *std::move(decision);
    return heedError(std::ssize(history) - 1, halt, accuracy);
}

Decision StoppingCriterion::heedError(std::int64_t iteration, Halt halt, const Accuracy& accuracy) {
    if (!byError_) {
        byError_.emplace(settings_, patience_);
        halt = halt == reachedTarget && accuracy.residual > 0 ? notHalted : halt;
        target_ = 0;
    }
    Decision decision = byError_->review(iteration, halt, accuracy);
    nextCheck_ = std::min(byError_->nextCheck(), settings_.maxIterations);
    if (decision.outcome.verdict == Verdict::running && iteration >= settings_.maxIterations)
        return {{Verdict::limit, {Reason::limitWithError, iteration, accuracy.residual, byError_->error()}}};
    return decision;
}

std::optional<Decision> StoppingCriterion::heedResidual(std::span<const double> history, Halt halt, double expected,
                                                        const Accuracy& accuracy) {
    const auto iteration = static_cast<std::int64_t>(history.size()) - 1;
    if (accuracy.meets(settings_.tolerance) ||
        (accuracy.residual <= settings_.tolerance && accuracy.noise() >= settings_.tolerance))
        return std::nullopt;

    Decision decision = decide(history, halt, expected, accuracy);
    if (iteration == nextCheck_) {
        nextCheck_ =
            std::min(iteration + std::max(shortestCheckInterval, iteration / 8 / 2 * 2), settings_.maxIterations);
        atLastCheck_ = accuracy.residual;
        if (decision.outcome.verdict == Verdict::running && iteration >= 2 * secondChanceAt_)
            decision = heedTrend(history, accuracy, decision.restart);
    }
    if (decision.outcome.verdict == Verdict::stagnated &&
        (accuracy.atPrecision() || isRightEnough(accuracy, settings_.tolerance)))
        return std::nullopt;
    if (decision.outcome.verdict == Verdict::running && iteration >= settings_.maxIterations)
        return Decision{limit(history, accuracy)};
    return decision;
}

Decision StoppingCriterion::decide(std::span<const double> history, Halt halt, double expected,
                                   const Accuracy& accuracy) {
    const bool single = settings_.precision == Precision::float32;
    // A stationary method's own rounding adds up over its sweeps, and a restart costs it little.
    const double floor = single ? 1e-6 : traits_.krylov ? 1e-14 : 1e-12, tolerance = settings_.tolerance;
    const bool nearFloor = accuracy.backwardError() < floor;
    const Ending atFloor = floorEnding(accuracy);

    if (halt == indefiniteMatrix || halt == indefinitePreconditioner)
        return nearFloor ? restartOr(accuracy, atFloor) : Decision{breakdown(halt)};
    if (halt == brokeDown)
        return restartOr(accuracy, nearFloor ? atFloor : breakdown(halt));
    if (accuracy.residual == 0)
        return {atFloor};

    const bool drifted = accuracy.residual > 2 * history.back();
    if (halt == reachedTarget) {
        const double aim = tolerance - accuracy.noise();
        if (drifted || target_ > tolerance || aim < tolerance / 2)
            return restartOr(accuracy, atFloor);
        target_ = expected * aim / accuracy.residual;
        return traits_.cycles ? restartOr(accuracy, atFloor) : Decision{};
    }
    if (drifted || (nearFloor && accuracy.residual > atLastCheck_ / 2 && halt == notHalted))
        return restartOr(accuracy, atFloor);
    // A stationary method loses nothing by a restart, which keeps its single-precision part small.
    if (halt == cycleEnded ||
        (settings_.precision == Precision::mixed && !traits_.krylov && accuracy.residual < atRestart_))
        return restart(accuracy);
    return {};
}

Decision StoppingCriterion::restart(const Accuracy& accuracy) {
    constexpr double reachInSingle = 1e-4;
    const double tolerance = settings_.tolerance, noise = accuracy.noise();
    atRestart_ = accuracy.residual;
    target_ = std::min(0.9 * accuracy.residual, noise < tolerance / 2 ? tolerance - noise : noise / 4);
    if (noise >= tolerance / 2)
        target_ = std::min(target_, accuracy.residual / 4);
    if (settings_.precision == Precision::mixed)
        target_ = std::max(target_, reachInSingle * accuracy.residual);
    return {{}, true};
}

Decision StoppingCriterion::restartOr(const Accuracy& accuracy, Ending otherwise) {
    constexpr int mostFruitless = 3;
    fruitlessRestarts_ = accuracy.residual < bestAtRestart_ / 2 ? 0 : fruitlessRestarts_ + 1;
    if (fruitlessRestarts_ == 0)
        bestAtRestart_ = accuracy.residual;
    if (fruitlessRestarts_ > mostFruitless || accuracy.residual == 0)
        return {std::move(otherwise)};
    const Decision decision = restart(accuracy);
    // Aim past the mark, since the method's own measure has just proved too hopeful.
    target_ = std::min(target_, accuracy.residual / 4);
    return decision;
}

Decision StoppingCriterion::heedTrend(std::span<const double> history, const Accuracy& accuracy, bool restarting) {
    Ending outcome = judgeTrend(history);
    // BiCGSTAB's recurrence can stall on a poor shadow vector, and a restart brings another.
    const bool hasShadow = traits_.krylov && !traits_.needsSymmetry && !traits_.cycles;
    if (outcome.verdict == Verdict::stagnated && hasShadow && secondChanceAt_ == 0) {
        secondChanceAt_ = static_cast<std::int64_t>(history.size());
        return restart(accuracy);
    }
    return {std::move(outcome), restarting};
}

Ending StoppingCriterion::judgeTrend(std::span<const double> history) const {
    const auto stretch = static_cast<std::size_t>(patience_);
    if (history.size() <= stretch)
        return {};
    const auto recent = history.last(stretch), earlier = history.first(history.size() - stretch);
    if (traits_.krylov) {
        // Jagged curves need the whole second half of a long run to show that they have stalled.
        const auto late = history.last(traits_.cycles ? stretch : std::max(stretch, history.size() / 2));
        const double best = std::ranges::min(history.first(history.size() - late.size()));
        if (std::ranges::min(late) < (1 - noChange) * best)
            return {};
        return {Verdict::stagnated, {Reason::noNewLow, best, late.size()}};
    }
    if (earlier.size() < stretch)
        return {};
    const double now = std::ranges::max(recent), before = std::ranges::max(earlier.last(stretch));
    const double fall = std::log(before / now);
    if (fall > 1e-9 && fall < noChange)
        return {Verdict::stagnated,
                {Reason::tooSlow, now, static_cast<double>(stretch) * std::log(now / settings_.tolerance) / fall}};
    if (std::abs(fall) < noChange)
        return {Verdict::stagnated, {Reason::level, now, 2 * stretch}};
    return now > before && history.back() > 1e4 * std::max(1.0, firstResidual_) && now == history.back()
               ? divergence(now)
               : Ending{};
}

Ending StoppingCriterion::floorEnding(const Accuracy& accuracy) const {
    const bool single = settings_.precision == Precision::float32;
    return {Verdict::stagnated, {single ? Reason::singlePrecisionFloor : Reason::restartsInVain, accuracy.residual}};
}

Ending StoppingCriterion::divergence(double residual) const {
    return {Verdict::diverged, {std::isfinite(residual) ? Reason::grew : Reason::overflowed, firstResidual_, residual}};
}

Ending StoppingCriterion::breakdown(Halt halt) const {
    return {Verdict::breakdown, halt == brokeDown                           ? Reason::divisionByZero
                                : settings_.precision != Precision::float64 ? Reason::indefiniteInSingle
                                : halt == indefiniteMatrix                  ? Reason::indefiniteMatrix
                                                                            : Reason::indefinitePreconditioner};
}

Ending StoppingCriterion::limit(std::span<const double> history, const Accuracy& accuracy) const {
    const std::size_t stretch = history.size() / 4;
    const double fall = stretch > 0 ? std::log(history[history.size() - 1 - stretch] / history.back()) : 0;
    const double more = static_cast<double>(stretch) * std::log(accuracy.residual / settings_.tolerance) / fall;
    const bool isFalling = fall > noChange && accuracy.residual > settings_.tolerance;
    return {Verdict::limit,
            {isFalling ? Reason::limitWhileFalling : Reason::limit, settings_.maxIterations, accuracy.residual,
             std::ceil(more)}};
}

} // namespace residua
