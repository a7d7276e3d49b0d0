#include "kernels/solvers/direct/factors.hpp"

#include "kernels/exec/backend.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/device.hpp"
#include "kernels/exec/host_pages.hpp"
#include "kernels/solvers/direct/blas_watch.hpp"
#include "kernels/solvers/direct/delayed_zeros.hpp"
#include "kernels/solvers/direct/suitesparse.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/equilibration.hpp"
#include "kernels/sparse/ordering.hpp"
#include "kernels/sparse/structure.hpp"

#include <SuiteSparse_config.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

namespace residua {
namespace {

using suitesparse::Rows;

/// Linux grants more memory than it has. UMFPACK learns its need only as it goes, and must be refused in time.
void* growIfItFits(void* memory, std::size_t bytes) {
    constexpr std::size_t worthAsking = 64 << 20;
    return bytes < worthAsking || bytes < malloc_usable_size(memory) + freeHostBytes() ? std::realloc(memory, bytes)
                                                                                       : nullptr;
}

/// What a factorisation's thread and its caller share.
struct Job {
    Rows rows;
    BlasWatch blas;
    std::atomic<double> operations = 0; ///< as foreseen; zero until then
};

std::once_flag librariesPrepared;
std::atomic<int> jobsUnderWay = 0;

void prepareLibraries() {
    SuiteSparse_config_malloc_func_set([](std::size_t bytes) {
        void* memory = growIfItFits(nullptr, bytes);
        preferHugePages(memory, memory != nullptr ? bytes : 0);
        return memory;
    });
    SuiteSparse_config_realloc_func_set(growIfItFits);
    // At exit OpenBLAS frees its buffers, which a job that is winding up may still use.
    on_exit(
        [](int status, void*) {
            if (jobsUnderWay > 0) {
                std::fflush(nullptr);
                std::_Exit(status);
            }
        },
        nullptr);
}

/// SuiteSparse cannot be interrupted, so it works on a thread of its own, which a cancelled caller leaves to wind up.
template <class Work>
auto runWatched(Rows rows, TaskControl& control, const Work& work) {
    std::call_once(librariesPrepared, prepareLibraries);
    const auto job = std::make_shared<Job>();
    job->rows = std::move(rows);
    const suitesparse::Forecast forecast = [job, threads = hostThreads()](double operations, double bytes) {
        if (job->blas.abandoned)
            throw Cancelled();
        if (const std::size_t free = freeHostBytes(); bytes > static_cast<double>(free))
            throw OutOfMemory(Device::cpu(), static_cast<std::size_t>(bytes), free);
        // The fronts of a smaller job are too narrow to share.
        setBlasThreads(operations > 5e10 ? threads : 1);
        job->operations = operations;
    };
    std::packaged_task task([job, forecast, work] {
        job->blas.attach();

        ++jobsUnderWay;
        const std::unique_ptr<std::atomic<int>, void (*)(std::atomic<int>*)> leave(
            &jobsUnderWay, [](std::atomic<int>* count) { --*count; });
        return work(job->rows, forecast);
    });
    auto result = task.get_future();
    std::thread(std::move(task)).detach();
    try {
        while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
            control.report(job->blas.operations > 0 ? "Factorising" : "Ordering the unknowns",
                           job->operations > 0 ? std::min(1.0, job->blas.operations / job->operations) : -1);
    } catch (const Cancelled&) {
        job->blas.abandoned = true;
        throw;
    }
    return result.get();
}

/// How the matrix is changed for the libraries. Pivots are chosen by their size, so LU needs like sizes.
struct Adjustment {
    double sign = 1;
    Equilibration by; ///< empty for none
};

Rows rowsOf(const Matrix& matrix, const FactorOptions& options, const Adjustment& adjustment, bool triangle) {
    Rows rows{.isComplex = matrix.isComplex && !triangle && adjustment.by.rows.empty() && options.pinned.empty()};
    const Index step = rows.isComplex ? 2 : 1;
    const std::size_t expected = triangle ? matrix.storedEntries() / 2 + matrix.rows : matrix.storedEntries() / step;
    rows.columns.reserve(expected);
    rows.values.reserve(expected * step);
    preferHugePages(rows.columns.data(), expected * sizeof(std::int64_t));
    preferHugePages(rows.values.data(), expected * step * sizeof(double));
    std::vector<bool> isPinned(matrix.rows);
    for (const Index row : options.pinned)
        isPinned[row] = true;
    for (Index row = 0; row < matrix.rows; row += step) {
        checkCancelAt(row);
        matrix.forEachInRow(row, [&](Index column, double value) {
            if (triangle && column > row)
                return;
            if (column == row)
                value *= isPinned[row] ? 2 : 1 + options.shift;
            if (!adjustment.by.rows.empty())
                value = std::ldexp(value, adjustment.by.rows[row] + adjustment.by.columns[column]);
            if (std::ssize(rows.columns) == rows.start.back() || rows.columns.back() != column / step) {
                rows.columns.push_back(column / step);
                rows.values.resize(rows.values.size() + step);
            }
            // The first row of a complex entry's block is (a, -b).
            const Index part = column % step;
            rows.values[rows.values.size() - step + part] = (part == 0 ? adjustment.sign : -1) * value;
        });
        rows.start.push_back(std::ssize(rows.columns));
    }
    return rows;
}

/// Factors of the adjusted matrix that solve with the original.
class AdjustedFactors final : public Factors {
public:
    AdjustedFactors(std::unique_ptr<Factors> inner, Adjustment adjustment, Index rows)
        : Factors(*inner), inner_(std::move(inner)), adjustment_(std::move(adjustment)), given_(rows) {}

    void solve(const double* b, double* x, bool transposed) override {
        const auto scale = [&](const double* from, const std::vector<int>& exponents, double sign, double* to) {
            for (std::size_t k = 0; k < given_.size(); ++k)
                to[k] = exponents.empty() ? sign * from[k] : std::ldexp(from[k], exponents[k]);
        };
        const Equilibration& by = adjustment_.by;
        scale(b, transposed ? by.columns : by.rows, adjustment_.sign, given_.data());
        inner_->solve(given_.data(), x, transposed);
        scale(x, transposed ? by.rows : by.columns, 1, x);
    }

private:
    std::unique_ptr<Factors> inner_;
    Adjustment adjustment_;
    std::vector<double> given_;
};

/// That of the whole diagonal; zero if the matrix cannot be definite, or is unlikely to be since nearly all its rows
/// have a gain, as a wave's do. Cholesky's method would find that out only at its end.
double signIfDefinite(const RowSums& sums) {
    const double sign = sums.diagonal.front() < 0 ? -1 : 1;
    std::size_t gaining = 0;
    for (std::size_t row = 0; row < sums.diagonal.size(); ++row) {
        if (sign * sums.diagonal[row] <= 0)
            return 0;
        gaining += sign * sums.sum[row] < -1e-12 * sums.magnitude[row] ? 1 : 0;
    }
    return 10 * gaining > 9 * sums.diagonal.size() ? 0 : sign;
}

/// The pattern of A + Aᵀ up to the diagonal, for a sparse matrix.
Rows triangleOf(const Matrix& matrix) {
    const Matrix mirrored = hasSymmetricPattern(matrix) ? Matrix() : withSymmetricPattern(matrix);
    const Matrix& pattern = mirrored.rows > 0 ? mirrored : matrix;
    Rows triangle;
    for (Index row = 0; row < pattern.rows; ++row) {
        checkCancelAt(row);
        for (Index k = pattern.rowStart[row]; k < pattern.rowStart[row + 1]; ++k)
            if (pattern.columns[k] < row)
                triangle.columns.push_back(pattern.columns[k]);
        triangle.columns.push_back(row);
        triangle.start.push_back(std::ssize(triangle.columns));
    }
    return triangle;
}

suitesparse::Ordering orderingOf(Rows triangle, bool mayDissect, TaskControl& control) {
    return runWatched(std::move(triangle), control, [=](Rows& rows, const suitesparse::Forecast&) {
        return suitesparse::orderingOf(rows, mayDissect);
    });
}

/// For a saddle point, an order in which the pivots can stay on the diagonal; else none. With zeros there UMFPACK would
/// plan for any exchange of rows, at several times the work.
suitesparse::Ordering saddlePointOrdering(const Matrix& matrix, const RowSums& sums, TaskControl& control) {
    const auto zeros = std::ranges::count(sums.diagonal, 0.0);
    if (zeros == 0 || 2 * zeros > matrix.rows || matrix.isDense() || matrix.isComplex)
        return {};
    Rows triangle = triangleOf(matrix);
    if (2 * (std::ssize(triangle.columns) - matrix.rows) >
        5 * (matrix.storedEntries() - matrix.rows + zeros) / 4) // far from symmetric
        return {};
    suitesparse::Ordering ordering = orderingOf(std::move(triangle), true, control);
    ordering.order = withZerosDelayed(matrix, sums.diagonal, ordering.order);
    return ordering;
}

} // namespace

std::unique_ptr<Factors> factorise(const Matrix& matrix, const FactorOptions& options, TaskControl& control) {
    const CancelScope scope(control, "Ordering the unknowns");
    const RowSums sums(matrix);
    const auto attempt = [&](Adjustment adjustment, bool isCholesky) -> std::unique_ptr<Factors> {
        auto factors = runWatched(
            rowsOf(matrix, options, adjustment, isCholesky), control,
            [isCholesky, given = isCholesky ? suitesparse::Ordering() : saddlePointOrdering(matrix, sums, control)](
                Rows& rows, const suitesparse::Forecast& forecast) {
                return isCholesky ? suitesparse::cholesky(rows, forecast) : suitesparse::lu(rows, given, forecast);
            });
        return factors ? std::make_unique<AdjustedFactors>(std::move(factors), std::move(adjustment), matrix.rows)
                       : nullptr;
    };
    if (const double sign = options.mayBeDefinite ? signIfDefinite(sums) : 0; sign != 0)
        if (auto factors = attempt({.sign = sign}, true))
            return factors;
    const auto [lightest, heaviest] = std::ranges::minmax(sums.magnitude);
    const bool isEven = matrix.isComplex ? heaviest <= evenSpread * lightest : sums.spread <= evenSpread;
    if (isEven)
        return attempt({}, false);
    return attempt({.by = equilibrate(matrix.isDense() ? takeRows(matrix, naturalOrder(matrix.rows)) : matrix,
                                      options.mayBeDefinite, control)},
                   false);
}

double countFactorOperations(const Matrix& matrix, TaskControl& control) {
    const CancelScope scope(control, "Ordering the unknowns");
    if (matrix.isDense())
        return std::pow(matrix.rows, 3) / 3;
    return orderingOf(triangleOf(matrix), false, control).operations;
}

} // namespace residua
