// The directions of conjugate gradients on the matrix scaled to a unit diagonal. One of them curves downwards as soon
// as their span holds any vector that does.

#include "engine/diagnose/curvature.hpp"

#include "kernels/exec/host_pages.hpp"
#include "kernels/exec/loops_host.hpp"

#include <cmath>

namespace residua {
namespace {

template <class Body>
Sums<2> sumOverRows(const Matrix& matrix, const Body& body) {
    const std::int64_t chunk = matrix.isDense() ? 16 : host::chunkItems;
    Sums<2> total;
    const auto chunkSum = [&](std::int64_t k) {
        Sums<2> sums;
        for (auto row = static_cast<Index>(k * chunk); row < std::min<std::int64_t>(matrix.rows, (k + 1) * chunk);
             ++row)
            sums += body(row);
        return sums;
    };
    host::reduceChunks(host::Chunks{divideUp(matrix.rows, chunk), matrix.storedEntries(), chunkSum},
                       [&](const Sums<2>& sums) { total = sums; });
    return total;
}

std::vector<Index> largeElements(const std::vector<double>& vector) {
    const double largest = std::abs(std::ranges::max(vector, {}, [](double value) { return std::abs(value); }));
    std::vector<Index> rows;
    for (Index row = 0; row < std::ssize(vector); ++row)
        if (std::abs(vector[row]) >= largest / 2)
            rows.push_back(row);
    return rows;
}

/// Whether a tenth of a sample of rows sum to the other sign than their diagonal's, as those of a wave do.
bool hasGains(const Matrix& matrix) {
    const Index samples = std::min(matrix.rows, 500);
    Index gaining = 0;
    for (Index k = 0; k < samples; ++k) {
        const auto row = static_cast<Index>(hash64(k) % matrix.rows);
        double sum = 0;
        matrix.forEachInRow(row, [&](Index, double value) { sum += value; });
        gaining += sum / matrix.at(row, row) < -1e-12 ? 1 : 0;
    }
    return 10 * gaining > samples;
}

} // namespace

std::vector<Index> findWrongCurvature(const Matrix& matrix, bool thorough, TaskControl& control) {
    // Some hundredths of a second, or some thousandths.
    constexpr std::int64_t fewestSteps = 6, mostSteps = 1000;
    const bool isWorthIt = thorough || hasGains(matrix);
    const std::int64_t affordable = (isWorthIt ? 30'000'000 : 3'000'000) / (matrix.storedEntries() + 1);
    if (!isWorthIt && affordable < fewestSteps)
        return {};
    const std::int64_t steps = std::clamp(affordable, fewestSteps, mostSteps);
    // Entries that were saved with six digits may make a singular matrix this far indefinite.
    constexpr double rounding = 1e-6;
    const Index n = matrix.rows;
    std::vector<double> factor, r, p, scaled, q;
    for (std::vector<double>* vector : {&factor, &r, &p, &scaled, &q})
        growTo(*vector, n);
    const Sums<2> start = sumOverRows(matrix, [&](Index row) {
        const double diagonal = matrix.at(row, row);
        factor[row] = diagonal != 0 ? 1 / std::sqrt(std::abs(diagonal)) : 0;
        r[row] =
            diagonal != 0 ? 0.9 + 0.2 * hashToUnit(row) : 0; // waves show in the smooth part, the rest in the rough
        return Sums<2>{{r[row] * r[row], diagonal}};
    });
    const double sign = start[1] < 0 ? -1 : 1;

    double squares = start[0], beta = 0;
    for (std::int64_t step = 0; step < steps && squares > 1e-24 * start[0]; ++step) {
        control.report("Examining the matrix", -1);
        sumOverRows(matrix, [&](Index row) {
            p[row] = r[row] + beta * p[row];
            scaled[row] = factor[row] * p[row];
            return Sums<2>{};
        });
        const Sums<2> curvature = sumOverRows(matrix, [&](Index row) {
            double sum = 0;
            matrix.forEachInRow(row, [&](Index column, double value) { sum += value * scaled[column]; });
            q[row] = sign * factor[row] * sum;
            return Sums<2>{{p[row] * q[row], p[row] * p[row]}};
        });
        if (curvature[0] < -rounding * curvature[1])
            return largeElements(p);
        const double alpha = squares / curvature[0], before = squares;
        squares = sumOverRows(matrix, [&](Index row) {
            r[row] -= alpha * q[row];
            return Sums<2>{{r[row] * r[row], 0}};
        })[0];
        beta = squares / before;
    }
    return {};
}

} // namespace residua
