#pragma once

#include <memory>
#include <mutex>
#include <utility>

namespace residua {

/// Hands immutable snapshots from one thread to another. A newer one replaces one that was not taken.
template <class Snapshot>
class Latest {
public:
    void publish(Snapshot snapshot) {
        auto fresh = std::make_shared<const Snapshot>(std::move(snapshot));
        const std::lock_guard lock(mutex_);
        waiting_.swap(fresh);
    }

    /// Null if nothing was published since the last call.
    std::shared_ptr<const Snapshot> take() {
        const std::lock_guard lock(mutex_);
        return std::exchange(waiting_, nullptr);
    }

private:
    std::mutex mutex_;
    std::shared_ptr<const Snapshot> waiting_;
};

} // namespace residua
