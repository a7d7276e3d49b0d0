#include "kernels/solvers/multigrid/coarsening.hpp"

#include "kernels/solvers/multigrid/aggregation.hpp"
#include "kernels/sparse/csr_filter.cuh"

#include <cmath>

namespace residua {
namespace {

struct IsStrong {
    const double* diagonal;
    double threshold;
    RESIDUA_HD bool operator()(Index row, Index column, double value) const {
        return row == column || fabs(value) > threshold * sqrt(fabs(diagonal[row])) * sqrt(fabs(diagonal[column]));
    }
};

/// A smoothed row couples each aggregate that it meets to all the others, which may add its length squared in entries.
struct FillOfLongRow {
    CsrView strong;
    std::int64_t longest;
    RESIDUA_HD Sums<1> operator()(Index row) const {
        const double length = strong.length(row) > longest ? strong.length(row) : 0;
        return {{length * length}};
    }
};

struct IsDiagonalOrInShortRow {
    FillOfLongRow fill;
    RESIDUA_HD bool operator()(Index row, Index column, double /*value*/) const {
        return row == column || fill(row)[0] == 0;
    }
};

/// A matrix whose row i holds `width` entries from column width × group[i] on, or none if group[i] is negative.
/// Its values are `values`, `width` for each row, or else ones.
DeviceCsr groupMatrix(Executor& exec, Index rows, const Index* group, Index groups, int width, const double* values) {
    Buffer<Index> lengths(exec, rows + 1);
    Index* length = lengths.data();
    forEach(exec, rows, [=] RESIDUA_HD(Index row) { length[row] = group[row] >= 0 ? width : 0; });
    DeviceCsr result = DeviceCsr::withLengths(exec, groups * width, std::move(lengths));
    const CsrView m = result.view();
    forEach(exec, rows, [=] RESIDUA_HD(Index row) {
        for (int k = 0; k < m.length(row); ++k) {
            m.columns[m.start[row] + k] = group[row] * width + k;
            m.values[m.start[row] + k] = values != nullptr ? values[std::int64_t{row} * width + k] : 1;
        }
    });
    return result;
}

/// Aggregates by the matrix in which each node's block of entries is replaced by the sum of their magnitudes.
Aggregates aggregateNodes(Executor& exec, const DeviceCsr& a, const Modes& modes, double threshold) {
    const DeviceCsr magnitudes{a.rows, a.cols, a.start.borrow(), a.columns.borrow(), a.values.clone()};
    double* values = magnitudes.values.data();
    forEach(exec, a.entries(), [=] RESIDUA_HD(Index k) { values[k] = fabs(values[k]); });
    const DeviceCsr toNode = groupMatrix(exec, a.rows, modes.nodeOf.data(), modes.nodes, 1, nullptr);
    const DeviceCsr nodes = multiply(exec, transpose(exec, toNode), magnitudes, toNode);
    const Buffer<double> diagonal = diagonalOf(exec, nodes);
    return aggregate(exec, filterEntries(exec, nodes, IsStrong{diagonal.data(), threshold}));
}

/// Gram-Schmidt on one aggregate's rows of the modes, in place. The triangular factor is the coarse node's modes.
struct Orthonormalise {
    CsrView members;
    int count;
    double *q, *coarse;

    RESIDUA_HD double& at(Index member, int mode) const {
        return q[std::int64_t{members.columns[member]} * count + mode];
    }
    RESIDUA_HD double dot(Index aggregate, int one, int other) const {
        double sum = 0;
        for (Index m = members.start[aggregate]; m < members.start[aggregate + 1]; ++m)
            sum += at(m, one) * at(m, other);
        return sum;
    }

    RESIDUA_HD void operator()(Index aggregate) const {
        const Index begin = members.start[aggregate], end = members.start[aggregate + 1];
        double* factor = coarse + std::int64_t{aggregate} * count * count;
        for (int mode = 0; mode < count; ++mode) {
            const double before = dot(aggregate, mode, mode);
            for (int earlier = 0; earlier < mode; ++earlier) {
                const double overlap = factor[earlier * count + mode] = dot(aggregate, earlier, mode);
                for (Index m = begin; m < end; ++m)
                    at(m, mode) -= overlap * at(m, earlier);
            }
            // An aggregate too small to tell the modes apart gets an empty coarse unknown.
            const double after = dot(aggregate, mode, mode), norm = after > 1e-20 * before ? sqrt(after) : 0;
            factor[mode * count + mode] = norm;
            for (Index m = begin; m < end; ++m)
                at(m, mode) = norm > 0 ? at(m, mode) / norm : 0;
        }
    }
};

/// The prolongation that reproduces the modes exactly, aggregate by aggregate.
Prolongation tentativeProlongation(Executor& exec, Index unknowns, const Aggregates& aggregates, const Modes& modes) {
    Buffer<Index> ofUnknown(exec, unknowns);
    Index* group = ofUnknown.data();
    const Index *ofNode = aggregates.ofNode.data(), *nodeOf = modes.nodeOf.data();
    forEach(exec, unknowns, [=] RESIDUA_HD(Index i) { group[i] = ofNode[nodeOf != nullptr ? nodeOf[i] : i]; });

    const int count = modes.count;
    const Index coarseUnknowns = aggregates.count * count;
    Modes coarse{count, Buffer<double>::zeros(exec, static_cast<std::size_t>(coarseUnknowns) * count), aggregates.count,
                 Buffer<Index>(exec, count > 1 ? coarseUnknowns : 0)};
    Index* coarseNodeOf = coarse.nodeOf.data();
    forEach(exec, static_cast<Index>(coarse.nodeOf.size()), [=] RESIDUA_HD(Index i) { coarseNodeOf[i] = i / count; });

    const DeviceCsr members = transpose(exec, groupMatrix(exec, unknowns, group, aggregates.count, 1, nullptr));
    const Buffer<double> q = modes.values.empty() ? Buffer<double>(exec, unknowns) : modes.values.clone();
    if (modes.values.empty())
        fill(exec, q, 1);
    forEach(exec, aggregates.count, Orthonormalise{members.view(), count, q.data(), coarse.values.data()},
            members.rowCost() * count * count);
    DeviceCsr matrix = groupMatrix(exec, unknowns, group, aggregates.count, count, q.data());
    forEach(exec, unknowns, [=] RESIDUA_HD(Index i) { group[i] = group[i] >= 0 ? group[i] * count : group[i]; });
    return {std::move(matrix), std::move(coarse), std::move(ofUnknown)};
}

/// Turns a row of the strong entries into one of I - ω D⁻¹A, with the weak entries moved to the diagonal.
struct MakeSmoother {
    CsrView a, strong;
    const double* diagonal;
    double omega;
    RESIDUA_HD void operator()(Index row) const {
        double weak = 0;
        for (Index k = a.start[row]; k < a.start[row + 1]; ++k)
            weak += a.values[k];
        for (Index k = strong.start[row]; k < strong.start[row + 1]; ++k)
            weak -= strong.values[k];
        const double scale = diagonal[row] != 0 ? omega / diagonal[row] : 0;
        for (Index k = strong.start[row]; k < strong.start[row + 1]; ++k)
            strong.values[k] =
                strong.columns[k] == row ? 1 - scale * (strong.values[k] + weak) : -scale * strong.values[k];
    }
};

} // namespace

Modes Modes::from(Executor& exec, const NearNullSpace& space, Index unknowns) {
    if (space.modes == 0)
        return {};
    const auto nodes = static_cast<Index>(space.nodeStart.size() - 1);
    std::vector<Index> nodeOf(space.modes > 1 ? unknowns : 0);
    for (Index node = 0; node < nodes && !nodeOf.empty(); ++node)
        std::fill(nodeOf.begin() + space.nodeStart[node], nodeOf.begin() + space.nodeStart[node + 1], node);
    return {space.modes, Buffer<double>(exec, space.values), nodes, Buffer<Index>(exec, nodeOf)};
}

Prolongation smoothedAggregation(Executor& exec, const DeviceCsr& a, const Buffer<double>& diagonal, double radius,
                                 const Modes& modes, double threshold) {
    // Dropping single entries would spoil every mode but the constant.
    const bool scalar = modes.nodeOf.empty();
    DeviceCsr smoother = scalar ? findStrength(exec, a, diagonalOf(exec, a), threshold, true).strong
                                : DeviceCsr{a.rows, a.cols, a.start.borrow(), a.columns.borrow(), a.values.clone()};
    const Aggregates aggregates = scalar ? aggregate(exec, smoother) : aggregateNodes(exec, a, modes, threshold);
    if (const FillOfLongRow fill{smoother.view(), 8 * a.rowCost()}; sumOf(exec, a.rows, fill)[0] > 4.0 * a.entries())
        smoother = filterEntries(exec, smoother, IsDiagonalOrInShortRow{fill});

    Prolongation prolongation = tentativeProlongation(exec, a.rows, aggregates, modes);
    forEach(exec, a.rows, MakeSmoother{a.view(), smoother.view(), diagonal.data(), 4 / (3 * radius)}, a.rowCost());
    prolongation.matrix = multiply(exec, smoother, prolongation.matrix);
    return prolongation;
}

} // namespace residua
