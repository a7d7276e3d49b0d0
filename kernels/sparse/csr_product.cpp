// Products of sparse matrices, row by row (Gustavson, 1978).

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops.cuh"
#include "kernels/sparse/csr_product_cuda.hpp"

#include <array>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <ranges>

namespace residua {
namespace {

/// `Width` rows that have the same columns, as the unknowns of one node do. Their values lie side by side.
template <int Width>
struct SparseRows {
    using Values = std::array<double, Width>;
    const Index* columns;
    const Values* values;
    Index length;
};

bool haveSameColumns(const CsrView& matrix, Index first, int count) {
    const auto columnsOf = [&](Index row) { return std::span(matrix.columns + matrix.start[row], matrix.length(row)); };
    return first + count <= matrix.rows &&
           std::ranges::all_of(std::views::iota(first + 1, first + count),
                               [&](Index row) { return std::ranges::equal(columnsOf(row), columnsOf(first)); });
}

/// Zeros that cost nothing until they are touched, since a run of rows meets only a band of the columns.
template <class T>
auto lazyZeros(std::size_t count) {
    std::unique_ptr<T[], decltype(&std::free)> zeros(static_cast<T*>(std::calloc(count, sizeof(T))), std::free);
    if (!zeros)
        throw std::bad_alloc();
    return zeros;
}

/// Multiplies a few rows at a time by a matrix. The result's columns come in the order in which they are first met.
template <int Width>
class RowProduct {
public:
    using Values = SparseRows<Width>::Values;

    explicit RowProduct(const DeviceCsr& matrix)
        : matrix_(matrix.view()), slots_(lazyZeros<Slot>(matrix.cols + 1)), columns_(lazyZeros<Index>(matrix.cols + 1)),
          sums_(lazyZeros<Values>(matrix.cols + 1)) {}

    /// The result lasts until the next call.
    SparseRows<Width> of(const SparseRows<Width>& rows) {
        Slot* slots = slots_.get();
        Index* columns = columns_.get();
        const CsrView matrix = matrix_;
        std::int64_t length = 0;
        for (Index k = 0; k < rows.length; ++k) {
            const Values factors = rows.values[k];
            for (Index m = matrix.start[rows.columns[k]], end = matrix.start[rows.columns[k] + 1]; m < end; ++m) {
                // Whether a column is new cannot be foreseen, so it takes no branch.
                Slot& slot = slots[columns[length] = matrix.columns[m]];
                length += 1 - std::exchange(slot.isMet, 1);
                const double value = matrix.values[m];
#pragma GCC unroll 6
                for (int lane = 0; lane < Width; ++lane)
                    slot.sums[lane] += factors[lane] * value;
            }
        }
        for (Index k = 0; k < length; ++k)
            sums_[k] = std::exchange(slots[columns[k]], {}).sums;
        return {columns, sums_.get(), static_cast<Index>(length)};
    }

private:
    struct Slot {
        Values sums;
        Index isMet;
    };

    CsrView matrix_;
    decltype(lazyZeros<Slot>(0)) slots_; ///< for each column
    decltype(lazyZeros<Index>(0)) columns_;
    decltype(lazyZeros<Values>(0)) sums_;
};

/// `first` times `second`, and then times `third` unless that is null. Each run of rows is found once, into arrays of
/// its own.
template <int Width>
DeviceCsr multiplyInGroups(Executor& exec, const DeviceCsr& first, const DeviceCsr& second, const DeviceCsr* third) {
    struct Piece {
        Buffer<Index> columns;
        Buffer<double> values;
        Index used = 0;
    };
    constexpr std::int64_t workAnEntry = 16;
    const std::int64_t rowsEach = (first.rows / (4 * hostThreads() - 3) / Width + 1) * Width;
    std::mutex allocating;
    std::vector<std::vector<Piece>> runs(divideUp(first.rows, rowsEach));
    Buffer<Index> lengths(exec, first.rows + 1);
    CancelScope* scope = CancelScope::current();
    host::inRuns(first.rows, rowsEach, workAnEntry * first.entries(), [&](std::int64_t begin, std::int64_t end) {
        RowProduct<Width> bySecond(second);
        auto byThird = third != nullptr ? std::optional<RowProduct<Width>>(*third) : std::nullopt;
        std::vector<Piece>& run = runs[begin / rowsEach];
        const Index likely = first.start.data()[end] - first.start.data()[begin];
        const CsrView a = first.view();
        std::vector<typename SparseRows<Width>::Values> sideBySide;
        for (auto row = static_cast<Index>(begin); row < end;) {
            checkCancel(scope);
            const int count = row % Width == 0 && haveSameColumns(a, row, Width) ? Width : 1;
            sideBySide.resize(std::max<std::size_t>(sideBySide.size(), a.length(row)));
            for (int lane = 0; lane < count; ++lane)
                for (Index k = 0; k < a.length(row); ++k)
                    sideBySide[k][lane] = a.values[a.start[row + lane] + k];
            SparseRows<Width> found = bySecond.of({a.columns + a.start[row], sideBySide.data(), a.length(row)});
            found = byThird ? byThird->of(found) : found;
            if (const std::int64_t needed = std::int64_t{count} * found.length;
                run.empty() || std::ssize(run.back().columns) - run.back().used < needed) {
                const std::lock_guard lock(allocating);
                const auto room = static_cast<std::size_t>(std::max<std::int64_t>(likely, 8 * needed));
                run.push_back({Buffer<Index>(exec, room), Buffer<double>(exec, room)});
            }
            Piece& piece = run.back();
            for (int lane = 0; lane < count; ++lane) {
                lengths.data()[row++] = found.length;
                for (Index k = 0; k < found.length; ++k) {
                    piece.columns.data()[piece.used + k] = found.columns[k];
                    piece.values.data()[piece.used + k] = found.values[k][lane];
                }
                piece.used += found.length;
            }
        }
    });
    DeviceCsr result = DeviceCsr::withLengths(exec, (third != nullptr ? *third : second).cols, std::move(lengths));
    host::inRuns(first.rows, rowsEach, result.entries(), [&](std::int64_t begin, std::int64_t /*end*/) {
        for (Index at = result.start.data()[begin]; const Piece& piece : runs[begin / rowsEach]) {
            std::copy_n(piece.columns.data(), piece.used, result.columns.data() + at);
            std::copy_n(piece.values.data(), piece.used, result.values.data() + at);
            at += piece.used;
        }
    });
    return result;
}

DeviceCsr multiplyOnHost(Executor& exec, const DeviceCsr& first, const DeviceCsr& second, const DeviceCsr* third) {
    const auto mostlyShare = [&](int width) {
        constexpr int samples = 15;
        const auto shares = [&](std::int64_t k) {
            return haveSameColumns(first.view(), static_cast<Index>(k * (first.rows / width) / samples * width), width);
        };
        return 4 * std::ranges::count_if(std::views::iota(0, samples), shares) > 3 * samples;
    };
    return (mostlyShare(6)   ? multiplyInGroups<6>
            : mostlyShare(3) ? multiplyInGroups<3>
                             : multiplyInGroups<1>)(exec, first, second, third);
}

} // namespace

DeviceCsr multiply(Executor& exec, const DeviceCsr& left, const DeviceCsr& right) {
#if RESIDUA_CUDA
    if (exec.onGpu())
        return cuda::multiply(exec, left, right);
#endif
    return multiplyOnHost(exec, left, right, nullptr);
}

DeviceCsr multiply(Executor& exec, const DeviceCsr& left, const DeviceCsr& middle, const DeviceCsr& right) {
    if (exec.onGpu())
        return multiply(exec, left, multiply(exec, middle, right));
    return multiplyOnHost(exec, left, middle, &right);
}

} // namespace residua
