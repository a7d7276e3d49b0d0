#include "kernels/solvers/multigrid/coarsening.hpp"
#include "kernels/sparse/csr_filter.cuh"

#include <cmath>

namespace residua {
namespace {

/// An entry's size if its sign is not the diagonal's, and otherwise negative.
RESIDUA_HD double pullOf(double value, double diagonal) {
    return diagonal < 0 ? value : -value;
}

/// Finds each row's largest pull, or zero if its diagonal all but solves it or is next to nothing in it.
struct FindLargestPull {
    CsrView a;
    const double* diagonal;
    double* largest;
    RESIDUA_HD void operator()(Index row) const {
        const double own = diagonal[row];
        double pull = 0, magnitude = 0;
        for (Index k = a.start[row]; k < a.start[row + 1]; ++k) {
            const double each = pullOf(a.values[k], own);
            pull = each > pull ? each : pull;
            magnitude += fabs(each);
        }
        largest[row] = magnitude < 1.1 * fabs(own) || magnitude >= 30 * fabs(own) ? 0 : pull;
    }
};

struct IsStrongPull {
    const double *diagonal, *largest;
    double threshold;
    bool mutual;
    RESIDUA_HD bool operator()(Index row, Index column, double value) const {
        const double pull = pullOf(value, diagonal[row]), own = largest[row], other = largest[column];
        const double bar = threshold * threshold * own * (mutual ? other : own);
        return (row == column) | ((own > 0) & (other > 0) & (pull > 0) & ((pull * pull >= bar) | (pull == own)));
    }
};

struct LumpWeakEntries {
    CsrView a;
    IsStrongPull isStrong;
    double* lumped;
    RESIDUA_HD void operator()(Index row) const {
        double sum = isStrong.diagonal[row];
        for (Index k = a.start[row]; k < a.start[row + 1]; ++k) {
            const Index column = a.columns[k];
            sum += !isStrong(row, column, a.values[k]) & (isStrong.largest[column] > 0) ? a.values[k] : 0;
        }
        lumped[row] = sum;
    }
};

} // namespace

Strength findStrength(Executor& exec, const DeviceCsr& a, const Buffer<double>& diagonal, double threshold,
                      bool mutual) {
    const Buffer<double> largest(exec, a.rows);
    forEach(exec, a.rows, FindLargestPull{a.view(), diagonal.data(), largest.data()}, a.rowCost());
    // Round coefficients meet a round threshold exactly, and rounding must not decide such a tie.
    const IsStrongPull isStrong{diagonal.data(), largest.data(), 1.000001 * threshold, mutual};
    Strength strength{filterEntries(exec, a, isStrong), Buffer<double>(exec, a.rows)};
    forEach(exec, a.rows, LumpWeakEntries{a.view(), isStrong, strength.lumped.data()}, a.rowCost());
    return strength;
}

} // namespace residua
