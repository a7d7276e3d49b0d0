#include "kernels/sparse/real_equivalent.hpp"

#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/host_pages.hpp"

#include <cmath>

namespace residua {
namespace {

void reserveEntries(Matrix& matrix, std::size_t count) {
    matrix.columns.reserve(count);
    matrix.values.reserve(count);
    preferHugePages(matrix.columns.data(), count * sizeof(Index));
    preferHugePages(matrix.values.data(), count * sizeof(double));
}

/// Appends the row that has those of `even` and `odd` in alternate columns, the latter times `sign`.
void appendInterleaved(Matrix& to, Index row, const Matrix& even, const Matrix& odd, double sign) {
    const auto append = [&](Index column, double value) {
        if (value != 0) {
            to.columns.push_back(column);
            to.values.push_back(value);
        }
    };
    const std::int64_t begin = odd.rowBegin(row), end = odd.rowBegin(row + 1);
    std::int64_t next = begin;
    const auto appendOddBefore = [&](Index limit) {
        for (; next < end; ++next) {
            const Index column = odd.isDense() ? static_cast<Index>(next - begin) : odd.columns[next];
            if (column >= limit)
                return;
            append(2 * column + 1, sign * odd.values[next]);
        }
    };
    even.forEachInRow(row, [&](Index column, double value) {
        appendOddBefore(column);
        append(2 * column, value);
    });
    appendOddBefore(odd.cols);
    to.rowStart.push_back(static_cast<Index>(to.values.size()));
}

} // namespace

Matrix realEquivalent(const Matrix& real, const Matrix& imaginary) {
    Matrix both{.rows = 2 * real.rows, .cols = 2 * real.cols, .columns = {}, .values = {}, .isComplex = true};
    reserveEntries(both, 2 * (real.values.size() + imaginary.values.size()));
    for (Index row = 0; row < real.rows; ++row) {
        checkCancelAt(real.isDense() ? 0 : row);
        appendInterleaved(both, row, real, imaginary, -1);
        appendInterleaved(both, row, imaginary, real, 1);
    }
    if (both.storedEntries() == std::int64_t{both.rows} * both.cols) {
        both.rowStart = std::vector<Index>();
        both.columns = std::vector<Index>();
    }
    return both;
}

Matrix moduliOf(const Matrix& complex) {
    Matrix moduli{.rows = complex.rows / 2, .cols = complex.cols / 2, .columns = {}, .values = {}};
    reserveEntries(moduli, complex.values.size() / 2);
    for (Index row = 0; row < moduli.rows; ++row) {
        checkCancelAt(complex.isDense() ? 0 : row);
        Index last = -1;
        complex.forEachInRow(2 * row, [&](Index column, double part) {
            if (column / 2 == last) {
                moduli.values.back() = std::hypot(moduli.values.back(), part);
                return;
            }
            last = column / 2;
            moduli.columns.push_back(last);
            moduli.values.push_back(std::abs(part));
        });
        moduli.rowStart.push_back(static_cast<Index>(moduli.values.size()));
    }
    return moduli;
}

std::vector<double> withImaginaryZeros(std::span<const double> real) {
    std::vector<double> both(2 * real.size());
    for (std::size_t k = 0; k < real.size(); ++k)
        both[2 * k] = real[k];
    return both;
}

} // namespace residua
