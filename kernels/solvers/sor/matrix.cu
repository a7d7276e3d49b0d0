// Gauss-Seidel and SOR on a general matrix: x[i] += ω (b - A x)[i] / a[i][i], each row seeing the newest x.

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/solvers/sor/sor.hpp"
#include "kernels/solvers/steps.cuh"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/renumbered.hpp"

namespace residua {
namespace {

/// The vectors of a multicolour sweep, numbered by colour, from some row on.
template <class Real>
struct Rows {
    const Real *b, *inverseDiagonal;
    Real omega;
    Real* x;

    RESIDUA_HD Real relaxed(Index row, Real r) const { return x[row] + omega * inverseDiagonal[row] * r; }
};

/// Relaxes a whole row of the first or the last colour. Returns the square of its residual before that.
template <class Real, bool KeepsOld>
struct RelaxOuter {
    Rows<Real> rows;
    Real* old = nullptr;

    RESIDUA_HD Sums<1> operator()(Index row, Real product) const {
        const Real r = rows.b[row] - product, value = rows.relaxed(row, r);
        if constexpr (KeepsOld)
            old[row] = rows.x[row];
        rows.x[row] = value;
        return {{times(r, r)}};
    }
};

/// Relaxes a row of an inner colour, given its product with L.
template <class Real>
struct RelaxInner {
    Rows<Real> rows;
    const Real* upperProduct;
    Real* lowerRest; ///< b - L x

    RESIDUA_HD void operator()(Index row, Real product) const {
        const Real rest = rows.b[row] - product, value = rows.relaxed(row, rest - upperProduct[row]);
        lowerRest[row] = rest;
        rows.x[row] = value;
    }
};

/// Keeps such a row's product with D + U for the next sweep. Returns the square of its residual.
template <class Real>
struct MeasureInner {
    const Real* lowerRest;
    Real* upperProduct;

    RESIDUA_HD Sums<1> operator()(Index row, Real product) const {
        const Real r = lowerRest[row] - product;
        upperProduct[row] = product;
        return {{times(r, r)}};
    }
};

/// Adds a pass's share to the square of the residual. With a `progress` it ends the step.
struct AddSquares {
    double* total;
    double factor = 1;
    Progress* progress = nullptr;

    RESIDUA_HD void operator()(const Sums<1>& squares) const {
        const double sum = *total + factor * squares[0];
        *total = progress != nullptr ? 0 : sum;
        if (progress != nullptr)
            progress->record(sqrt(sum));
    }
};

template <class Real>
struct Unsort {
    const Index* order;
    Index ahead;
    const Real *old, *sorted;
    Real* x;
    RESIDUA_HD void operator()(Index i) const { x[order[i]] = (i < ahead ? old : sorted)[i]; }
};

/// One pass over A = L + D + U gives both a sweep and its residual:
/// - the first colour works a sweep ahead, so the residuals that it finds are those of the finished iterate;
/// - the last colour's residuals are 1 - ω times what it found;
/// - the inner colours multiply by L as they sweep and by D + U afterwards, which also serves the next sweep.
template <class Real>
class MulticolourSor final : public IterativeMethod<Real> {
public:
    MulticolourSor(Setup<Real>& setup, double omega)
        : exec_(setup.exec), progress_(setup.progress), omega_(omega), squares_(Buffer<double>::zeros(exec_, 1)) {
        chooseColours(setup);
        cutIntoBlocks(setup);
        for (Buffer<Real>* vector : {&inverseDiagonal_, &b_, &sorted_})
            *vector = Buffer<Real>(exec_, setup.unknowns());
        x_ = setup.inverseDiagonal(); // no other use for it yet
        sort(x_.data(), inverseDiagonal_);
        old_ = Buffer<Real>(exec_, inner_.first);
        lowerRest_ = Buffer<Real>(exec_, inner_.count);
        upperProduct_ = Buffer<Real>(exec_, inner_.count);
        addCost(setup.record.cost);
    }

    void start(const Real* b) override {
        sorted_.clear();
        upperProduct_.clear();
        sort(b, b_);
        sweepFirstColour(nullptr);
        squares_.clear();
    }

    void step(std::int64_t /*done*/) override {
        const std::size_t last = blocks_.size() - 1;
        for (std::size_t colour = 1; colour < last; ++colour) {
            const Index offset = colours_[colour].first - inner_.first;
            multiply(blocks_[colour], sorted_.data(),
                     RelaxInner<Real>{rowsOf(colour), upperProduct_.data() + offset, lowerRest_.data() + offset});
        }
        if (last > 0)
            multiply(blocks_[last], sorted_.data(), RelaxOuter<Real, false>{rowsOf(last)},
                     AddSquares{squares_.data(), (1 - omega_) * (1 - omega_)});
        if (upper_)
            multiply(*upper_, sorted_.data(), MeasureInner<Real>{lowerRest_.data(), upperProduct_.data()},
                     AddSquares{squares_.data()});
        sweepFirstColour(progress_);
    }

    const Real* solution(std::int64_t /*done*/) override {
        forEach(exec_, static_cast<Index>(x_.size()),
                Unsort<Real>{order_.data(), inner_.first, old_.data(), sorted_.data(), x_.data()});
        return x_.data();
    }

private:
    void chooseColours(SetupContext& setup) {
        const CancelScope scope(setup.control, "Colouring");
        Colouring colouring = colourGreedily(setup.matrix.sparseHost());
        order_ = Buffer<Index>(exec_, colouring.order);
        colours_ = std::move(colouring.colours);
        inner_ = {colours_.front().count, std::max(0, colours_.back().first - colours_.front().count)};
    }

    void cutIntoBlocks(SetupContext& setup) {
        const CancelScope scope(setup.control, "Sorting by colour");
        const Renumbered sorted(exec_, setup.matrix.csr(), order_);
        blocks_.reserve(colours_.size());
        blocks_.emplace_back(exec_, sorted.rows(colours_.front(), Entries::all));
        if (inner_.count > 0) {
            upper_.emplace(exec_, sorted.rows(inner_, Entries::fromDiagonal));
            const auto lower = sorted.rows(inner_, Entries::beforeDiagonal);
            for (const auto [first, count] : std::span(colours_).subspan(1, colours_.size() - 2))
                blocks_.emplace_back(exec_, lower, Packing::best, RowRange{first - inner_.first, count});
        }
        if (colours_.size() > 1)
            blocks_.emplace_back(exec_, sorted.rows(colours_.back(), Entries::all));
    }

    void sort(const Real* from, const Buffer<Real>& to) {
        forEach(exec_, static_cast<Index>(to.size()), Gather<Real>{order_.data(), from, to.data()});
    }

    Rows<Real> rowsOf(std::size_t colour) const {
        const Index first = colours_[colour].first;
        return {b_.data() + first, inverseDiagonal_.data() + first, static_cast<Real>(omega_), sorted_.data() + first};
    }

    void sweepFirstColour(Progress* progress) {
        multiply(blocks_.front(), sorted_.data(), RelaxOuter<Real, true>{rowsOf(0), old_.data()},
                 AddSquares{squares_.data(), 1, progress});
    }

    void addCost(IterationCost& cost) const {
        cost.products += 1;
        // b and the diagonal are read; x is read by its own colour and by the others, and is written.
        cost.bytes += static_cast<double>(5 * b_.bytes() + old_.bytes() + 4 * lowerRest_.bytes());
        for (const Operator<Real>& block : blocks_)
            cost.bytes += block.bytes();
        if (upper_)
            cost.bytes += upper_->bytes();
    }

    Executor& exec_;
    Progress* progress_;
    double omega_;
    Buffer<Index> order_; ///< the unknown at each position
    std::vector<RowRange> colours_;
    RowRange inner_; ///< the rows of all colours but the first and the last
    Buffer<Real> inverseDiagonal_, b_, sorted_, x_, old_, lowerRest_, upperProduct_;
    Buffer<double> squares_;
    std::vector<Operator<Real>> blocks_;
    std::optional<Operator<Real>> upper_;
};

template <class Real>
class SerialGaussSeidel final : public IterativeMethod<Real> {
public:
    explicit SerialGaussSeidel(Setup<Real>& setup)
        : matrix_(setup.matrix.host()), a_(setup.product()), progress_(setup.progress),
          inverseDiagonal_(setup.inverseDiagonal()), x_(setup.vector()) {
        if (setup.exec.onGpu())
            throw Unsuitable(Reason::serialOnGpu);
        // The sweep reads the rows as they were given; a product then finds the residual.
        const std::size_t given = matrix_.values.size() * sizeof(double) + matrix_.columns.size() * sizeof(Index);
        setup.record.cost.products += 2;
        setup.record.cost.bytes += a_->bytes() + static_cast<double>(given + 6 * x_.bytes());
    }

    void start(const Real* b) override {
        b_ = b;
        x_.clear();
    }

    void step(std::int64_t /*done*/) override {
        Real* x = x_.data();
        for (Index row = 0; row < matrix_.rows; ++row) {
            Real r = b_[row];
            matrix_.forEachInRow(row, [&](Index column, double a) { r -= static_cast<Real>(a) * x[column]; });
            x[row] += inverseDiagonal_.data()[row] * r;
        }
        multiply(*a_, x, ResidualSquare<Real>{b_}, RecordNorm{progress_});
    }

    const Real* solution(std::int64_t /*done*/) override { return x_.data(); }

private:
    const Matrix& matrix_;
    std::shared_ptr<const Operator<Real>> a_;
    Progress* progress_;
    Buffer<Real> inverseDiagonal_, x_;
    const Real* b_ = nullptr;
};

} // namespace

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeMulticolourSor(Setup<Real>& setup, double omega) {
    return std::make_unique<MulticolourSor<Real>>(setup, omega);
}

template <class Real>
std::unique_ptr<IterativeMethod<Real>> makeSerialGaussSeidel(Setup<Real>& setup) {
    return std::make_unique<SerialGaussSeidel<Real>>(setup);
}

template std::unique_ptr<IterativeMethod<double>> makeMulticolourSor(Setup<double>&, double);
template std::unique_ptr<IterativeMethod<float>> makeMulticolourSor(Setup<float>&, double);
template std::unique_ptr<IterativeMethod<double>> makeSerialGaussSeidel(Setup<double>&);
template std::unique_ptr<IterativeMethod<float>> makeSerialGaussSeidel(Setup<float>&);

} // namespace residua
