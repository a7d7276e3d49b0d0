#include "kernels/sparse/matrix.hpp"

#include "kernels/exec/device.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace residua {
namespace {

using RowEntries = std::vector<std::pair<Index, double>>;

/// Sorts a row in place, sums its repeats, drops its zeros, and returns its new length.
Index tidyRow(Matrix& matrix, Index row, RowEntries& entries) {
    const Index begin = matrix.rowStart[row];
    entries.clear();
    for (Index k = begin; k < matrix.rowStart[row + 1]; ++k)
        entries.emplace_back(matrix.columns[k], matrix.values[k]);
    if (!std::ranges::is_sorted(entries, {}, &RowEntries::value_type::first))
        std::ranges::stable_sort(entries, {}, &RowEntries::value_type::first);
    Index end = begin;
    for (std::size_t k = 0; k < entries.size();) {
        const Index column = entries[k].first;
        double sum = 0;
        for (; k < entries.size() && entries[k].first == column; ++k)
            sum += entries[k].second;
        if (sum != 0) {
            matrix.columns[end] = column;
            matrix.values[end++] = sum;
        }
    }
    return end - begin;
}

void closeGaps(Matrix& matrix, const std::vector<Index>& lengths) {
    Index end = 0;
    for (Index row = 0; row < matrix.rows; ++row) {
        const Index begin = std::exchange(matrix.rowStart[row], end);
        if (begin != end) {
            std::copy_n(matrix.columns.begin() + begin, lengths[row], matrix.columns.begin() + end);
            std::copy_n(matrix.values.begin() + begin, lengths[row], matrix.values.begin() + end);
        }
        end += lengths[row];
    }
    matrix.rowStart.back() = end;
    matrix.columns.resize(end);
    matrix.columns.shrink_to_fit();
    matrix.values.resize(end);
    matrix.values.shrink_to_fit();
}

} // namespace

Matrix Matrix::fromEntries(Index rows, Index cols, std::span<const Entry> entries) {
    if (entries.size() > static_cast<std::size_t>(std::numeric_limits<Index>::max()))
        throw std::length_error("A sparse matrix holds at most 2,147,483,647 entries.");
    Matrix matrix{rows, cols, std::vector<Index>(static_cast<std::size_t>(rows) + 1),
                  std::vector<Index>(entries.size()), std::vector<double>(entries.size())};
    for (const Entry& entry : entries)
        ++matrix.rowStart[entry.row + 1];
    std::partial_sum(matrix.rowStart.begin(), matrix.rowStart.end(), matrix.rowStart.begin());

    std::vector<Index> lengths(rows);
    for (const Entry& entry : entries) {
        const Index position = matrix.rowStart[entry.row] + lengths[entry.row]++;
        matrix.columns[position] = entry.column;
        matrix.values[position] = entry.value;
    }
#pragma omp parallel num_threads(hostThreads()) if (entries.size() > 100'000)
    {
        RowEntries scratch;
#pragma omp for schedule(dynamic, 1024)
        for (Index row = 0; row < rows; ++row)
            lengths[row] = tidyRow(matrix, row, scratch);
    }
    closeGaps(matrix, lengths);
    return matrix;
}

Matrix Matrix::dense(Index rows, Index cols, std::vector<double> values) {
    return {rows, cols, {}, {}, std::move(values)};
}

double Matrix::at(Index row, Index column) const {
    if (isDense())
        return values[rowBegin(row) + column];
    const auto end = columns.begin() + rowStart[row + 1];
    const auto found = std::lower_bound(columns.begin() + rowStart[row], end, column);
    return found != end && *found == column ? values[found - columns.begin()] : 0;
}

} // namespace residua
