#include "engine/io/matrices/entries.hpp"

#include "engine/base/text.hpp"
#include "engine/io/limits.hpp"
#include "kernels/exec/loops_host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace residua {
namespace {

Input inputOf(Matrix matrix) {
    Input input;
    input.matrix = std::make_shared<const Matrix>(std::move(matrix));
    return input;
}

/// The position of the first item that passes a test, looked for on all cores.
template <class Items, class Test>
std::optional<std::size_t> findFirst(const Items& items, const Test& test) {
    std::atomic<std::int64_t> first = std::ssize(items);
    host::inRuns(std::ssize(items), 1 << 16, std::ssize(items) / 2, [&](std::int64_t begin, std::int64_t end) {
        std::int64_t known = first;
        if (begin > known)
            return;
        const std::int64_t found = std::find_if(items.data() + begin, items.data() + end, test) - items.data();
        while (found < end && found < known && !first.compare_exchange_weak(known, found)) {
        }
    });
    return first < std::ssize(items) ? std::optional<std::size_t>(first.load()) : std::nullopt;
}

std::vector<double> transposed(const std::vector<double>& values, std::size_t rows, std::size_t cols) {
    constexpr std::size_t band = 64;
    std::vector<double> byRows(values.size());
    for (std::size_t first = 0; first < rows; first += band)
        for (std::size_t column = 0; column < cols; ++column)
            for (std::size_t row = first; row < std::min(first + band, rows); ++row)
                byRows[row * cols + column] = values[column * rows + row];
    return byRows;
}

} // namespace

void checkMatrixSize(const Source& source, const char* where, std::int64_t rows, std::int64_t cols,
                     std::int64_t entries) {
    const auto refuse = [&](const std::string& cause) {
        const std::string message = fmt::format("the matrix is {} × {}{}", rows, cols, cause);
        where != nullptr ? source.fail(where, message) : source.fail(message);
    };
    const std::int64_t size = std::max(rows, cols);
    if (std::min(rows, cols) < 1)
        refuse(", so it is empty");
    if (size > limits::items || entries > limits::items)
        refuse(fmt::format(" with {} entries; the limit for each is {}", entries, limits::items));
    if (size > 2 * entries + limits::untouchedItems)
        refuse(fmt::format(" but has only {}; the limit is {} empty rows or columns", counted(entries, "entry"),
                           limits::untouchedItems));
    constexpr double bytesPerEntry = sizeof(Matrix::Entry) + sizeof(Index) + sizeof(double);
    requireMemory(bytesPerEntry * static_cast<double>(entries) + 2.0 * sizeof(Index) * static_cast<double>(rows));
}

std::optional<std::size_t> findSymmetryClash(Index size, const Entries& entries, Symmetry symmetry) {
    if (symmetry == Symmetry::general)
        return std::nullopt;
    const auto isUpper = [](const Matrix::Entry& entry) { return entry.row < entry.column; };
    const auto isLower = [](const Matrix::Entry& entry) { return entry.row > entry.column; };
    const bool hasBothSides = findFirst(entries, isUpper) && findFirst(entries, isLower);
    const Matrix listed = hasBothSides ? Matrix::fromEntries(size, size, entries) : Matrix{};
    return findFirst(entries, [&](const Matrix::Entry& entry) {
        if (entry.row == entry.column)
            return symmetry == Symmetry::skew && entry.value != 0;
        return hasBothSides && entry.value != 0 && listed.at(entry.column, entry.row) != 0;
    });
}

std::string describeSymmetryClash(const Matrix::Entry& entry) {
    if (entry.row == entry.column)
        return fmt::format("the matrix is declared skew-symmetric, but entry ({0}, {0}) is not zero", entry.row + 1);
    return fmt::format("entries ({0}, {1}) and ({1}, {0}) are both listed, but the header says that one triangle "
                       "implies the other; if the file lists the whole matrix, declare it general",
                       entry.row + 1, entry.column + 1);
}

Input sparseInput(const Source& source, Index rows, Index cols, const Entries& entries, Symmetry symmetry) {
    const auto isMirrored = [](const Matrix::Entry& entry) { return entry.row != entry.column; };
    std::int64_t count = std::ssize(entries) * (symmetry == Symmetry::general ? 1 : 2);
    if (count > limits::items && symmetry != Symmetry::general)
        count = std::ssize(entries) + std::ranges::count_if(entries, isMirrored);
    if (count > limits::items)
        source.fail(fmt::format("the matrix has {} entries; the limit is {}", count, limits::items));
    requireMemory((sizeof(Index) + sizeof(double)) * static_cast<double>(count));
    Matrix matrix = compressEntries(rows, cols, entries, symmetry, source.control);
    if (const auto bad = findFirst(matrix.values, [](double value) { return !std::isfinite(value); })) {
        const auto position = static_cast<Index>(*bad);
        const auto row = std::ranges::upper_bound(matrix.rowStart, position) - matrix.rowStart.begin();
        source.fail(
            fmt::format("the entry in row {} and column {}, counted from 1, is {}, which is not a finite number", row,
                        matrix.columns[position] + 1, matrix.values[position]));
    }
    return inputOf(std::move(matrix));
}

Input denseInput(const Source& source, Index rows, Index cols, std::vector<double> values, EntryLayout layout) {
    source.control.report("Sorting the entries", -1);
    requireMemory(1.5 * sizeof(double) * static_cast<double>(values.size()));
    if (layout == EntryLayout::byColumns && rows > 1 && cols > 1)
        values = transposed(values, rows, cols);
    Matrix dense = Matrix::dense(rows, cols, std::move(values));
    const std::int64_t nonzeros = dense.storedEntries() - std::ranges::count(dense.values, 0.0);
    if (nonzeros == dense.storedEntries() || nonzeros > limits::items)
        return inputOf(std::move(dense));
    return inputOf(compressDense(dense, static_cast<Index>(nonzeros)));
}

void attachRhs(Input& input, std::vector<double> first, std::int64_t count) {
    input.rhs = std::move(first);
    if (count > 1)
        input.notes.push_back(fmt::format("The first of {} right-hand sides is used.", count));
}

std::vector<double> firstColumn(const Matrix& matrix) {
    std::vector<double> values(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row)
        values[row] = matrix.at(row, 0);
    return values;
}

std::vector<double> firstRow(const Matrix& matrix) {
    std::vector<double> values(matrix.cols);
    matrix.forEachInRow(0, [&](Index column, double value) { values[column] = value; });
    return values;
}

} // namespace residua
