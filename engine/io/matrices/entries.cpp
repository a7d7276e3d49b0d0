#include "engine/io/matrices/entries.hpp"

#include "engine/base/room.hpp"
#include "engine/base/text.hpp"
#include "engine/io/limits.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/exec/loops_host.hpp"
#include "kernels/sparse/real_equivalent.hpp"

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

/// Counts the columns that do not ascend within their row, and the values that are zero.
struct Flaws {
    std::int64_t descents = 0, zeros = 0;

    Flaws& operator+=(const Flaws& other) {
        descents += other.descents;
        zeros += other.zeros;
        return *this;
    }
};

RESIDUA_SIMD Flaws flawsIn(const Matrix& matrix, Index firstRow, Index endRow) {
    const Index begin = matrix.rowStart[firstRow], end = matrix.rowStart[endRow];
    const Index* columns = matrix.columns.data();
    const double* values = matrix.values.data();
    Index descents = 0, zeros = begin < end && values[begin] == 0 ? 1 : 0;
#pragma omp simd reduction(+ : descents, zeros)
    for (std::int64_t k = std::int64_t{begin} + 1; k < end; ++k) {
        descents += columns[k] <= columns[k - 1] ? 1 : 0;
        zeros += values[k] == 0 ? 1 : 0;
    }
    // A row may start to the left of where the one before it ends.
    for (Index row = firstRow; row < endRow; ++row)
        if (const Index k = matrix.rowStart[row]; k > begin && k < matrix.rowStart[row + 1])
            descents -= columns[k] <= columns[k - 1] ? 1 : 0;
    return {descents, zeros};
}

void dropZeros(Matrix& matrix) {
    Index kept = 0;
    for (Index row = 0, k = 0; row < matrix.rows; ++row) {
        checkCancelAt(row);
        for (const Index end = matrix.rowStart[row + 1]; k < end; ++k) {
            matrix.columns[kept] = matrix.columns[k];
            matrix.values[kept] = matrix.values[k];
            kept += matrix.values[k] != 0 ? 1 : 0;
        }
        matrix.rowStart[row + 1] = kept;
    }
    shrinkTo(matrix.columns, kept);
    shrinkTo(matrix.values, kept);
}

Matrix joinParts(const Matrix& real, const Matrix& imaginary, TaskControl& control) {
    const double entries = 2.0 * static_cast<double>(real.storedEntries() + imaginary.storedEntries());
    requireRoom(std::max(entries, 2.0 * std::max(real.rows, real.cols)), (sizeof(Index) + sizeof(double)) * entries);
    const CancelScope scope(control, "Sorting the entries");
    return realEquivalent(real, imaginary);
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

std::string describeSymmetryClash(const Matrix::Entry& entry, bool isHermitian) {
    if (entry.row == entry.column && isHermitian)
        return fmt::format("the matrix is declared Hermitian, but entry ({0}, {0}) is not real", entry.row + 1);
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

Entries entriesOf(const Matrix& compressed) {
    requireMemory(sizeof(Matrix::Entry) * static_cast<double>(compressed.storedEntries()));
    Entries entries;
    growTo(entries, compressed.values.size());
    host::inRuns(compressed.rows, 1024, compressed.storedEntries(), [&](std::int64_t first, std::int64_t end) {
        for (auto row = static_cast<Index>(first); row < end; ++row)
            for (Index k = compressed.rowStart[row]; k < compressed.rowStart[row + 1]; ++k)
                entries[k] = {row, compressed.columns[k], compressed.values[k]};
    });
    return entries;
}

Input compressedInput(const Source& source, Matrix rows) {
    const CancelScope scope(source.control, "Sorting the entries");
    constexpr std::int64_t each = host::chunkItems;
    const auto ofChunk = [&](std::int64_t chunk) {
        return flawsIn(rows, static_cast<Index>(chunk * each),
                       static_cast<Index>(std::min<std::int64_t>(rows.rows, (chunk + 1) * each)));
    };
    Flaws flaws;
    host::reduceChunks(host::Chunks{divideUp(rows.rows, each), rows.storedEntries(), ofChunk},
                       [&](const Flaws& all) { flaws = all; });
    if (flaws.descents > 0) {
        const Index height = rows.rows, width = rows.cols;
        const Entries entries = entriesOf(rows);
        rows = {};
        return sparseInput(source, height, width, entries);
    }
    if (flaws.zeros > 0)
        dropZeros(rows);
    return inputOf(std::move(rows));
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

Input complexInput(const Source& source, Input real, const Input& imaginary) {
    if (imaginary.matrix->storedEntries() > 0)
        real.matrix = std::make_shared<const Matrix>(joinParts(*real.matrix, *imaginary.matrix, source.control));
    return real;
}

Input readParts(const Source& source, bool isComplex, const std::function<Input(bool)>& read) {
    Input real = read(false);
    if (!isComplex)
        return real;
    return complexInput(source, std::move(real), read(true));
}

Matrix asComplex(const Matrix& real, TaskControl& control) {
    return joinParts(real, Matrix::fromEntries(real.rows, real.cols, {}), control);
}

void attachRhs(Input& input, const Matrix& columns, std::int64_t count, TaskControl& control) {
    input.rhs = columnOf(columns, 0);
    if (columns.isComplex && !input.matrix->isComplex)
        input.matrix = std::make_shared<const Matrix>(asComplex(*input.matrix, control));
    else if (input.matrix->isComplex && !columns.isComplex)
        input.rhs = withImaginaryZeros(input.rhs);
    if (count > 1)
        input.notes.push_back(fmt::format("The first of {} right-hand sides is used.", count));
}

std::vector<double> columnOf(const Matrix& matrix, Index column) {
    std::vector<double> values(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row)
        values[row] = matrix.at(row, column * partsOf(matrix));
    return values;
}

std::vector<double> firstRow(const Matrix& matrix) {
    std::vector<double> values(matrix.cols);
    matrix.forEachInRow(
        0, [&](Index column, double value) { values[column] = matrix.isComplex && column % 2 == 1 ? -value : value; });
    return values;
}

} // namespace residua
