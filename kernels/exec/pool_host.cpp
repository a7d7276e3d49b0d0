#include "kernels/exec/pool_host.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/first_failure.hpp"
#include "kernels/exec/giving_way.hpp"
#include "kernels/exec/host_cores.hpp"

#include <immintrin.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <limits>
#include <memory>
#include <system_error>
#include <utility>

namespace residua::host {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Body = std::function<void(std::int64_t)>;

/// Keeps what one thread writes off the cache lines that others read; lines are fetched in pairs.
constexpr std::size_t apart = 128;

/// Where threads sleep. A condition variable would not do: its lock may be held by a thread that has no core.
class alignas(apart) Bell {
public:
    /// Returns at once if `ready`, which must hold before the bell is rung. It may also return for no reason.
    template <class Ready>
    void sleepUnless(const Ready& ready, const timespec* longest = nullptr) {
        awaited_ = 1;
        if (!ready())
            syscall(SYS_futex, &awaited_, FUTEX_WAIT_PRIVATE, 1, longest);
    }
    bool awaited() const { return awaited_ != 0; }
    void ring() {
        if (awaited() && awaited_.exchange(0) != 0)
            syscall(SYS_futex, &awaited_, FUTEX_WAKE_PRIVATE, std::numeric_limits<int>::max());
    }

private:
    std::atomic<int> awaited_ = 0;
};

template <class Ready>
bool spinUntil(const Ready& ready, Clock::duration longest) {
    for (const auto end = Clock::now() + longest; Clock::now() < end;)
        for (int look = 0; look < 8; ++look) {
            if (ready())
                return true;
            _mm_pause();
        }
    return false;
}

void runChunks(std::int64_t first, std::int64_t end, const Body& body, CancelScope* scope) {
    for (std::int64_t chunk = first; chunk < end; ++chunk) {
        checkCancel(scope);
        body(chunk);
    }
}

thread_local bool withinLoop = false;

/// A loop is cut into a share for each thread, and each share into as many pieces, which go to whoever draws their
/// tickets. A thread starts on the same share every time, which its cache may still hold. Tickets count on from loop
/// to loop, so a helper that comes late draws none, and never looks at a loop that has ended.
class Pool {
public:
    explicit Pool(int threads) : shares_(threads) {}

    int threads() const { return static_cast<int>(shares_.size()); }
    bool anyIsAway() const { return resting_ > 0 || begun_.awaited(); }
    bool allRest() const { return resting_.load(std::memory_order_relaxed) == threads() - 1; }

    bool isAtWork(int helper) const { return shares_[helper].helperIsAtWork.load(std::memory_order_relaxed); }
    bool ended() const { return endedAt_ == endTicket_; }

    /// Returns when no piece is left to take. Helpers may still be at theirs.
    void begin(std::int64_t chunks, Sharing sharing, const Body& body) {
        constexpr std::int64_t mostPieces = 32;
        const bool helping = sharing == Sharing::helping || anyIsAway();
        const std::int64_t first = endTicket_.load(std::memory_order_relaxed);
        const std::int64_t pieces = helping ? std::min(mostPieces, divideUp(chunks, threads())) : 1;
        const std::int64_t end = first + pieces;
        loop_ = {&body, CancelScope::current(), chunks, first, pieces, helping};
        endTicket_ = end;
        begun_.ring();

        takeShare(0, end);
        // A share that moves to another cache costs more than a moment's wait for its own thread.
        if (helping || !endsWithin(2us))
            takeOtherShares(0, end);
    }

    bool endsWithin(Clock::duration spin) const {
        return ended() || spinUntil([this] { return ended(); }, spin);
    }
    void doze() {
        constexpr timespec longest{0, 500'000};
        ended_.sleepUnless([this] { return ended(); }, &longest);
        failure_.guard(-1, [&] { checkCancel(loop_.scope); });
    }
    void rethrow() { failure_.rethrow(); }

    /// A helper's life.
    void help(int own) {
        withinLoop = true;
        GivingWay manners;
        for (std::int64_t seen = 0; (seen = awaitLoop(seen, manners)) != closed;) {
            shares_[own].helperIsAtWork.store(true, std::memory_order_relaxed);
            if (takeShare(own, seen))
                takeOtherShares(own, seen);
            shares_[own].helperIsAtWork.store(false, std::memory_order_relaxed);
        }
        begun_.ring();
    }

    void close() {
        endTicket_ = closed;
        begun_.ring();
    }

private:
    static constexpr std::int64_t closed = -1;

    struct Loop {
        const Body* body;
        CancelScope* scope;
        std::int64_t chunks, firstTicket, pieces;
        bool helping;
    };
    struct alignas(apart) Share {
        std::atomic<std::int64_t> nextTicket = 0;
        std::atomic<bool> helperIsAtWork = false;
    };

    /// Runs what is left of a share. Returns whether the other shares are worth a look.
    bool takeShare(int share, std::int64_t end) {
        std::atomic<std::int64_t>& next = shares_[share].nextTicket;
        std::int64_t taken = 0;
        for (std::int64_t ticket = next.load(std::memory_order_relaxed); ticket < end;)
            if (next.compare_exchange_weak(ticket, ticket + 1, std::memory_order_relaxed)) {
                runPiece(share, ticket++ - loop_.firstTicket);
                ++taken;
            }
        if (taken == 0)
            return true;
        const bool helping = loop_.helping;
        if (piecesDone_.fetch_add(taken, std::memory_order_acq_rel) + taken == end * threads()) {
            endedAt_ = end;
            ended_.ring();
        }
        return helping;
    }

    void takeOtherShares(int own, std::int64_t end) {
        for (int turn = 1; turn < threads(); ++turn)
            takeShare((own + turn) % threads(), end);
    }

    void runPiece(int share, std::int64_t piece) {
        const std::int64_t place = share * loop_.pieces + piece, places = threads() * loop_.pieces;
        failure_.guard(place, [&] {
            runChunks(loop_.chunks * place / places, loop_.chunks * (place + 1) / places, *loop_.body, loop_.scope);
        });
    }

    /// Returns the end of the next loop's tickets. Waking a thread takes longer than a small loop, so it spins first.
    std::int64_t awaitLoop(std::int64_t seen, GivingWay& manners) {
        const auto begun = [&] { return endTicket_ != seen; };
        for (int spins = 1;; ++spins) {
            if (const auto rest = manners.restDue(); rest > 0s) {
                ++resting_;
                std::this_thread::sleep_for(rest);
                --resting_;
                manners.wake();
            }
            if (spinUntil(begun, 20us))
                return endTicket_;
            if (spins % 50 != 0) {
                std::this_thread::yield();
                continue;
            }
            begun_.sleepUnless(begun);
            manners.wake();
        }
    }

    alignas(apart) std::atomic<std::int64_t> endTicket_ = 0;
    Loop loop_{}; ///< for those who hold one of its tickets
    alignas(apart) std::atomic<std::int64_t> piecesDone_ = 0;
    alignas(apart) std::atomic<std::int64_t> endedAt_ = 0;
    alignas(apart) std::atomic<int> resting_ = 0;
    std::vector<Share> shares_;
    FirstFailure failure_;
    Bell begun_, ended_;
};

/// The helpers share the pool, so that nobody has to wait for them to end.
class Helpers {
public:
    explicit Helpers(int threads) : pool_(std::make_shared<Pool>(threads)) {
        for (int own = 1; own < threads && start(own); ++own) {
        }
        keepApart();
    }
    ~Helpers() { pool_->close(); }
    Helpers(const Helpers&) = delete;
    Helpers& operator=(const Helpers&) = delete;

    const Pool& pool() const { return *pool_; }

    void run(std::int64_t chunks, Sharing sharing, const Body& body) {
        if (pool_->anyIsAway())
            keepApart();
        if (pool_->allRest())
            return runChunks(0, chunks, body, CancelScope::current());
        pool_->begin(chunks, sharing, body);
        if (!pool_->endsWithin(50us))
            awaitStragglers();
        pool_->rethrow();
    }

private:
    static constexpr int unknown = -1;

    /// Linux often wakes a thread on its waker's core, and leaves the two there for many loops while others are idle.
    void keepApart() {
        if (const int core = sched_getcpu(); std::exchange(ownersCore_, core) != core)
            keepOffCore(threads_, core);
    }

    /// A helper that has lost its core in the middle of a chunk gets this thread's, to finish the chunk on.
    void awaitStragglers() {
        std::vector<std::chrono::nanoseconds> times(threads_.size());
        const auto timeOf = [&](std::size_t k) {
            return pool_->isAtWork(static_cast<int>(k) + 1) ? timeOnCore(threads_[k]) : 0ns;
        };
        while (!pool_->ended()) {
            for (std::size_t k = 0; k < times.size(); ++k)
                times[k] = timeOf(k);
            if (pool_->endsWithin(100us))
                break;
            for (std::size_t k = 0; k < times.size(); ++k)
                if (times[k] > 0ns && timeOf(k) == times[k]) {
                    moveToCore(threads_[k], sched_getcpu());
                    ownersCore_ = unknown;
                    break;
                }
            pool_->doze();
        }
        keepApart();
    }

    /// False if the system allows no more threads. The others then take their shares.
    bool start(int own) {
        try {
            std::thread thread([pool = pool_, own] { pool->help(own); });
            threads_.push_back(thread.native_handle());
            thread.detach();
            return true;
        } catch (const std::system_error&) {
            return false;
        }
    }

    std::shared_ptr<Pool> pool_;
    std::vector<pthread_t> threads_; ///< they live until the pool is closed
    int ownersCore_ = unknown;
};

Helpers& ownHelpers() {
    thread_local std::unique_ptr<Helpers> helpers;
    if (const int threads = hostThreads(); !helpers || helpers->pool().threads() != threads)
        helpers = std::make_unique<Helpers>(threads);
    return *helpers;
}

struct WithinLoop {
    WithinLoop() { withinLoop = true; }
    ~WithinLoop() { withinLoop = false; }
};

} // namespace

void shareOut(std::int64_t chunks, Sharing sharing, const Body& body) {
    if (sharing == Sharing::none || chunks <= 1 || withinLoop)
        return runChunks(0, chunks, body, CancelScope::current());
    const WithinLoop within;
    ownHelpers().run(chunks, sharing, body);
}

} // namespace residua::host
