#pragma once

#include "engine/diagnose/forecast.hpp"
#include "engine/run/plan.hpp"

#include <optional>

namespace residua {

/// Decides which of a plan's attempts runs. `auto` keeps to the one that is expected to finish first: by its forecast
/// until it has begun, and then by the rate of its iterations. One that gave way may come back if the others do worse.
/// Any other request takes its attempts in turn.
class Portfolio {
public:
    Portfolio(const Problem& problem, Plan plan, bool isAutomatic);

    const Plan& plan() const { return plan_; }
    const Attempt& current() const { return plan_.attempts[current_]; }

    /// The next iteration at which to call review().
    std::int64_t nextReview() const { return nextReview_; }
    /// Whether the run, which has come so far, should give way to another attempt. Throws Cancelled.
    bool review(const SolveFigures& run, TaskControl& control);

    /// Whether moveOn() would find an attempt. With `onlyDirect`, rounding has stopped the run, as it would any other
    /// iteration.
    bool hasNext(bool onlyDirect) const { return best(onlyDirect).has_value(); }
    /// Leaves the current attempt, for good unless it gave way.
    void moveOn(const SolveFigures& run, bool onlyDirect);

    /// The current attempt begins again, on another device.
    void restart() { begin(current_); }

private:
    std::optional<std::size_t> best(bool onlyDirect) const;
    double secondsEach(const SolveFigures& run) const {
        return forecast_->secondsFor(run.cost.bytes, current().kernels);
    }
    double secondsSpent(const SolveFigures& run) const {
        return current().setupSeconds + static_cast<double>(run.iterations) * secondsEach(run);
    }
    /// The current attempt has proved to need so long, and those of its kind will need longer too.
    void learn(double seconds);
    void begin(std::size_t attempt);

    struct Outlook {
        double seconds;
        int starts = 0;
        bool hasFailed = false;
    };

    const Problem& problem_;
    Plan plan_;
    std::optional<Forecast> forecast_; ///< only for `auto`
    std::vector<Outlook> outlooks_;
    std::size_t current_ = 0;
    std::int64_t nextReview_ = 0, earlierIterations_ = 0;
    bool givesWay_ = false, hasOrdered_ = false;
};

} // namespace residua
