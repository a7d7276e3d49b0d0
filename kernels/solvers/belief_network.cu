#include "kernels/solvers/belief_network.hpp"

#include "kernels/exec/loops.cuh"
#include "kernels/sparse/colouring.hpp"

#include <cmath>

namespace residua {
namespace {

/// Returns how much the node's variance changed, relatively; infinity if a precision has lost its sign.
template <class Real>
struct SendPrecisions {
    EdgeLayout edges;
    Index firstNode;
    const Real *diagonal, *outward, *inward, *received;
    Real damping;
    Real *sent, *gains, *variances;

    RESIDUA_HD Largest<double> operator()(Index k) const {
        const Index node = firstNode + k, begin = edges.first[node], end = begin + edges.degree[node] * edges.stride;
        Real total = diagonal[node];
        for (Index slot = begin; slot < end; slot += edges.stride)
            total += received[slot];
        bool keptSign = total * diagonal[node] > 0;
        for (Index slot = begin; slot < end; slot += edges.stride) {
            const Real without = total - received[slot], gain = -inward[slot] / without;
            const Index there = edges.reverse[slot];
            keptSign = keptSign && without * diagonal[node] > 0;
            gains[slot] = gain;
            sent[there] = (1 - damping) * gain * outward[slot] + (damping != 0 ? damping * received[there] : 0);
        }
        const double change = fabs(1 - static_cast<double>(variances[node]) * total);
        variances[node] = 1 / total;
        return {keptSign ? change : std::numeric_limits<double>::infinity()};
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
    const Real* received; ///< null for none
    Real damping, omega;
    Real *sent, *x;

    RESIDUA_HD void operator()(Index k) const {
        const Index node = firstNode + k, begin = edges.first[node], end = begin + edges.degree[node] * edges.stride;
        const Index unknown = order != nullptr ? order[node] : node;
        Real total = b[unknown];
        for (Index slot = begin; slot < end && received != nullptr; slot += edges.stride)
            total += received[slot];
        if (omega != 1)
            total = omega * total + (1 - omega) * x[unknown] / variances[node];
        x[unknown] = total * variances[node];
        for (Index slot = begin; slot < end; slot += edges.stride) {
            const Real mean = gains[slot] * (received != nullptr ? total - received[slot] : total);
            const Index there = edges.reverse[slot];
            sent[there] = damping != 0 ? (1 - damping) * mean + damping * received[there] : mean;
        }
    }
};

/// The network's fixed arrays, as the host lays them out.
template <class Real>
struct Wiring {
    std::vector<Index> first, degree, reverse;
    std::vector<Real> diagonal, outward, inward;

    /// `a` has a symmetric pattern and a full diagonal.
    Wiring(const Matrix& a, Index stride) : first(a.rows), degree(a.rows), diagonal(a.rows) {
        std::int64_t slots = 0;
        for (Index slice = 0; slice < a.rows; slice += stride) {
            Index widest = 0;
            for (Index node = slice; node < std::min(a.rows, slice + stride); ++node) {
                first[node] = static_cast<Index>(slots + node - slice);
                degree[node] = a.rowStart[node + 1] - a.rowStart[node] - 1;
                widest = std::max(widest, degree[node]);
            }
            slots += std::int64_t{widest} * stride;
        }
        if (slots + 2 * stride > std::numeric_limits<Index>::max())
            throw std::length_error("Belief propagation holds at most 2,147,483,647 messages.");
        reverse.resize(slots);
        outward.resize(slots);
        inward.resize(slots);
#pragma omp parallel for schedule(dynamic, 1024) num_threads(hostThreads()) if (slots > 100'000)
        for (Index node = 0; node < a.rows; ++node)
            connect(a, node, stride);
    }

    void connect(const Matrix& a, Index node, Index stride) {
        Index slot = first[node];
        for (Index k = a.rowStart[node]; k < a.rowStart[node + 1]; ++k) {
            const Index other = a.columns[k];
            if (other == node) {
                diagonal[node] = static_cast<Real>(a.values[k]);
                continue;
            }
            const Index* row = a.columns.data() + a.rowStart[other];
            const auto back = static_cast<Index>(std::lower_bound(row, row + degree[other] + 1, node) - row);
            reverse[slot] = first[other] + (node > other ? back - 1 : back) * stride;
            outward[slot] = static_cast<Real>(a.values[k]);
            inward[slot] = static_cast<Real>(a.values[a.rowStart[other] + back]);
            slot += stride;
        }
    }

    /// Raises the diagonal until each node has Σ a[i][j] a[j][i] / (a[i][i] a[j][j]) ≤ 0.24. Below 1/4 the precisions
    /// stay positive and settle; below 0.245, three sweeps are a positive definite operator as well.
    void loadDiagonal(const Matrix& a) {
        constexpr double mostCoupling = 0.24;
        const std::vector<Real> plain = diagonal;
#pragma omp parallel for schedule(dynamic, 1024) num_threads(hostThreads()) if (a.storedEntries() > 100'000)
        for (Index node = 0; node < a.rows; ++node) {
            double coupling = 0;
            a.forEachInRow(node, [&](Index other, double value) {
                if (other != node)
                    coupling += std::abs(value / plain[node] * (a.at(other, node) / plain[other]));
            });
            diagonal[node] *= static_cast<Real>(std::max(1.0, coupling / mostCoupling));
        }
    }
};

} // namespace

template <class Real>
BeliefNetwork<Real>::BeliefNetwork(SetupContext& setup, const Options& options)
    : exec_(setup.exec), options_(options), stride_(setup.exec.onGpu() ? sliceRows : 1), change_(setup.exec, 1) {
    setup.monitor.report("Laying out the messages", -1);
    Matrix a = withSymmetricPattern(setup.matrix.sparseHost());
    if (options.byColour) {
        const Colouring colouring = colourGreedily(a);
        a = permute(a, colouring.order);
        order_ = Buffer<Index>(exec_, colouring.order);
        groups_ = colouring.colours;
    } else {
        groups_ = {{0, a.rows}};
    }
    setup.monitor.report("Laying out the messages", -1);
    Wiring<Real> wiring(a, stride_);
    if (options.loaded)
        wiring.loadDiagonal(a);

    nodeCost_ = 1 + a.storedEntries() / a.rows;
    first_ = Buffer<Index>(exec_, wiring.first);
    degree_ = Buffer<Index>(exec_, wiring.degree);
    reverse_ = Buffer<Index>(exec_, wiring.reverse);
    diagonal_ = Buffer<Real>(exec_, wiring.diagonal);
    outward_ = Buffer<Real>(exec_, wiring.outward);
    inward_ = Buffer<Real>(exec_, wiring.inward);
    gains_ = Buffer<Real>(exec_, reverse_.size());
    variances_ = Buffer<Real>::zeros(exec_, a.rows);
    for (int copy = 0; copy <= copyFor(1); ++copy) {
        precisions_[copy] = Buffer<Real>::zeros(exec_, reverse_.size());
        means_[copy] = Buffer<Real>::zeros(exec_, reverse_.size());
    }
}

template <class Real>
typename BeliefNetwork<Real>::Forecast BeliefNetwork<Real>::iteratePrecisions(Monitor& monitor) {
    constexpr int mostSweeps = 300;
    constexpr double rounding = 16 * std::numeric_limits<Real>::epsilon();
    for (int sweep = 0; sweep < mostSweeps; ++sweep) {
        monitor.report("Checking the precisions", -1);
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
                                    outward_.data(),
                                    inward_.data(),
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

template class BeliefNetwork<double>;
template class BeliefNetwork<float>;

} // namespace residua
