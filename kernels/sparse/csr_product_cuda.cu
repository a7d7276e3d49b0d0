// The product of two sparse matrices on a GPU. A team of lanes takes a row of the left one, an entry at a time, and
// shares out the row of the right one that it meets. Columns and sums come out in the order of csr_product.cpp.

#include "kernels/sparse/csr_product_cuda.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/launch.cuh"
#include "kernels/exec/loops.cuh"

#include <bit>

namespace residua::cuda {
namespace {

constexpr Index noColumn = -1, unknown = -1;
/// A sum and a column for each slot, and for every second one a place in the list of those in use.
constexpr std::size_t slotBytes = sizeof(double) + sizeof(Index) + sizeof(Index) / 2;

struct Job {
    CsrView left, right, result;
    Index* lengths; ///< `unknown` until a pass that counts has had room for the row; null in the passes that fill
    Index* misfits; ///< the rows that this pass had no room for; past `mostMisfits` it is given up
    Index mostMisfits;
    Index shortest; ///< of the rows to fill; the longest take half the slots
    char* tables;   ///< null if they are in shared memory
    Index slots;    ///< a power of two
    int lanes;

    __device__ bool takes(Index row) const {
        return lengths != nullptr ? lengths[row] == unknown
                                  : result.length(row) >= shortest && result.length(row) <= slots / 2;
    }
};

class Team {
public:
    __device__ Team(const Job& job, char* table)
        : job_(job), lane_(static_cast<int>(threadIdx.x) % job.lanes),
          members_(wholeWarp >> (warpLanes - job.lanes) << (threadIdx.x % warpLanes - lane_)),
          sums_(reinterpret_cast<double*>(table)), columns_(reinterpret_cast<Index*>(sums_ + job.slots)),
          used_(columns_ + job.slots) {
        clear();
    }

    __device__ void clear() {
        __syncwarp(members_);
        for (Index slot = lane_; slot < job_.slots; slot += job_.lanes)
            columns_[slot] = noColumn;
    }

    __device__ bool isGivenUp() const {
        return __any_sync(members_, *static_cast<volatile Index*>(job_.misfits) > job_.mostMisfits) != 0;
    }

    /// False if the table is too small, or the pass is given up.
    __device__ bool multiplyRow(Index row) {
        __syncwarp(members_);
        length_ = 0;
        const Index end = job_.left.start[row + 1];
        for (Index first = job_.left.start[row]; first < end; first += job_.lanes)
            if ((++turns_ % 16 == 0 && isGivenUp()) ||
                !addEntries(first, end - first < job_.lanes ? end - first : job_.lanes))
                return false;
        for (Index k = lane_; k < length_; k += job_.lanes) {
            if (job_.lengths == nullptr) {
                job_.result.columns[job_.result.start[row] + k] = columnIn(used_[k]);
                job_.result.values[job_.result.start[row] + k] = sums_[used_[k]];
            }
            columns_[used_[k]] = noColumn;
        }
        if (job_.lengths != nullptr && lane_ == 0)
            job_.lengths[row] = length_;
        return true;
    }

private:
    /// Each lane looks up one entry, so that those loads overlap.
    __device__ bool addEntries(Index first, int count) {
        const Index mine = first + (lane_ < count ? lane_ : 0), middle = job_.left.columns[mine];
        const Index myBegin = job_.right.start[middle], myEnd = job_.right.start[middle + 1];
        const double myFactor = job_.left.values[mine];
        for (int k = 0; k < count; ++k) {
            const Index end = __shfl_sync(members_, myEnd, k, job_.lanes);
            const double factor = __shfl_sync(members_, myFactor, k, job_.lanes);
            for (Index m = __shfl_sync(members_, myBegin, k, job_.lanes); m < end; m += job_.lanes)
                if (!addTerm(lane_ < end - m, m + lane_, factor))
                    return false;
        }
        return true;
    }

    /// The lanes' columns all differ.
    __device__ bool addTerm(bool active, Index m, double factor) {
        const double value = active && job_.lengths == nullptr ? job_.right.values[m] : 0;
        bool isNew = false;
        const Index slot = active ? find(job_.right.columns[m], isNew) : 0;
        const unsigned fresh = __ballot_sync(members_, isNew) & members_;
        const Index place = length_ + __popc(fresh & ((1U << threadIdx.x % warpLanes) - 1));
        length_ += __popc(fresh);
        if (length_ > job_.slots / 2)
            return false;
        if (isNew)
            used_[place] = slot;
        if (active && job_.lengths == nullptr)
            sums_[slot] = (isNew ? 0 : sums_[slot]) + factor * value;
        __syncwarp(members_);
        return true;
    }

    __device__ Index find(Index column, bool& isNew) const {
        for (auto slot = static_cast<Index>(column * 0x9e3779b1U >> __clz(job_.slots - 1));;
             slot = (slot + 1) & (job_.slots - 1)) {
            const Index found = atomicCAS(columns_ + slot, noColumn, column);
            isNew = found == noColumn;
            if (isNew || found == column)
                return slot;
        }
    }

    __device__ Index columnIn(Index slot) const { return *static_cast<volatile Index*>(columns_ + slot); }

    const Job& job_;
    int lane_;
    unsigned members_;
    double* sums_;
    Index *columns_, *used_;
    Index length_ = 0;
    unsigned turns_ = 0;
};

template <bool Shared>
__global__ void multiplyRows(Job job) {
    extern __shared__ double shared[];
    const unsigned teams = threadCount() / job.lanes, own = threadIndex() / job.lanes;
    const std::size_t bytes = job.slots * slotBytes;
    Team team(job,
              Shared ? reinterpret_cast<char*>(shared) + threadIdx.x / job.lanes * bytes : job.tables + own * bytes);
    for (unsigned row = own; row < static_cast<unsigned>(job.left.rows); row += teams)
        if (job.takes(static_cast<Index>(row)) && !team.multiplyRow(static_cast<Index>(row))) {
            if (threadIdx.x % job.lanes == 0)
                atomicAdd(job.misfits, 1);
            team.clear();
            if (team.isGivenUp())
                return;
        }
}

/// Long rows can make a pass last many seconds. To cancel it, a copy beside its queue gives it up.
void awaitPass(Executor& exec, const Job& job) {
    try {
        while (cudaStreamQuery(streamOf(exec)) == cudaErrorNotReady) {
            cudaGetLastError();
            checkCancel();
        }
    } catch (const Cancelled&) {
        const Executor beside(exec.device(), 0);
        const Index tooMany = job.mostMisfits + 1;
        beside.backend().copy(job.misfits, &tooMany, sizeof tooMany);
        beside.synchronise();
        throw;
    }
}

void runPass(Executor& exec, Job job) {
    constexpr std::size_t sharedBytes = 32 << 10, scratchBytes = std::size_t{256} << 20;
    const std::size_t bytes = job.slots * slotBytes, teamsInWarp = warpLanes / job.lanes;
    const bool shared = teamsInWarp * bytes <= sharedBytes;
    const std::size_t warps = shared ? std::min<std::size_t>(4, sharedBytes / (teamsInWarp * bytes)) : 1;
    const std::size_t teams = warps * teamsInWarp;
    const std::size_t room = shared ? std::size_t{64} * exec.multiprocessors() : scratchBytes / (teams * bytes);
    const auto blocks = static_cast<unsigned>(std::min<std::size_t>(room, job.left.rows / teams) + 1);
    const Buffer<char> tables(exec, shared ? 0 : blocks * teams * bytes);
    job.tables = tables.data();
    const auto kernel = shared ? multiplyRows<true> : multiplyRows<false>;
    kernel<<<blocks, warps * warpLanes, shared ? teams * bytes : 0, streamOf(exec)>>>(job);
    checkCuda(cudaGetLastError());
    awaitPass(exec, job);
}

} // namespace

DeviceCsr multiply(Executor& exec, const DeviceCsr& left, const DeviceCsr& right) {
    Buffer<Index> lengths(exec, left.rows + 1), misfits(exec, 1);
    Index* length = lengths.data();
    forEach(exec, left.rows, [=] RESIDUA_HD(Index row) { length[row] = unknown; });
    const auto lanes = static_cast<int>(std::bit_ceil(std::clamp<std::uint64_t>(right.rowCost(), 2, warpLanes)));
    // Small tables are faster, and few large ones fit, so each pass takes the rows that were too long for the last.
    std::vector<Job> passes;
    const Index none = 0;
    for (Job job{left.view(), right.view(), {}, length, misfits.data(), left.rows / 16, 0, nullptr, 16 * lanes, lanes};
         ;) {
        misfits.copyFrom(&none);
        runPass(exec, job);
        const Index found = misfits.read();
        if (found <= job.mostMisfits) {
            passes.push_back(job);
            job.shortest = job.slots / 2 + 1;
        }
        if (found == 0)
            break;
        job.slots *= job.slots < 2048 ? 2 : 4;
        job.lanes = job.slots > 256 ? warpLanes : lanes;
    }

    DeviceCsr result = DeviceCsr::withLengths(exec, right.cols, std::move(lengths));
    for (Job& job : passes) {
        job.result = result.view();
        job.lengths = nullptr;
        runPass(exec, job);
    }
    return result;
}

} // namespace residua::cuda
