#include "kernels/exec/device.hpp"
#include "kernels/sparse/compress.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace residua {
namespace {

using Entries = std::vector<Matrix::Entry>;
using Places = std::map<std::pair<Index, Index>, double>;
constexpr Index size = 9000;

/// Below the diagonal, with empty rows, zeros, and repeats whose sum depends on their order. Either banded and in
/// order, or in no order and with a long row.
Entries awkwardEntries(bool byColumns) {
    std::mt19937 random(1);
    Entries entries(120'000);
    for (Matrix::Entry& entry : entries) {
        const auto column = static_cast<Index>(100 + random() % (size - 200));
        const auto row = static_cast<Index>(!byColumns && random() % 20 == 0 ? size - 2 : column + random() % 9);
        entry = {row, column, (static_cast<double>(random() % 5) - 2) * std::pow(1e9, random() % 3) / 3};
    }
    if (byColumns)
        std::ranges::stable_sort(entries, {}, &Matrix::Entry::column);
    return entries;
}

Places sumOneByOne(const Entries& entries, Symmetry symmetry) {
    Places sums;
    for (const auto [row, column, value] : entries) {
        sums[{row, column}] += value;
        if (symmetry != Symmetry::general && row != column)
            sums[{column, row}] += symmetry == Symmetry::skew ? -value : value;
    }
    return sums;
}

TEST(Compress, SumsRepeatsInTheirOrderOnAnyNumberOfThreads) {
    for (const bool byColumns : {false, true})
        for (const Symmetry symmetry : {Symmetry::general, Symmetry::symmetric, Symmetry::skew}) {
            const Entries entries = awkwardEntries(byColumns);
            Matrix expected{size, size, std::vector<Index>(size + 1), {}, {}};
            for (const auto& [place, sum] : sumOneByOne(entries, symmetry))
                if (sum != 0) {
                    ++expected.rowStart[place.first + 1];
                    expected.columns.push_back(place.second);
                    expected.values.push_back(sum);
                }
            for (Index row = 0; row < size; ++row)
                expected.rowStart[row + 1] += expected.rowStart[row];
            for (const int threads : {1, 2, 7}) {
                setHostThreads(threads);
                const Matrix found = compressEntries(size, size, entries, symmetry, TaskControl::none());
                EXPECT_TRUE(found.rowStart == expected.rowStart && found.columns == expected.columns &&
                            found.values == expected.values)
                    << threads << " threads, symmetry " << static_cast<int>(symmetry);
            }
        }
    setHostThreads(0);
}

TEST(Compress, ListsEachEdgeOnceOnAnyNumberOfThreads) {
    const Entries entries = awkwardEntries(false);
    std::vector<Digraph::Edge> edges;
    for (const Matrix::Entry& entry : entries)
        edges.push_back({entry.row, entry.column});
    std::vector<std::vector<Index>> expected(size);
    for (const auto& [place, sum] : sumOneByOne(entries, Symmetry::general))
        expected[place.first].push_back(place.second);
    for (const int threads : {1, 2, 7}) {
        setHostThreads(threads);
        const Digraph graph = compressEdges(size, edges, TaskControl::none());
        for (Index v = 0; v < size; ++v)
            ASSERT_TRUE(std::ranges::equal(graph.successors(v), expected[v])) << v << ", " << threads << " threads";
    }
    setHostThreads(0);
}

TEST(Compress, ReportsMoreOftenOnMoreEdgesAndStopsAtAnyReport) {
    struct Canceller : TaskControl {
        int reports = 0, cancelAt = -1;
        void report(std::string_view /*stage*/, double /*fraction*/) override {
            if (++reports == cancelAt)
                throw Cancelled();
        }
    };
    setHostThreads(2);
    std::vector<Digraph::Edge> edges(3'000'000);
    for (Index k = 0; k < std::ssize(edges); ++k)
        edges[k] = {k % size, k % 7};
    Canceller few, many;
    compressEdges(size, std::span(edges).first(1000), few);
    compressEdges(size, edges, many);
    EXPECT_GE(many.reports, few.reports + 8);
    for (int cancelAt = 1; cancelAt <= many.reports; cancelAt += 3) {
        Canceller control;
        control.cancelAt = cancelAt;
        EXPECT_THROW(compressEdges(size, edges, control), Cancelled);
    }
    setHostThreads(0);
}

} // namespace
} // namespace residua
