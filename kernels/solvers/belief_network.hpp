#pragma once

#include "kernels/exec/sums.hpp"
#include "kernels/solvers/setup.hpp"

namespace residua {

/// Where each node's edges lie. An edge's slot holds what the node sends over it: a GPU gathers scattered
/// values faster than it stores them.
struct EdgeLayout {
    const Index* first;
    const Index* degree;
    const Index* reverse; ///< for each slot, the neighbour's slot of the same edge
    Index stride;         ///< between a node's slots: on a GPU, 32 nodes' slots lie side by side
};

/// A matrix's graph with the messages of Gaussian belief propagation on its edges (Shental and others, 2008, in the
/// form that also serves nonsymmetric matrices). Node i sums what it receives,
///     P[i] = a[i][i] + Σ precisions,  h[i] = b[i] + Σ means,  x[i] = h[i] / P[i],
/// and sends to each neighbour j, leaving out what came from j:
///     gain = -a[j][i] / (P[i] - precision from j),  precision = gain a[i][j],  mean = gain (h[i] - mean from j).
template <class Real>
class BeliefNetwork {
public:
    struct Options {
        bool byColour = false; ///< otherwise all nodes send at once
        double damping = 0;
        double omega = 1;    ///< over-relaxes each node's x, and with it the means that it sends
        bool loaded = false; ///< raises the diagonal until the precisions are sure to settle
    };
    BeliefNetwork(SetupContext& setup, const Options& options);

    /// What the precisions do when they are iterated alone. They do not depend on b.
    struct Forecast {
        enum { settles, turnsNegative, undecided } kind;
        int sweeps;
    };
    /// Leaves the precisions where they got to.
    Forecast iteratePrecisions(TaskControl& control);
    void clearPrecisions();
    void clearMeans();

    /// Nodes send group by group: one group for each colour, or a single one.
    int groups() const { return static_cast<int>(groups_.size()); }
    /// `round` counts the times that the group has sent since the messages were cleared.
    void sendPrecisions(int group, std::int64_t round);
    /// The unknown of each node; null if they are the same.
    const Index* order() const { return order_.data(); }
    /// `b` is by node. Also writes the group's elements of x. With `fromNothing` it takes the means that it received as
    /// zero.
    void sendMeans(int group, std::int64_t round, const Real* b, Real* x, bool fromNothing = false);

    /// What sending all the means must move.
    double bytesEachSweep() const { return bytesEachSweep_; }
    /// 1 / P for each unknown.
    std::vector<double> variance() const;

    /// Between unknowns.
    struct Message {
        Index from, to;
        double precision, mean;
    };
    /// What was sent over each edge, either way, in the latest round, which is `round`.
    std::vector<Message> messages(std::int64_t round) const;

private:
    void wire(const DeviceCsr& a);
    EdgeLayout layout() const { return {first_.data(), degree_.data(), reverse_.data(), stride_}; }
    /// By colour, a message is read where it was written; sent all at once, it goes to the other copy.
    int copyFor(std::int64_t round) const { return options_.byColour ? 0 : static_cast<int>(round % 2); }

    Executor& exec_;
    Options options_;
    std::vector<RowRange> groups_;
    Index stride_;
    std::int64_t nodeCost_ = 1;
    double bytesEachSweep_ = 0;
    Buffer<Index> order_, first_, degree_, reverse_;
    Buffer<Real> diagonal_, entries_; ///< a[i][i], and a[i][j] in i's slot for j
    Buffer<Real> gains_, variances_, precisions_[2], means_[2];
    Buffer<Largest<double>> change_;
};

} // namespace residua
