#pragma once

#include "kernels/base/stopwatch.hpp"
#include "kernels/base/task_control.hpp"
#include "kernels/exec/executor.hpp"

#include <vector>

namespace residua::streaming {

enum class Activity { upload, compute, download };

/// Where work is queued: on one of the two lanes, on the device's main queue, or on the CPU beside the device.
enum class Track { firstLane, secondLane, main, host };

/// A stretch of work on one queue. On a GPU it includes any wait for the bus or for the cores.
struct Span {
    Activity activity = Activity::compute;
    Track track = Track::main;
    Index block = -1;          ///< its place in the pass; negative if it concerns no one block
    std::size_t bytes = 0;     ///< that it copied
    double begin = 0, end = 0; ///< in seconds
};

/// A profiler for a streamed sparse matrix: a TaskControl that also records each copy and product. Give it to the
/// Solver, which it must outlive.
class Timeline final : public TaskControl {
public:
    /// `hostShare` takes the place of the share that suits the machine.
    Timeline(TaskControl& outer, double hostShare) : outer_(outer), hostShare_(hostShare) {}

    void report(std::string_view stage, double fraction) override { outer_.report(stage, fraction); }
    std::int64_t awaitTurn(std::int64_t wanted) override { return outer_.awaitTurn(wanted); }
    double hostShare() const { return hostShare_; }

    /// Before and after the work of a span is queued.
    void open(Executor& queue, const Span& span);
    void close(Executor& queue, std::size_t bytes);
    /// The spans since the last call, timed from the first, which must be on the device. All must have ended.
    std::vector<Span> take();

private:
    /// The host's clock now, or a mark in the GPU's queue that take() turns into a time.
    double stamp(Executor& queue);

    TaskControl& outer_;
    double hostShare_;
    std::vector<Span> spans_;
    Stopwatch clock_;
    std::vector<std::shared_ptr<void>> events_; ///< two for each span on a GPU; kept, since making one takes time
    std::size_t eventsUsed_ = 0;
};

} // namespace residua::streaming
