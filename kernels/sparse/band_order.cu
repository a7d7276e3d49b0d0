// The order of Cuthill and McKee (1969), without its sorting by degree.

#include "kernels/sparse/band_order.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops.cuh"
#include "kernels/exec/scan.hpp"

#include <cmath>

namespace residua {
namespace {

Index searchSerially(const LevelSearch& search) {
    const CsrView& a = search.a;
    search.order[0] = search.root;
    search.parent[search.root] = LevelSearch::beforeAll;
    Index position = 0, end = 1;
    for (Index level = 0; position < end && level < search.mostLevels; ++level)
        for (const Index levelEnd = end; position < levelEnd; ++position) {
            checkCancelAt(position);
            // The rows lie anywhere in memory, but are known well ahead.
            constexpr Index ahead = 8;
            __builtin_prefetch(a.start + search.order[std::min(position + 2 * ahead, end - 1)]);
            __builtin_prefetch(a.columns + a.start[search.order[std::min(position + ahead, end - 1)]]);
            const Index row = search.order[position];
            for (const Index column : std::span(a.columns + a.start[row], a.length(row)))
                if (search.parent[column] == LevelSearch::unreached) {
                    search.parent[column] = position;
                    search.order[end++] = column;
                }
        }
    return position < end ? 0 : end;
}

struct Survey {
    Largest<std::int64_t> longest; ///< a row's length above its number
    std::int64_t scattered = 0;

    RESIDUA_HD Survey& operator+=(const Survey& other) {
        longest += other.longest;
        scattered += other.scattered;
        return *this;
    }
};

/// A row is scattered if it reaches past a 16-bit offset, and, unlike a stencil's, not as far as the row before it.
struct SurveyRow {
    CsrView a;

    RESIDUA_HD Index reach(Index row) const {
        if (row < 0 || a.length(row) == 0)
            return 0;
        const Index left = row - a.columns[a.start[row]], right = a.columns[a.start[row + 1] - 1] - row;
        return left > right ? left : right;
    }
    RESIDUA_HD Survey operator()(Index row) const {
        const Index own = reach(row);
        return {{std::int64_t{a.length(row)} << 32 | row}, own >= 1 << 15 && own != reach(row - 1) ? 1 : 0};
    }
};

struct MarkUnreached {
    const Index* parent;
    Index* marks;
    RESIDUA_HD void operator()(Index row) const { marks[row] = parent[row] == LevelSearch::unreached ? 1 : 0; }
};

struct ListUnreached {
    const Index *parent, *places;
    Index* list;
    RESIDUA_HD void operator()(Index row) const {
        if (parent[row] == LevelSearch::unreached)
            list[places[row]] = row;
    }
};

} // namespace

Buffer<Index> bandOrder(Executor& exec, const DeviceCsr& matrix) {
    constexpr std::int64_t longestAllowed = 1024;
    const Survey survey = sumOf(exec, matrix.rows, SurveyRow{matrix.view()});
    if (survey.scattered <= matrix.rows / 8 || survey.longest.value >> 32 > longestAllowed)
        return {};

    Buffer<Index> order(exec, matrix.rows);
    const Buffer<Index> parent(exec, matrix.rows);
    const auto searchFrom = [&](Index root) {
        const auto mostLevels = static_cast<Index>(4 * std::sqrt(matrix.rows));
        const LevelSearch search{matrix.view(), root, mostLevels, order.data(), parent.data()};
        fill(exec, parent, LevelSearch::unreached);
#if RESIDUA_CUDA
        if (exec.onGpu())
            return cuda::run(exec, search);
#endif
        return searchSerially(search);
    };
    // The longest row is no isolated one, and the search from it ends at the rim. With one-way entries there may be no
    // way back from there.
    const auto middle = static_cast<Index>(survey.longest.value & 0xffffffff);
    const Index fromMiddle = searchFrom(middle);
    if (fromMiddle == 0)
        return {};
    Index count = searchFrom(order.read(fromMiddle - 1));
    if (count <= fromMiddle / 2)
        count = searchFrom(middle);

    if (count < matrix.rows) {
        Buffer<Index> places(exec, matrix.rows + 1);
        forEach(exec, matrix.rows, MarkUnreached{parent.data(), places.data()});
        countsToStarts(exec, places);
        forEach(exec, matrix.rows, ListUnreached{parent.data(), places.data(), order.data() + count});
    }
    return order;
}

} // namespace residua
