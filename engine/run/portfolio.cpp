#include "engine/run/portfolio.hpp"

#include "kernels/solvers/direct/factors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace residua {
namespace {

/// The iterations that a run has yet to take, by the fall of its least residual over its second half. One whose
/// residual says that it is nearly done, again and again, is not believed.
double iterationsLeft(const SolveFigures& run, double tolerance) {
    const std::span history(run.history.begin() + 1, run.history.end());
    const std::size_t half = history.size() / 2;
    // CG's residual may rise at first while its error falls, so what came before the peak does not count.
    const auto middle = history.begin() + static_cast<std::ptrdiff_t>(half);
    const auto peak = std::max_element(history.begin(), middle);
    const double now = *std::min_element(peak, history.end()), fall = std::log(*std::min_element(peak, middle) / now);
    const double left = now <= tolerance ? 0
                        : fall > 0       ? static_cast<double>(history.size() - half) * std::log(now / tolerance) / fall
                                         : HUGE_VAL;
    return std::max(left, static_cast<double>(run.iterations) / 4);
}

} // namespace

Portfolio::Portfolio(const Problem& problem, Plan plan, bool isAutomatic) : problem_(problem), plan_(std::move(plan)) {
    if (isAutomatic)
        forecast_.emplace(problem, plan_.device);
    for (const Attempt& attempt : plan_.attempts)
        outlooks_.push_back({attempt.seconds});
    begin(0);
}

void Portfolio::begin(std::size_t attempt) {
    current_ = attempt;
    ++outlooks_[attempt].starts;
    const bool isReviewed =
        forecast_ && current().kind != Attempt::Kind::direct && earlierIterations_ < current().settings.maxIterations;
    nextReview_ = isReviewed ? current().probe : std::numeric_limits<std::int64_t>::max();
}

std::optional<std::size_t> Portfolio::best(bool onlyDirect) const {
    std::optional<std::size_t> found;
    for (std::size_t k = 0; k < outlooks_.size(); ++k)
        if (k != current_ && !outlooks_[k].hasFailed &&
            (!onlyDirect || plan_.attempts[k].kind == Attempt::Kind::direct) &&
            (!found || outlooks_[k].seconds < outlooks_[*found].seconds))
            found = k;
    return found;
}

bool Portfolio::review(const SolveFigures& run, TaskControl& control) {
    nextReview_ = run.iterations + std::max<std::int64_t>(2, run.iterations / 8 * 2);
    const double spent = secondsSpent(run), left = secondsEach(run) * iterationsLeft(run, current().settings.tolerance);
    const double needed = std::max(current().seconds, std::clamp(spent + left, 2 * spent, 12 * spent));
    // The width of a graph with hubs says little, so a long wait is worth an ordering.
    if (const auto direct = best(true);
        direct && spent > 12 * forecast_->orderingSeconds() && left > spent / 2 && !std::exchange(hasOrdered_, true))
        outlooks_[*direct].seconds =
            std::min(outlooks_[*direct].seconds,
                     forecast_->directSeconds(countFactorOperations(*problem_.system->matrix, control)));

    const std::vector<Outlook> before = outlooks_;
    learn(needed);
    const auto other = best(false);
    // Patience grows with each start, so that changing to and fro costs no more than the last run does.
    const double patience = outlooks_[current_].starts > 1 ? 1 : current().isTrial ? 0 : 0.25;
    givesWay_ = other && left > 1.5 * outlooks_[*other].seconds && spent > patience * outlooks_[*other].seconds;
    if (!givesWay_)
        outlooks_ = before;
    return givesWay_;
}

void Portfolio::learn(double seconds) {
    // What slows multigrid where it fits, as a solid that hardly compresses does, slows the simpler methods too.
    const bool tellsOfAll = current().kind == Attempt::Kind::multilevel && forecast_->suitsMultigrid();
    for (std::size_t k = 0; k < outlooks_.size(); ++k)
        if (const Attempt::Kind kind = plan_.attempts[k].kind;
            outlooks_[k].starts == 0 && (kind == current().kind || (tellsOfAll && kind == Attempt::Kind::oneLevel)))
            outlooks_[k].seconds =
                std::max(outlooks_[k].seconds, plan_.attempts[k].seconds * std::pow(seconds / current().seconds, 0.8));
    outlooks_[current_].seconds = seconds;
}

void Portfolio::moveOn(const SolveFigures& run, bool onlyDirect) {
    if (!std::exchange(givesWay_, false)) {
        outlooks_[current_].hasFailed = true;
        if (forecast_ && run.iterations > current().probe)
            learn(4 * secondsSpent(run));
    }
    earlierIterations_ += run.iterations;
    begin(*best(onlyDirect));
}

} // namespace residua
