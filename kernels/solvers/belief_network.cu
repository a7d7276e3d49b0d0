#include "kernels/solvers/belief_network.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops.cuh"
#include "kernels/exec/scan.hpp"
#include "kernels/sparse/colouring.hpp"

#include <cmath>

namespace residua {
namespace {

/// Adds to `total` what a node receives, calls settle(), then send(slot, load(slot)) for each of its edges.
/// A store might change what a later load reads, so a GPU overlaps only loads that come before it: several at a time.
template <class Real, class Load, class Settle, class Send>
RESIDUA_HD void exchangeMessages(const EdgeLayout& edges, Index node, Real& total, const Load& load,
                                 const Settle& settle, const Send& send) {
#ifdef __CUDA_ARCH__
    constexpr int together = 6;
#else
    constexpr int together = 1;
#endif
    const Index begin = edges.first[node], end = begin + edges.degree[node] * edges.stride;
    using Edge = decltype(load(begin));
    Edge some[together];
    const auto loadFrom = [&](Index slot) {
        for (int k = 0; k < together; ++k, slot += edges.stride)
            some[k] = slot < end ? load(slot) : Edge{};
    };
    loadFrom(begin);
    for (const Edge& edge : some)
        total += edge.received;
    for (Index slot = begin + together * edges.stride; slot < end; slot += edges.stride)
        total += load(slot).received;
    settle();
    for (Index slot = begin; slot < end; loadFrom(slot))
        for (int k = 0; k < together; ++k, slot += edges.stride)
            if (slot < end)
                send(slot, some[k]);
}

/// Returns how much the node's variance changed, relatively; infinity if a precision has lost its sign.
template <class Real>
struct SendPrecisions {
    EdgeLayout edges;
    Index firstNode;
    const Real *diagonal, *entries, *before;
    Real damping;
    Real *sent, *gains, *variances;

    struct Edge {
        Real received, outward, inward;
    };

    RESIDUA_HD Largest<double> operator()(Index k) const {
        const Index node = firstNode + k;
        const Real own = diagonal[node], variance = variances[node];
        Real total = own;
        bool keptSign = true;
        const auto load = [&](Index slot) {
            const Index there = edges.reverse[slot];
            return Edge{before[there], entries[slot], entries[there]};
        };
        const auto settle = [&] {
            keptSign = total * own > 0;
            variances[node] = 1 / total;
        };
        exchangeMessages(edges, node, total, load, settle, [&](Index slot, const Edge& edge) {
            const Real without = total - edge.received, gain = -edge.inward / without;
            keptSign = keptSign && without * own > 0;
            gains[slot] = gain;
            sent[slot] = (1 - damping) * gain * edge.outward + (damping != 0 ? damping * before[slot] : 0);
        });
        return {keptSign ? fabs(1 - static_cast<double>(variance) * total) : std::numeric_limits<double>::infinity()};
    }
};

/// Keeps the largest change over the groups of a sweep.
struct KeepLargest {
    Largest<double>* largest;
    RESIDUA_HD void operator()(const Largest<double>& ofGroup) const { *largest += ofGroup; }
};

template <class Real>
struct SendMeans {
    EdgeLayout edges;
    Index firstNode;
    const Index* order; ///< null if nodes keep their numbers
    const Real *b, *gains, *variances;
    const Real* before; ///< the means that were sent last; null for none
    Real damping, omega;
    Real *sent, *x;

    struct Edge {
        Real received, gain;
    };

    RESIDUA_HD void operator()(Index k) const {
        const Index node = firstNode + k, unknown = order != nullptr ? order[node] : node;
        const Real variance = variances[node];
        Real total = b[node];
        const auto load = [&](Index slot) {
            return Edge{before != nullptr ? before[edges.reverse[slot]] : 0, gains[slot]};
        };
        const auto settle = [&] {
            if (omega != 1)
                total = omega * total + (1 - omega) * x[unknown] / variance;
            x[unknown] = total * variance;
        };
        exchangeMessages(edges, node, total, load, settle, [&](Index slot, const Edge& edge) {
            const Real mean = edge.gain * (total - edge.received);
            sent[slot] = damping != 0 ? (1 - damping) * mean + damping * before[slot] : mean;
        });
    }
};

/// Gives each group of `stride` nodes the slots of its most connected one.
struct CountSlots {
    CsrView a;
    const Index* order;
    Index stride;
    Index *degree, *widths;

    RESIDUA_HD void operator()(Index group) const {
        Largest<Index> width;
        for (Index node = group * stride; node < a.rows && node - group * stride < stride; ++node) {
            degree[node] = a.length(order != nullptr ? order[node] : node) - 1;
            width += {degree[node]};
        }
        widths[group] = width.value;
    }
};

struct PlaceNode {
    const Index *order, *groupStart;
    Index stride;
    Index *first, *firstOfUnknown;

    RESIDUA_HD void operator()(Index node) const {
        firstOfUnknown[order != nullptr ? order[node] : node] = first[node] =
            groupStart[node / stride] * stride + node % stride;
    }
};

/// Fills a node's slots from a matrix with a symmetric pattern, ascending columns and a full diagonal.
///
/// With `loaded` it raises the diagonal until Σ a[i][j] a[j][i] / (a[i][i] a[j][j]) ≤ 0.24. Below 1/4 the
/// precisions stay positive and settle; below 0.245, three sweeps are a positive definite operator as well.
template <class Real>
struct Connect {
    CsrView a;
    const Index *order, *firstOfUnknown;
    Index stride;
    const double* plainDiagonal;
    bool loaded;
    Index* reverse;
    Real *diagonal, *entries;

    RESIDUA_HD Index find(Index row, Index column) const {
        Index low = a.start[row];
        for (Index high = a.start[row + 1] - 1; low < high;) {
            const Index middle = low + (high - low) / 2;
            a.columns[middle] < column ? low = middle + 1 : high = middle;
        }
        return low;
    }

    RESIDUA_HD void operator()(Index node) const {
        constexpr double mostCoupling = 0.24;
        const Index row = order != nullptr ? order[node] : node;
        double coupling = 0;
        for (Index k = a.start[row], slot = firstOfUnknown[row]; k < a.start[row + 1]; ++k) {
            const Index other = a.columns[k];
            if (other == row)
                continue;
            const Index back = find(other, row);
            reverse[slot] = firstOfUnknown[other] + (back - a.start[other] - (row > other ? 1 : 0)) * stride;
            entries[slot] = static_cast<Real>(a.values[k]);
            coupling += fabs(a.values[k] / plainDiagonal[row] * (a.values[back] / plainDiagonal[other]));
            slot += stride;
        }
        diagonal[node] = static_cast<Real>(plainDiagonal[row] * (loaded ? fmax(1.0, coupling / mostCoupling) : 1));
    }
};

} // namespace

template <class Real>
BeliefNetwork<Real>::BeliefNetwork(SetupContext& setup, const Options& options)
    : exec_(setup.exec), options_(options), groups_{{0, setup.unknowns()}}, stride_(setup.exec.onGpu() ? sliceRows : 1),
      change_(setup.exec, 1) {
    const CancelScope scope(setup.control, "Laying out the messages");
    const Matrix& a = setup.matrix.sparseHost();
    if (options.byColour) {
        const Colouring colouring = colourGreedily(a);
        order_ = Buffer<Index>(exec_, colouring.order);
        groups_ = colouring.colours;
    }
    if (hasSymmetricPattern(a))
        wire(*setup.matrix.csr());
    else
        wire(DeviceCsr::mirror(exec_, withSymmetricPattern(a)));

    gains_ = Buffer<Real>(exec_, reverse_.size());
    variances_ = Buffer<Real>::zeros(exec_, a.rows);
    for (int copy = 0; copy <= copyFor(1); ++copy) {
        precisions_[copy] = Buffer<Real>::zeros(exec_, reverse_.size());
        means_[copy] = Buffer<Real>::zeros(exec_, reverse_.size());
    }
}

template <class Real>
void BeliefNetwork<Real>::wire(const DeviceCsr& a) {
    const auto groups = static_cast<Index>(divideUp(a.rows, stride_));
    Buffer<Index> groupStart(exec_, groups + 1);
    degree_ = Buffer<Index>(exec_, a.rows);
    forEach(exec_, groups, CountSlots{a.view(), order_.data(), stride_, degree_.data(), groupStart.data()}, stride_);
    const std::int64_t slots = countsToStarts(exec_, groupStart) * stride_;
    if (slots + std::int64_t{16} * stride_ > std::numeric_limits<Index>::max())
        throw std::length_error("Belief propagation holds at most 2,147,483,647 messages.");

    first_ = Buffer<Index>(exec_, a.rows);
    const Buffer<Index> firstOfUnknown(exec_, a.rows);
    forEach(exec_, a.rows, PlaceNode{order_.data(), groupStart.data(), stride_, first_.data(), firstOfUnknown.data()});
    reverse_ = Buffer<Index>(exec_, slots);
    entries_ = Buffer<Real>(exec_, slots);
    diagonal_ = Buffer<Real>(exec_, a.rows);
    const Buffer<double> plainDiagonal = diagonalOf(exec_, a);
    nodeCost_ = a.rowCost();
    forEach(exec_, a.rows,
            Connect<Real>{a.view(), order_.data(), firstOfUnknown.data(), stride_, plainDiagonal.data(),
                          options_.loaded, reverse_.data(), diagonal_.data(), entries_.data()},
            nodeCost_);
    // An edge has a gain, two means and a way back; a node has b, x, a variance, a first slot and a degree.
    bytesEachSweep_ =
        static_cast<double>(a.entries() * (3 * sizeof(Real) + sizeof(Index)) + first_.bytes() + order_.bytes());
}

template <class Real>
typename BeliefNetwork<Real>::Forecast BeliefNetwork<Real>::iteratePrecisions(TaskControl& control) {
    constexpr int mostSweeps = 300;
    constexpr double rounding = 16 * std::numeric_limits<Real>::epsilon();
    for (int sweep = 0; sweep < mostSweeps; ++sweep) {
        const CancelScope scope(control, "Checking the precisions");
        change_.clear();
        for (int group = 0; group < groups(); ++group)
            sendPrecisions(group, sweep);
        const double change = change_.read().value;
        if (!std::isfinite(change))
            return {Forecast::turnsNegative, sweep + 1};
        if (change <= rounding)
            return {Forecast::settles, sweep + 1};
    }
    return {Forecast::undecided, mostSweeps};
}

template <class Real>
void BeliefNetwork<Real>::clearPrecisions() {
    for (Buffer<Real>& copy : precisions_)
        copy.clear();
}

template <class Real>
void BeliefNetwork<Real>::clearMeans() {
    for (Buffer<Real>& copy : means_)
        copy.clear();
}

template <class Real>
void BeliefNetwork<Real>::sendPrecisions(int group, std::int64_t round) {
    const SendPrecisions<Real> send{layout(),
                                    groups_[group].first,
                                    diagonal_.data(),
                                    entries_.data(),
                                    precisions_[copyFor(round)].data(),
                                    static_cast<Real>(options_.damping),
                                    precisions_[copyFor(round + 1)].data(),
                                    gains_.data(),
                                    variances_.data()};
    reduce(exec_, groups_[group].count, send, KeepLargest{change_.data()}, nodeCost_);
}

template <class Real>
void BeliefNetwork<Real>::sendMeans(int group, std::int64_t round, const Real* b, Real* x, bool fromNothing) {
    const SendMeans<Real> send{layout(),
                               groups_[group].first,
                               order_.data(),
                               b,
                               gains_.data(),
                               variances_.data(),
                               fromNothing ? nullptr : means_[copyFor(round)].data(),
                               static_cast<Real>(options_.damping),
                               static_cast<Real>(options_.omega),
                               means_[copyFor(round + 1)].data(),
                               x};
    forEach(exec_, groups_[group].count, send, nodeCost_);
}

template <class Real>
std::vector<double> BeliefNetwork<Real>::variance() const {
    const std::vector<Real> byNode = variances_.download();
    const std::vector<Index> order = order_.download();
    std::vector<double> byUnknown(byNode.size());
    for (std::size_t node = 0; node < byNode.size(); ++node)
        byUnknown[order.empty() ? node : order[node]] = byNode[node];
    return byUnknown;
}

template <class Real>
std::vector<typename BeliefNetwork<Real>::Message> BeliefNetwork<Real>::messages(std::int64_t round) const {
    const std::vector<Index> order = order_.download(), first = first_.download(), degree = degree_.download(),
                             reverse = reverse_.download();
    const std::vector<Real> precisions = precisions_[copyFor(round + 1)].download(),
                            means = means_[copyFor(round + 1)].download();
    std::vector<Index> sender(reverse.size(), -1);
    for (Index node = 0; node < std::ssize(first); ++node)
        for (Index edge = 0; edge < degree[node]; ++edge)
            sender[first[node] + edge * stride_] = order.empty() ? node : order[node];
    std::vector<Message> sent;
    for (std::size_t slot = 0; slot < sender.size(); ++slot)
        if (sender[slot] >= 0)
            sent.push_back({sender[slot], sender[reverse[slot]], precisions[slot], means[slot]});
    return sent;
}

template class BeliefNetwork<double>;
template class BeliefNetwork<float>;

} // namespace residua
