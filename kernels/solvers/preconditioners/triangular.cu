// SSOR and ILU(k) (Saad, Iterative Methods for Sparse Linear Systems, 2003, chapters 10 to 12). Both are M = L U with a
// unit L, and differ in the factors' values. The rows go by colours; with fill or in the matrix's own order, the waves
// of a level schedule stand for those.

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/preconditioners/fill.hpp"
#include "kernels/solvers/steps.cuh"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/ordering.hpp"
#include "kernels/sparse/renumbered.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace residua {
namespace {

/// A matrix renumbered colour by colour, on its executor, as its diagonal and the triangles beside it.
class ColouredMatrix {
public:
    ColouredMatrix(SetupContext& setup, std::shared_ptr<const DeviceCsr> matrix, Colouring colouring)
        : colours(std::move(colouring.colours)), diagonal(setup.exec, colouring.order.size()),
          order_(setup.exec, colouring.order), sorted_(setup.exec, std::move(matrix), order_) {
        const CancelScope scope(setup.control, "Sorting by colour");
        const Buffer<double> given = setup.matrix.diagonal();
        forEach(setup.exec, setup.unknowns(), Gather<double>{order_.data(), given.data(), diagonal.data()});
        takeTriangles();
    }

    /// Anew, if they have been changed.
    void takeTriangles() {
        const RowRange all{0, static_cast<Index>(order_.size())};
        lower = sorted_.rows(all, Entries::beforeDiagonal);
        upper = sorted_.rows(all, Entries::afterDiagonal);
    }
    const Buffer<Index>& positionOf() const { return sorted_.positionOf(); }

    std::vector<RowRange> colours;
    Buffer<double> diagonal;
    std::shared_ptr<DeviceCsr> lower, upper;

private:
    Buffer<Index> order_;
    Renumbered sorted_;
};

/// What is left of a row whose columns ascend.
struct RestOfRow {
    const Index* columns;
    double* values;
    Index next, end;

    RESIDUA_HD RestOfRow(const CsrView& triangle, Index row, Index first)
        : columns(triangle.columns), values(triangle.values), next(first), end(triangle.start[row + 1]) {}

    /// Passes the entries before `column`, in strides that double and then halve, so that a full row costs little.
    RESIDUA_HD void skipTo(Index column) {
        Index stride = 1;
        for (; stride <= end - next && columns[next + stride - 1] < column; stride *= 2)
            next += stride;
        for (stride /= 2; stride > 0; stride /= 2)
            if (stride <= end - next && columns[next + stride - 1] < column)
                next += stride;
    }
};

/// Subtracts a multiple of `theirs` in the columns that both have, until one of them ends.
RESIDUA_HD void subtractInCommon(RestOfRow own, double factor, RestOfRow& theirs) {
    while (own.next < own.end && theirs.next < theirs.end) {
        const Index ownColumn = own.columns[own.next], theirColumn = theirs.columns[theirs.next];
        if (ownColumn < theirColumn) {
            ++own.next;
            own.skipTo(theirColumn);
        } else if (theirColumn < ownColumn) {
            ++theirs.next;
            theirs.skipTo(ownColumn);
        } else {
            own.values[own.next++] -= factor * theirs.values[theirs.next++];
        }
    }
}

/// Eliminates a row with the rows of earlier colours, dropping all fill. Returns 1 for a pivot that cannot be used.
struct EliminateRow {
    CsrView lower, upper; ///< their columns ascend
    Index first;
    const double* diagonal;
    double shift;
    bool keepSigns;
    double* pivots;

    RESIDUA_HD Largest<int> operator()(Index offset) const {
        const Index row = first + offset;
        double pivot = diagonal[row];
        for (Index k = lower.start[row]; k < lower.start[row + 1]; ++k) {
            const Index above = lower.columns[k];
            const double factor = lower.values[k] /= pivots[above];
            RestOfRow theirs(upper, above, upper.start[above]);
            subtractInCommon({lower, row, k + 1}, factor, theirs);
            theirs.skipTo(row);
            if (theirs.next < theirs.end && theirs.columns[theirs.next] == row)
                pivot -= factor * theirs.values[theirs.next++];
            subtractInCommon({upper, row, upper.start[row]}, factor, theirs);
        }
        pivots[row] = pivot + shift * diagonal[row];
        const double share = pivots[row] / diagonal[row];
        return {std::isfinite(share) && (keepSigns ? share : fabs(share)) > 1e-8 ? 0 : 1};
    }
};

struct SsorRow {
    CsrView lower;
    const double* diagonal;
    double omega;
    double* pivots;

    RESIDUA_HD void operator()(Index row) const {
        for (Index k = lower.start[row]; k < lower.start[row + 1]; ++k)
            lower.values[k] *= omega / diagonal[lower.columns[k]];
        pivots[row] = diagonal[row] / omega;
    }
};

/// Overwrites the triangles with the factors' and returns the pivots.
using Factorise = Buffer<double> (*)(SetupContext&, ColouredMatrix&);

Buffer<double> factoriseSsor(SetupContext& setup, ColouredMatrix& a) {
    Buffer<double> pivots(setup.exec, a.diagonal.size());
    // In multicolour order, over-relaxing does not help.
    setup.record.omega = setup.spec.number("omega");
    forEach(setup.exec, setup.unknowns(),
            SsorRow{a.lower->view(), a.diagonal.data(), *setup.record.omega, pivots.data()}, a.lower->rowCost());
    return pivots;
}

/// After a bad pivot it starts again with a larger diagonal (Manteuffel, 1980).
Buffer<double> factoriseIlu(SetupContext& setup, ColouredMatrix& a) {
    Buffer<double> pivots(setup.exec, a.diagonal.size());
    const std::int64_t rowCost = a.lower->rowCost() + a.upper->rowCost();
    for (const int percent : {0, 1, 4, 16, 64, 256, 1024}) {
        const CancelScope scope(setup.control, "Factorising");
        if (percent > 0)
            a.takeTriangles();
        sortRows(setup.exec, *a.lower);
        sortRows(setup.exec, *a.upper);
        const bool usable = std::ranges::all_of(a.colours, [&](const RowRange& colour) {
            const EliminateRow eliminate{a.lower->view(), a.upper->view(), colour.first, a.diagonal.data(),
                                         percent / 100.0, setup.symmetric, pivots.data()};
            return sumOf(setup.exec, colour.count, eliminate, rowCost * rowCost).value == 0;
        });
        if (usable && percent > 0)
            setup.record.notes.emplace_back(Reason::diagonalRaised, percent);
        if (usable)
            return pivots;
    }
    throw Unsuitable(Reason::badPivot);
}

template <class Real>
struct Scatter {
    const Index* positionOf;
    const Real* from;
    Real* to;
    RESIDUA_HD void operator()(Index i) const { to[positionOf[i]] = from[i]; }
};

/// One row of a triangular solve, in place.
template <class Real>
struct Substitute {
    Real* y;
    const Real* inversePivots; ///< null for ones
    RESIDUA_HD void operator()(Index row, Real product) const {
        y[row] = (y[row] - product) * (inversePivots != nullptr ? inversePivots[row] : 1);
    }
};

/// Both triangular solves, row after row.
template <class Real>
struct SubstituteInTurn {
    CsrView lower, upper;
    const Real* inversePivots;
    Real* y;
    RESIDUA_HD Real restOf(const CsrView& triangle, Index row) const {
        double rest = y[row];
        for (Index k = triangle.start[row]; k < triangle.start[row + 1]; ++k)
            rest -= triangle.values[k] * y[triangle.columns[k]];
        return static_cast<Real>(rest);
    }
    RESIDUA_HD void operator()(Index /*only*/) const {
        for (Index row = 0; row < lower.rows; ++row)
            y[row] = restOf(lower, row);
        for (Index row = upper.rows; row-- > 0;)
            y[row] = restOf(upper, row) * inversePivots[row];
    }
};

template <class Real>
class TriangularFactors final : public LinearOperator<Real> {
public:
    TriangularFactors(Setup<Real>& setup, Factorise factorise) : exec_(setup.exec) {
        const CancelScope scope(setup.control, "Colouring");
        const Matrix& given = setup.matrix.sparseHost();
        Colouring colouring = colourGreedily(given);
        // Rounding can leave an entry of a symmetric matrix without its mirror. However small, it would take fill on
        // one side only, and M would be far from symmetric.
        std::optional<Matrix> widened;
        if (setup.symmetric && !colouring.symmetricPattern)
            widened = withSymmetricPattern(given);
        const bool natural = setup.spec.chooses("ordering", "natural");
        if (const auto fill = setup.spec.takes("fill") ? static_cast<int>(*setup.spec.number("fill")) : 0;
            natural || fill > 0) {
            const std::vector<Index> order = natural ? naturalOrder(given.rows) : colouring.order;
            if (fill > 0)
                widened = withFill(widened ? *widened : given, order, fill);
            colouring = wavesOf(widened ? *widened : given, order);
        }
        ColouredMatrix coloured(
            setup, widened ? std::make_shared<const DeviceCsr>(DeviceCsr::mirror(exec_, *widened)) : setup.matrix.csr(),
            std::move(colouring));
        inversePivots_ = reciprocals<Real>(setup.exec, factorise(setup, coloured));
        colours_ = coloured.colours;
        passes_ = (coloured.lower->entries() + coloured.upper->entries() + static_cast<double>(given.rows)) /
                  static_cast<double>(given.storedEntries());
        // Colours of a few rows each cost more to start than to solve.
        if (const auto count = std::ssize(colours_); count > 64 && count * (exec_.onGpu() ? 4 : 64) > given.rows) {
            whole_ = {coloured.lower, coloured.upper};
        } else {
            lower_ = splitByColour(exec_, coloured.lower);
            upper_ = splitByColour(exec_, coloured.upper);
        }
        positionOf_ = coloured.positionOf().clone();
        y_ = setup.vector();
    }

    /// Sorting takes passes of its own: a colour's rows lie too far apart to use the cache lines that they touch.
    void apply(const Real* r, Real* z) override {
        const auto n = static_cast<Index>(y_.size());
        forEach(exec_, n, Scatter<Real>{positionOf_.data(), r, y_.data()});
        if (whole_[0])
            forEach(exec_, 1,
                    SubstituteInTurn<Real>{whole_[0]->view(), whole_[1]->view(), inversePivots_.data(), y_.data()});
        else
            substituteByColour();
        forEach(exec_, n, Gather<Real>{positionOf_.data(), y_.data(), z});
    }

    IterationCost cost() const override {
        IterationCost total{passes_, static_cast<double>(8 * y_.bytes() + 2 * positionOf_.bytes())};
        for (std::size_t colour = 0; colour < lower_.size(); ++colour)
            total.bytes += lower_[colour].bytes() + upper_[colour].bytes();
        for (const auto& triangle : whole_)
            total.bytes += triangle ? static_cast<double>(triangle->values.bytes() + triangle->columns.bytes()) : 0;
        return total;
    }

private:
    void substituteByColour() {
        Real* y = y_.data();
        const auto substitute = [&](const Operator<Real>& rows, std::size_t colour, bool withPivots) {
            const Index first = colours_[colour].first;
            multiply(rows, y, Substitute<Real>{y + first, withPivots ? inversePivots_.data() + first : nullptr});
        };

        // The first colour has nothing in L, and the last nothing in U but its pivots.
        const std::size_t last = lower_.size() - 1;
        for (std::size_t colour = 1; colour < last; ++colour)
            substitute(lower_[colour], colour, false);
        substitute(lower_[last], last, true);
        for (std::size_t colour = last; colour-- > 0;)
            substitute(upper_[colour], colour, true);
    }

    std::vector<Operator<Real>> splitByColour(Executor& exec, const std::shared_ptr<const DeviceCsr>& triangle) const {
        std::vector<Operator<Real>> blocks;
        blocks.reserve(colours_.size());
        for (const RowRange& colour : colours_)
            blocks.emplace_back(exec, triangle, Packing::best, colour);
        return blocks;
    }

    Executor& exec_;
    double passes_ = 1;                                     ///< the factors' entries over the matrix's
    std::array<std::shared_ptr<const DeviceCsr>, 2> whole_; ///< the triangles, if they are not split
    std::vector<RowRange> colours_;
    Buffer<Index> positionOf_; ///< of each unknown
    std::vector<Operator<Real>> lower_, upper_;
    Buffer<Real> inversePivots_, y_;
};

} // namespace

Factory ssorFactory() {
    return factoryOf<TriangularFactors, factoriseSsor>();
}

Factory iluFactory() {
    return factoryOf<TriangularFactors, factoriseIlu>();
}

} // namespace residua
