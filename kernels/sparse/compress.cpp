#include "kernels/sparse/compress.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/pool_host.hpp"

#include <atomic>
#include <bit>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace residua {
namespace {

using Entry = Matrix::Entry;
using Edge = Digraph::Edge;

constexpr std::int64_t worthThreads = 100'000;

/// What RowSort needs to know of a matrix.
struct EntryRows {
    using Item = Entry;
    using Scratch = std::vector<std::pair<Index, double>>;
    static constexpr std::string_view stage = "Sorting the entries";
    static constexpr std::string_view limit = "A sparse matrix holds at most 2,147,483,647 entries.";

    Matrix& matrix;
    Symmetry symmetry;

    static Index rowOf(const Entry& entry) { return entry.row; }
    template <class Visit>
    void expand(const Entry& entry, const Visit& visit) const {
        visit(entry);
        if (symmetry != Symmetry::general && entry.row != entry.column)
            visit(Entry{entry.column, entry.row, symmetry == Symmetry::skew ? -entry.value : entry.value});
    }
    template <class Change>
    void forArrays(const Change& change) const {
        change(matrix.columns);
        change(matrix.values);
    }
    void put(Index position, const Entry& entry) const {
        matrix.columns[position] = entry.column;
        matrix.values[position] = entry.value;
    }

    /// Sorts a row in place, sums its repeats, drops its zeros, and returns its new end.
    Index tidy(Index begin, Index end, Scratch& entries) const {
        Index* columns = matrix.columns.data();
        double* values = matrix.values.data();
        if (std::adjacent_find(columns + begin, columns + end, std::greater_equal{}) == columns + end &&
            std::find(values + begin, values + end, 0.0) == values + end)
            return end;
        sort(begin, end, entries);
        Index kept = begin;
        for (Index k = begin; k < end;) {
            const Index column = columns[k];
            double sum = 0;
            for (; k < end && columns[k] == column; ++k)
                sum += values[k];
            if (sum != 0)
                put(kept++, {0, column, sum});
        }
        return kept;
    }

    /// Stable. A short row is sorted by insertion, as stable_sort allocates.
    void sort(Index begin, Index end, Scratch& entries) const {
        constexpr Index shortRow = 32;
        const Index* columns = matrix.columns.data();
        const double* values = matrix.values.data();
        if (end - begin <= shortRow) {
            for (Index k = begin + 1; k < end; ++k) {
                const Entry entry{0, columns[k], values[k]};
                Index hole = k;
                for (; hole > begin && columns[hole - 1] > entry.column; --hole)
                    put(hole, {0, columns[hole - 1], values[hole - 1]});
                put(hole, entry);
            }
            return;
        }
        entries.clear();
        for (Index k = begin; k < end; ++k)
            entries.emplace_back(columns[k], values[k]);
        std::ranges::stable_sort(entries, {}, &Scratch::value_type::first);
        for (const auto& [column, value] : entries)
            put(begin++, {0, column, value});
    }
};

/// The same of a graph.
struct EdgeRows {
    using Item = Edge;
    struct Scratch {};
    static constexpr std::string_view stage = "Sorting the edges";
    static constexpr std::string_view limit = "A graph holds at most 2,147,483,647 edges.";

    std::vector<Index>& targets;

    static Index rowOf(Edge edge) { return edge.source; }
    template <class Visit>
    void expand(Edge edge, const Visit& visit) const {
        visit(edge);
    }
    template <class Change>
    void forArrays(const Change& change) const {
        change(targets);
    }
    void put(Index position, Edge edge) const { targets[position] = edge.target; }
    Index tidy(Index begin, Index end, Scratch& /*unused*/) const {
        Index* all = targets.data();
        std::sort(all + begin, all + end);
        return static_cast<Index>(std::unique(all + begin, all + end) - all);
    }
};

/// A stable counting sort that needs neither atomics nor counters for each thread. If the list is roughly in order, as
/// most files are, each thread owns a range of rows and reads the slices that touch it. Otherwise runs of rows are
/// dealt out to bins in turn; the threads each sort a slice by bin, in their caches, and then each take some bins.
template <class Rows>
class RowSort {
    using Item = Rows::Item;

public:
    RowSort(Rows rows, Index count, std::span<const Item> items, TaskControl& control)
        : rows_(rows), count_(count), items_(items), control_(control),
          threads_(std::ssize(items) > worthThreads ? hostThreads() : 1), bins_(std::bit_ceil(4U * threads_)),
          runBits_(std::max<int>(4, std::bit_width(itemsInRun * count / (items.size() + 1)))),
          slices_(threads_ > 1 ? threads_ : 0) {
        // A sample tells most lists that are out of order.
        if (threads_ > 1 && !slicesOfRanges(31).empty())
            slicesOfRanges_ = slicesOfRanges(1);
        if (slicesOfRanges_.empty())
            for (Slice& slice : slices_)
                slice = {UnsetVector<Item>(2 * sliceItems), std::vector<Index>(bins_ + 2)};
    }

    /// Fills the arrays of `rows`, and returns where each row starts.
    std::vector<Index> run() {
        // Two places ahead, so that the cursors, one place ahead, end up as the starts.
        std::vector<Index> start;
        growTo(start, std::size_t{2} + count_, control_, Rows::stage);
        // Without a sign, too large a count wraps around until it is refused.
        auto* counts = reinterpret_cast<unsigned*>(start.data() + 2);
        const std::int64_t total =
            forEachItem([=](const Item& item) { ++counts[Rows::rowOf(item)]; },
                        [=](Index /*soon*/, Index later) { __builtin_prefetch(counts + later); });
        if (total > std::numeric_limits<Index>::max())
            throw std::length_error(std::string(Rows::limit));
        std::partial_sum(start.begin(), start.end(), start.begin());

        rows_.forArrays([&](auto& array) { growTo(array, total, control_, Rows::stage); });
        Index* cursors = start.data() + 1;
        forEachItem([rows = rows_, cursors](const Item& item) { rows.put(cursors[Rows::rowOf(item)]++, item); },
                    [rows = rows_, cursors](Index soon, Index later) {
                        __builtin_prefetch(cursors + later);
                        rows.forArrays([&](auto& array) { __builtin_prefetch(array.data() + cursors[soon]); });
                    });
        start.pop_back();
        tidyRows(start);
        return start;
    }

private:
    static constexpr std::size_t sliceItems = 1 << 15, itemsInRun = 512, slicesBetweenReports = 32;
    static constexpr Index rowsInChunk = 256;

    struct Slice {
        UnsetVector<Item> items;
        std::vector<Index> start; ///< of each bin
    };

    void inParallel(std::int64_t chunks, const std::function<void(std::int64_t)>& body) const {
        host::shareOut(chunks, threads_ > 1 ? host::Sharing::helping : host::Sharing::none, body);
    }

    std::span<const Item> sliceAt(std::size_t first) const {
        return first < items_.size() ? items_.subspan(first, std::min(sliceItems, items_.size() - first))
                                     : std::span<const Item>();
    }

    template <class Visit>
    void forEachInSlice(std::size_t first, const Visit& visit) const {
        const Rows rows = rows_;
        for (const Item& item : sliceAt(first))
            rows.expand(item, visit);
    }

    /// Tells `foresee` of two rows to come, so that items in no order need not wait for memory one by one.
    template <class Visit, class Foresee>
    [[gnu::flatten]] static void forEachForeseeing(std::span<const Item> items, const Visit& visit,
                                                   const Foresee& foresee) {
        constexpr std::size_t lead = 16;
        for (std::size_t k = 0; k < items.size(); ++k) {
            if (k + 2 * lead < items.size())
                foresee(Rows::rowOf(items[k + lead]), Rows::rowOf(items[k + 2 * lead]));
            visit(items[k]);
        }
    }

    Index firstRowOf(std::int64_t range) const { return static_cast<Index>(count_ * range / threads_); }

    /// For each thread's rows, which of every so many slices touch them. Nothing if that is too many for one thread.
    std::vector<std::vector<std::size_t>> slicesOfRanges(std::size_t step) const {
        const auto samples = static_cast<std::size_t>(divideUp(items_.size(), step * sliceItems));
        std::vector<std::pair<Index, Index>> spans(samples);
        for (std::size_t first = 0; first < samples; first += threads_ * slicesBetweenReports) {
            control_.report(Rows::stage, -1);
            const std::size_t end = std::min(samples, first + threads_ * slicesBetweenReports);
            inParallel(end - first, [&](std::size_t offset) {
                const std::size_t k = first + offset;
                Index lowest = count_, highest = 0;
                forEachInSlice(k * step * sliceItems, [&](const Item& item) {
                    lowest = std::min(lowest, Rows::rowOf(item));
                    highest = std::max(highest, Rows::rowOf(item));
                });
                spans[k] = {lowest, highest};
            });
        }
        std::vector<std::vector<std::size_t>> slices(threads_);
        for (int range = 0; range < threads_; ++range) {
            for (std::size_t k = 0; k < samples; ++k)
                if (spans[k].second >= firstRowOf(range) && spans[k].first < firstRowOf(range + 1))
                    slices[range].push_back(k * step * sliceItems);
            if (slices[range].size() > 3 * samples / (2 * threads_) + 1 + samples / 16)
                return {};
        }
        return slices;
    }

    template <class Visit>
    std::int64_t forEachItemByRange(const Visit& visit) const {
        std::atomic<std::int64_t> total = 0;
        const std::size_t most = std::ranges::max_element(slicesOfRanges_, {}, std::ranges::size)->size();
        for (std::size_t first = 0; first < most; first += slicesBetweenReports) {
            control_.report(Rows::stage, -1);
            inParallel(threads_, [&](std::int64_t range) {
                std::int64_t visited = 0;
                const std::vector<std::size_t>& slices = slicesOfRanges_[range];
                const Index begin = firstRowOf(range), end = firstRowOf(range + 1);
                for (std::size_t k = first; k < std::min(slices.size(), first + slicesBetweenReports); ++k)
                    forEachInSlice(slices[k], [&visited, begin, end, visit](const Item& item) {
                        if (Rows::rowOf(item) >= begin && Rows::rowOf(item) < end) {
                            visit(item);
                            ++visited;
                        }
                    });
                total += visited;
            });
        }
        return total;
    }

    void sortByBin(std::size_t first, Slice& slice) const {
        const auto binOf = [bits = runBits_, mask = bins_ - 1](const Item& item) {
            return std::int64_t{Rows::rowOf(item)} >> bits & mask;
        };
        Index* start = slice.start.data();
        Item* sorted = slice.items.data();
        std::ranges::fill(slice.start, 0);
        forEachInSlice(first, [=](const Item& item) { ++start[binOf(item) + 2]; });
        std::partial_sum(slice.start.begin(), slice.start.end(), start);
        forEachInSlice(first, [=](const Item& item) { sorted[start[binOf(item) + 1]++] = item; });
    }

    /// Visits the items of a row in their order and never two at once. Returns the number of all items.
    template <class Visit, class Foresee>
    std::int64_t forEachItem(const Visit& visit, const Foresee& foresee) {
        if (!slicesOfRanges_.empty())
            return forEachItemByRange(visit);
        std::int64_t total = 0;
        for (std::size_t first = 0; first < items_.size(); first += threads_ * sliceItems) {
            control_.report(Rows::stage, -1);
            if (threads_ == 1) {
                const auto visitAndCount = [&](const Item& item) {
                    visit(item);
                    ++total;
                };
                forEachForeseeing(
                    sliceAt(first), [&](const Item& item) { rows_.expand(item, visitAndCount); }, foresee);
                continue;
            }
            inParallel(threads_, [&](std::size_t k) { sortByBin(first + k * sliceItems, slices_[k]); });
            inParallel(bins_, [&](std::size_t bin) {
                for (const Slice& slice : slices_)
                    forEachForeseeing(
                        {slice.items.data() + slice.start[bin], slice.items.data() + slice.start[bin + 1]}, visit,
                        foresee);
            });
            for (const Slice& slice : slices_)
                total += slice.start.back();
        }
        return total;
    }

    /// Calls visit(first row, end row) for portions that take a thread some milliseconds.
    template <class Visit>
    void inPortions(const std::vector<Index>& start, const Visit& visit) const {
        const std::int64_t portion = std::int64_t{threads_} << 19;
        for (Index first = 0, end = 0; first < count_; first = end) {
            control_.report(Rows::stage, -1);
            const auto last = start.begin() + std::min<std::int64_t>(count_, first + portion);
            end = static_cast<Index>(std::lower_bound(start.begin() + first + 1, last, start[first] + portion) -
                                     start.begin());
            visit(first, end);
        }
    }

    void tidyRows(std::vector<Index>& start) const {
        std::vector<Index> ends;
        growTo(ends, count_, control_, Rows::stage);
        inPortions(start, [&](Index first, Index end) {
            inParallel(divideUp(end - first, rowsInChunk), [&](std::int64_t chunk) {
                typename Rows::Scratch scratch;
                const Index begin = first + static_cast<Index>(chunk) * rowsInChunk;
                for (Index row = begin; row < end && row - begin < rowsInChunk; ++row)
                    ends[row] = rows_.tidy(start[row], start[row + 1], scratch);
            });
        });
        if (std::equal(ends.begin(), ends.end(), start.begin() + 1))
            return;

        Index filled = 0;
        inPortions(start, [&](Index first, Index end) {
            for (Index row = first; row < end; ++row) {
                const Index begin = std::exchange(start[row], filled);
                if (begin != filled)
                    rows_.forArrays([&](auto& array) {
                        std::copy(array.begin() + begin, array.begin() + ends[row], array.begin() + filled);
                    });
                filled += ends[row] - begin;
            }
        });
        start.back() = filled;
        rows_.forArrays([&](auto& array) { shrinkTo(array, filled); });
    }

    Rows rows_;
    Index count_;
    std::span<const Item> items_;
    TaskControl& control_;
    int threads_;
    unsigned bins_;
    int runBits_; ///< a run of rows, 2 to this power, holds some hundred items and fills a cache line with its counts
    std::vector<Slice> slices_;
    std::vector<std::vector<std::size_t>> slicesOfRanges_;
};

} // namespace

Matrix compressEntries(Index rows, Index cols, std::span<const Entry> entries, Symmetry symmetry,
                       TaskControl& control) {
    Matrix matrix{rows, cols, {}, {}, {}};
    matrix.rowStart = RowSort<EntryRows>({matrix, symmetry}, rows, entries, control).run();
    return matrix;
}

Matrix compressDense(const Matrix& dense, Index nonzeros) {
    Matrix sparse{dense.rows, dense.cols, {0}, {}, {}};
    sparse.columns.reserve(nonzeros);
    sparse.values.reserve(nonzeros);
    for (Index row = 0; row < dense.rows; ++row) {
        checkCancel();
        dense.forEachInRow(row, [&](Index column, double value) {
            sparse.columns.push_back(column);
            sparse.values.push_back(value);
        });
        sparse.rowStart.push_back(static_cast<Index>(sparse.values.size()));
    }
    return sparse;
}

Digraph compressEdges(Index vertices, std::span<const Edge> edges, TaskControl& control) {
    Digraph graph;
    graph.start = RowSort<EdgeRows>({graph.targets}, vertices, edges, control).run();
    return graph;
}

Matrix Matrix::fromEntries(Index rows, Index cols, std::span<const Entry> entries) {
    return compressEntries(rows, cols, entries, Symmetry::general, TaskControl::none());
}

Digraph Digraph::fromEdges(Index vertices, std::span<const Edge> edges) {
    return compressEdges(vertices, edges, TaskControl::none());
}

} // namespace residua
