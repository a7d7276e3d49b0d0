// Matrices and vectors with one row on each line, as spreadsheets, MATLAB and NumPy save them.

#include "engine/io/limits.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/readings.hpp"
#include "engine/io/text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

namespace residua {
namespace {

/// Row by row, from column `first` on.
std::vector<double> valuesOf(const Table& table, std::size_t first) {
    const Source& source = table.source();
    const std::size_t width = table.sample().front().size();
    if (width <= first)
        source.fail(table.body().begin(), "expected numbers, found only " + excerpt(table.sample().front().front()));
    std::vector<double> values;
    parseInParallel(source, table.body(), Quotes::spanLines, values, [&](std::string_view piece, auto& found) {
        RowReader reader = table.rows(piece);
        for (Row row; reader.next(row);) {
            for (const std::string_view field : row | std::views::drop(first))
                found.push_back(table.real(field));
            if (row.size() != width)
                source.fail(reader.rowStart(), fmt::format("this row has {}, but the first has {}",
                                                           counted(std::ssize(row), "field"), width));
        }
    });
    return values;
}

Input matrixOf(const Table& table, std::vector<double> values, std::size_t width) {
    const Source& source = table.source();
    const std::size_t height = values.size() / width;
    if (std::max(height, width) > limits::items)
        source.fail(fmt::format("the limit is {} rows or columns", limits::items));
    Input input = denseInput(source, static_cast<Index>(height), static_cast<Index>(width), std::move(values),
                             EntryLayout::byRows);
    input.notes = table.notes();
    return input;
}

/// The columns before `first` are labels.
Input matrixFrom(const Table& table, std::size_t first) {
    Input input = matrixOf(table, valuesOf(table, first), table.sample().front().size() - first);
    if (first > 0)
        input.notes.push_back(
            fmt::format("Column {} is read as labels; the rows keep their order.", table.describe(0)));
    return input;
}

/// From numbers and values in turn, each value at the row of its number. Nothing unless the numbers are those of all
/// the rows, from 0 or from 1.
std::optional<std::vector<double>> placeByNumber(const std::vector<double>& pairs) {
    const std::size_t rows = pairs.size() / 2;
    double lowest = 1;
    for (std::size_t k = 0; k < rows; ++k)
        lowest = pairs[2 * k] == 0 ? 0 : lowest;
    std::vector<double> values(rows, NAN);
    for (std::size_t k = 0; k < rows; ++k) {
        const double row = pairs[2 * k] - lowest;
        if (row < 0 || row >= static_cast<double>(rows) || row != std::floor(row) ||
            !std::isnan(values[static_cast<std::size_t>(row)]))
            return std::nullopt;
        values[static_cast<std::size_t>(row)] = pairs[2 * k + 1];
    }
    return values;
}

} // namespace

bool hasRowLabels(const Table& table) {
    const auto startsWithWord = [](const Row& row) { return !row.front().empty() && !resemblesNumber(row.front()); };
    const auto startsWithMark = [](const Row& row) { return marksEdge(row.front()).has_value(); };
    return table.labelsMatchHeadings() || firstDataColumn(table) == 1 ||
           (table.widest() > 1 && table.mostRows(startsWithWord) &&
            !std::ranges::all_of(table.sample(), startsWithMark));
}

Input denseMatrixOf(const Table& table) {
    const std::size_t columns = table.columns();
    const bool isBesideRowNumbers = columns > 2 && table.numbersRows(0) && table.countRows(columns) == columns - 1;
    return matrixFrom(table, hasRowLabels(table) || isBesideRowNumbers ? 1 : 0);
}

Input vectorOf(const Table& table) {
    const std::size_t labels = hasRowLabels(table) ? 1 : 0, width = table.sample().front().size();
    const bool hasNumberedLabels = labels == 1 && width == 2 && table.mostRows(startsWithNumbers);
    if (table.sample().size() == 1 || (width != labels + 2 && !hasNumberedLabels))
        return matrixFrom(table, labels);

    const Source& source = table.source();
    const auto couldBeDecimals = [](const Row& row) { return std::ranges::all_of(row.back(), isDigit); };
    const auto hasNoBlank = [](const Row& row) { return row.back().begin() == row.front().end() + 1; };
    if (table.separator() == ',' && table.header().size() < 2 && std::ranges::all_of(table.sample(), couldBeDecimals) &&
        table.mostRows(hasNoBlank))
        source.fail(table.body().begin(), "the comma may follow a row's number, or be a decimal one; put a header such "
                                          "as \"row,value\" above, or write decimal points");
    std::optional<std::vector<double>> values = placeByNumber(valuesOf(table, width - 2));
    if (!values && hasNumberedLabels)
        return matrixFrom(table, labels);
    if (!values)
        source.fail(fmt::format("a vector has one column, or two if the first numbers the rows, but column {} does not "
                                "have each number from 1 (or 0) once",
                                table.describe(width - 2)));
    Input input = matrixOf(table, std::move(*values), 1);
    input.notes.push_back(fmt::format("Column {} is read as the numbers of the rows.", table.describe(width - 2)));
    return input;
}

} // namespace residua
