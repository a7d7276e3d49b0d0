#include "kernels/sparse/operator.hpp"

#include "kernels/exec/loops.cuh"
#include "kernels/exec/scan.hpp"
#include "kernels/sparse/packing.cuh"

#include <bit>

namespace residua {
namespace {

using namespace packing;

template <class From, class To>
struct Convert {
    const From* from;
    To* to;
    RESIDUA_HD void operator()(Index i) const { to[i] = static_cast<To>(from[i]); }
};

/// `items` themselves if they will do and no copy is asked for; otherwise a copy in `storage`.
template <class From, class To>
const To* keep(Executor& exec, const From* items, Index count, bool copies, Buffer<To>& storage) {
    if constexpr (std::is_same_v<From, To>)
        if (!copies)
            return items;
    storage = Buffer<To>(exec, count);
    forEach(exec, count, Convert<From, To>{items, storage.data()});
    return storage.data();
}

struct RowLength {
    CsrView rows;
    RESIDUA_HD Largest<Index> operator()(Index row) const { return {rows.length(row)}; }
};

int lanesForRowsOf(std::int64_t length) {
    return static_cast<int>(std::bit_floor(static_cast<std::uint64_t>(std::clamp<std::int64_t>(length / 2, 1, 32))));
}

} // namespace

template <class Real>
Operator<Real>::Operator(Executor& exec, std::shared_ptr<const DeviceCsr> matrix, Packing packing,
                         std::optional<RowRange> range)
    : exec_(&exec) {
    const auto [first, count] = range.value_or(RowRange{0, matrix->rows});
    const Index begin = range ? matrix->start.read(first) : 0;
    const Index entries = (range ? matrix->start.read(first + count) : matrix->entries()) - begin;
    CsrView rows = matrix->view();
    rows.rows = count;
    rows.start += first;
    view_.rows = count;
    view_.cols = matrix->cols;
    view_.rowCost = 1 + entries / (count + 1);
    // A thread a row cannot fill a GPU when the rows are few and long. And a product waits for its longest row, so a
    // hub needs more lanes than the others.
    constexpr Index rowsInFlight = 16384, shortestHub = 1024;
    const bool fewAndLong = exec.onGpu() && view_.rowCost > 16 && count < 512 * exec.multiprocessors();
    const auto hubCost = [&]() -> std::int64_t {
        const Index longest = exec.onGpu() ? sumOf(exec, count, RowLength{rows}).value : 0;
        return longest < shortestHub ? 0 : std::int64_t{longest} * rowsInFlight / (entries + 1);
    }();
    if (packing == Packing::best && !fewAndLong && hubCost < 4 &&
        (tryDiagonals(rows, entries) || trySlicing(rows, entries)) && view_.layout != Layout::slicedInPlace)
        return;

    // A few rows must not keep a matrix alive whose other rows have been packed.
    const bool copies = packing == Packing::best && count < matrix->rows;
    readRows(rows, begin, entries, copies);
    view_.lanes = packing == Packing::plain ? 1 : lanesForRowsOf(std::max(view_.rowCost, hubCost));
    if (!copies)
        source_ = std::move(matrix);
}

template <class Real>
Operator<Real>::Operator(Executor& exec, const Matrix& dense) : exec_(&exec) {
    view_.rows = dense.rows;
    view_.cols = dense.cols;
    view_.rowCost = dense.cols;
    view_.lanes = lanesForRowsOf(dense.cols);
    if constexpr (std::is_same_v<Real, double>) {
        values_ = Buffer<double>::mirror(exec, dense.values);
    } else {
        values_ = Buffer<Real>(exec, dense.values.size());
        constexpr std::size_t piece = 1 << 20;
        for (std::size_t first = 0; first < dense.values.size(); first += piece) {
            const auto part = std::span(dense.values).subspan(first, std::min(piece, dense.values.size() - first));
            values_.upload(std::vector<Real>(part.begin(), part.end()), first);
        }
    }
    view_.values = values_.data();
    bytes_ = static_cast<double>(values_.bytes());
}

template <class Real>
void Operator<Real>::readRows(const CsrView& rows, Index firstEntry, Index entries, bool copies) {
    bytes_ =
        static_cast<double>(entries) * (sizeof(Real) + sizeof(Index)) + static_cast<double>(rows.rows) * sizeof(Index);

    view_.firstEntry = firstEntry;
    view_.start = keep(*exec_, rows.start, rows.rows + 1, copies, start_);
    view_.columns = keep(*exec_, rows.columns + firstEntry, entries, copies, columns_);
    view_.values = keep(*exec_, rows.values + firstEntry, entries, copies, values_);
}

template <class Real>
bool Operator<Real>::chooseIfItFits(Layout layout, std::size_t bytes) {
    constexpr std::size_t worthAsking = 8 << 20;
    // The other half is for the preconditioner and the vectors that follow.
    const bool fits = exec_->onGpu() || bytes < worthAsking || bytes <= freeHostBytes() / 2;
    view_.layout = fits ? layout : Layout::slicedInPlace;
    return fits;
}

template <class Real>
bool Operator<Real>::tryDiagonals(const CsrView& rows, Index entries) {
    Executor& exec = *exec_;
    const auto slices = static_cast<Index>(divideUp(rows.rows, sliceRows));
    const std::int64_t cost = sliceRows * view_.rowCost;
    const auto widthOf = [&](bool oneValueEach, int most) {
        const ListDiagonals<Real> list{rows, oneValueEach, most};
        const int atLeast = exec.onGpu() ? 0
                                         : sumOf(exec, slices / Sampled<ListDiagonals<Real>>::stride,
                                                 Sampled<ListDiagonals<Real>>{list}, cost)
                                               .value;
        return atLeast > most ? atLeast : sumOf(exec, slices, list, cost).value;
    };
    const auto most = static_cast<int>(std::min<std::int64_t>(2 * view_.rowCost + 4, mostDiagonals));
    const int plainWidth = widthOf(false, most);
    if (plainWidth > most)
        return false;
    const int sharedWidth = widthOf(true, most);
    const bool oneValueEach = sharedWidth <= most;
    // Past this the gaps in the diagonals take more room than indices would.
    if (!oneValueEach && 2 * plainWidth > 3 * view_.rowCost)
        return false;

    const int width = oneValueEach ? sharedWidth : plainWidth;
    const std::size_t diagonals = static_cast<std::size_t>(slices) * width,
                      values = oneValueEach ? 0 : diagonals * sliceRows;
    if (!chooseIfItFits(oneValueEach ? Layout::constantDiagonals : Layout::diagonals,
                        diagonals * sizeof(Diagonal<Real>) + values * sizeof(Real)))
        return true;

    view_.width = width;
    diagonals_ = Buffer<Diagonal<Real>>::zeros(exec, diagonals);
    values_ = Buffer<Real>(exec, values);
    sumOf(exec, slices, ListDiagonals<Real>{rows, oneValueEach, view_.width, diagonals_.data(), values_.data()}, cost);
    view_.diagonals = diagonals_.data();
    view_.values = values_.data();
    bytes_ = static_cast<double>(diagonals_.bytes() + (oneValueEach ? 0 : entries * sizeof(Real)));
    return true;
}

template <class Real>
bool Operator<Real>::trySlicing(const CsrView& rows, Index entries) {
    Executor& exec = *exec_;
    const Buffer<Index> counts(exec, rows.rows);
    Runs runs{rows, view_.cols, view_.rowCost > 4 * longRun && view_.cols >= longRun ? longRun : 1};
    const auto countRuns = [&] { return sumOf(exec, rows.rows, CountRuns{runs, counts.data()}, view_.rowCost); };
    // Most matrices have no runs, as a sample shows.
    if (const Index samples = rows.rows / Sampled<CountRuns>::stride;
        samples > 100 && runs.length > 1 &&
        static_cast<double>(sumOf(exec, samples, Sampled<CountRuns>{{runs, counts.data()}}, view_.rowCost).runs) *
                Sampled<CountRuns>::stride * longRun >
            1.5 * entries)
        runs.length = 1;
    RunTotals totals = countRuns();
    if (static_cast<double>(totals.runs) * runs.length > 1.15 * entries) {
        runs.length = 1;
        totals = countRuns();
    }

    OperatorView<Real> view = view_;
    const auto slices = static_cast<Index>(divideUp(rows.rows, sliceRows));
    Buffer<Index> start(exec, slices + 1);
    Buffer<std::uint8_t> order;
    const auto measure = [&] {
        forEach(exec, slices, MeasureSlice<Real>{view, counts.data(), start.data()}, sliceRows);
        return countsToStarts(exec, start) * sliceRows;
    };
    std::int64_t padded = measure();
    const auto padsPast = [&](double factor) {
        return static_cast<double>(padded) > factor * static_cast<double>(totals.runs);
    };
    if (padsPast(1.1)) {
        order = Buffer<std::uint8_t>(exec, static_cast<std::size_t>(slices) * sliceRows);
        forEach(exec, slices * sliceRows, PlaceRow{counts.data(), rows.rows, order.data()}, windowRows / 4);
        view.order = order.data();
        padded = measure();
    }
    const bool hasOffsets =
        totals.reach.value <= std::numeric_limits<std::int16_t>::max() - windowRows - longRun && rows.rows <= view.cols;
    const std::size_t bytesARun = runs.length * sizeof(Real) + (hasOffsets ? sizeof(std::int16_t) : sizeof(Index));
    if (padsPast(exec.onGpu() ? 1.6 : 1.25))
        return false;
    order_ = std::move(order);
    view_.order = order_.data();
    if (!chooseIfItFits(Layout::sliced, padded * bytesARun))
        return true;

    if (hasOffsets)
        offsets_ = Buffer<std::int16_t>(exec, padded);
    else
        columns_ = Buffer<Index>(exec, padded);
    values_ = Buffer<Real>(exec, padded * runs.length);
    start_ = std::move(start);
    view_.run = runs.length;
    view_.start = start_.data();
    view_.columns = columns_.data();
    view_.offsets = offsets_.data();
    view_.values = values_.data();
    forEach(exec, slices * sliceRows,
            FillSlicedRow<Real>{runs, view_, columns_.data(), offsets_.data(), values_.data()}, view_.rowCost);
    bytes_ = static_cast<double>(values_.bytes() + columns_.bytes() + offsets_.bytes() + order_.bytes());
    return true;
}

template class Operator<double>;
template class Operator<float>;

} // namespace residua
