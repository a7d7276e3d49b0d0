// Matrices and vectors with one row on each line, as spreadsheets, MATLAB and NumPy save them.

#include "engine/base/text.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/readings.hpp"
#include "engine/io/tables/totals.hpp"
#include "engine/io/unicode.hpp"
#include "kernels/sparse/real_equivalent.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <ranges>
#include <set>

namespace residua {
namespace {

/// One part of the numbers, row by row, from column `first` on.
std::vector<double> valuesOf(const Table& table, std::size_t first, bool imaginary) {
    const Source& source = table.source();
    const std::size_t width = table.sample().front().size();
    const bool isComplex = table.hasComplex(first, width);
    if (width <= first)
        source.fail(table.body().begin(), "expected numbers, found only " + excerpt(table.sample().front().front()));
    std::vector<double> values;
    parseInParallel(source, table.body(), Quotes::spanLines, values, [&](std::string_view piece, auto& found) {
        RowReader reader = table.rows(piece);
        for (Row row; reader.next(row);) {
            for (const std::string_view field : row | std::views::drop(first))
                found.push_back(isComplex ? table.part(field, imaginary) : table.real(field));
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

/// From column `first` on, as arrange(values) makes a matrix of each part.
template <class Arrange>
Input readNumbers(const Table& table, std::size_t first, const Arrange& arrange) {
    return readParts(table.source(), table.hasComplex(first, table.widest()),
                     [&](bool imaginary) { return arrange(valuesOf(table, first, imaginary)); });
}

/// The columns before `first` are labels.
Input matrixFrom(const Table& table, std::size_t first, Totals totals = {}) {
    Input input = readNumbers(table, first, [&](std::vector<double> values) {
        std::size_t width = table.sample().front().size() - first;
        if (totals.row)
            values.resize(values.size() - width);
        if (totals.column) {
            const std::size_t height = values.size() / width--;
            for (std::size_t k = 0; k < height * width; ++k)
                values[k] = values[k + k / width];
            values.resize(height * width);
        }
        return matrixOf(table, std::move(values), width);
    });
    totals.addNote(input.notes);
    if (first > 0)
        input.notes.push_back(
            fmt::format("Column {} is read as labels; the rows keep their order.", table.describe(0)));
    return input;
}

/// The columns from `first` on, with the rows in the order of `places`.
Input rowsInOrder(const Table& table, std::size_t first, const std::vector<std::size_t>& places, std::size_t width) {
    return readNumbers(table, first, [&](const std::vector<double>& values) {
        std::vector<double> placed(places.size() * width);
        for (std::size_t k = 0; k < placed.size(); ++k)
            placed[k] = values[places[k / width] * width + k % width];
        return matrixOf(table, std::move(placed), width);
    });
}

/// For each row, the place of its number. Nothing unless the numbers are those of all the rows, from 0 or from 1.
std::optional<std::vector<std::size_t>> findNumbers(const std::vector<double>& numbers) {
    const std::size_t rows = numbers.size();
    const double lowest = std::ranges::count(numbers, 0.0) > 0 ? 0 : 1;
    std::vector<std::size_t> places(rows, rows);
    for (std::size_t k = 0; k < rows; ++k) {
        const double row = numbers[k] - lowest;
        if (row < 0 || row >= static_cast<double>(rows) || row != std::floor(row) ||
            places[static_cast<std::size_t>(row)] != rows)
            return std::nullopt;
        places[static_cast<std::size_t>(row)] = k;
    }
    return places;
}

/// Whether a column is likelier to number something, such as nodes, than to be a vector: whole numbers that are not
/// negative, and take more than two values or never the same one.
bool mayBeIds(const Table& table, std::size_t column) {
    std::set<double> ids;
    for (const Row& row : table.sample()) {
        if (column >= row.size() || !isIndex(row[column]))
            return false;
        ids.insert(*numberIn(row[column]));
    }
    return ids.size() > 2 || ids.size() == table.sample().size();
}

/// Refuses columns from `first` on that are not plainly a vector each.
void checkSeveralVectors(const Table& table, std::size_t first) {
    const std::size_t width = table.sample().front().size();
    const auto refuse = [&](std::size_t column, std::string_view what) {
        table.source().fail(fmt::format("each column is a vector, but column {} may hold {}; delete it, or save the "
                                        "vectors as .npy or .mtx",
                                        table.describe(column), what));
    };
    if (width < first + 2)
        return;
    const auto isFirstIndex = [&](const Row& row) { return row.size() > first && isOneOf(row[first], "0 1"); };
    if (mayBeIds(table, first) ||
        (first > 0 && width == first + 2 && std::ranges::all_of(table.sample(), isFirstIndex)))
        refuse(first, "the numbers of nodes, components or columns");
    if (const auto column = columnHeaded(table.header(), "x y z t time"); column && *column >= first)
        refuse(*column, "coordinates");
    if (const auto column = columnHeaded(table.header(), "im imag imaginary"))
        table.source().fail(fmt::format("column {} may hold imaginary parts; write each value as 1+2i, or save the "
                                        "vector as .npy or .mtx",
                                        table.describe(*column)));
}

std::string nameIn(std::string_view field) {
    return composed(textOf(field));
}

/// The first `count` of them; none if they only number the rows or columns.
std::vector<std::string> namesIn(const Row& fields, Index count) {
    std::vector<std::string> names;
    if (const auto taken = std::span(fields).first(std::min<std::size_t>(count, fields.size())); !countsUp(taken))
        std::ranges::transform(taken, std::back_inserter(names), nameIn);
    return names;
}

/// Those of the columns from `first` on, if each has one.
Row headingsFrom(const Table& table, std::size_t first) {
    const Row& header = table.header();
    return header.size() == table.widest() ? Row(header.begin() + static_cast<std::ptrdiff_t>(first), header.end())
                                           : Row();
}

void refuseEmptyCells(const Table& table, std::size_t first) {
    for (const Row& row : table.sample())
        if (std::ranges::any_of(row | std::views::drop(first), &std::string_view::empty))
            table.source().fail(row.back().begin(),
                                "expected a number, found nothing; write 0 in each empty cell that is a zero");
}

/// For each name of `order`, the place of the label that has it. Nothing if the labels are other names altogether, or
/// the numbers of the rows. Any other mismatch is an error.
std::optional<std::vector<std::size_t>> findLabels(const Source& source, const Row& labels,
                                                   const std::vector<std::string>& order) {
    std::multimap<std::string, std::size_t> unused;
    for (std::size_t k = 0; k < labels.size(); ++k)
        unused.emplace(nameIn(labels[k]), k);
    // A name that comes twice tells nothing, unless the order is the same throughout.
    const bool isInOrder = std::ranges::equal(labels, order, {}, nameIn);
    std::vector<std::size_t> places;
    for (const std::string& name : order) {
        const auto [found, end] = unused.equal_range(name);
        if (found == end || (!isInOrder && std::next(found) != end))
            break;
        places.push_back(found->second);
        unused.erase(found);
    }
    if (places.size() == order.size() && unused.empty())
        return places;

    Row sorted = labels;
    std::ranges::sort(sorted, {}, [](std::string_view label) { return toInteger(label).value_or(-1); });
    std::set<std::string> names;
    std::ranges::transform(order, std::inserter(names, names.end()), [](const auto& name) { return lowercase(name); });
    const auto isShared = [&](std::string_view label) { return names.contains(lowercase(nameIn(label))); };
    if (countsUp(sorted))
        return std::nullopt;
    if (!std::ranges::all_of(labels, isUtf8) || !std::ranges::all_of(order, isUtf8))
        source.fail(
            "these labels or the matrix's are not UTF-8, and so cannot be matched; save both files as UTF-8, or "
            "name the matrix's encoding with --encoding, which then holds for both");
    if (std::ranges::none_of(labels, isShared))
        return std::nullopt;
    const std::string cause =
        places.size() == order.size()
            ? "the matrix has no label " + excerpt(unused.begin()->first)
            : fmt::format("the matrix's label {} is on {} here", excerpt(order[places.size()]),
                          counted(static_cast<std::int64_t>(unused.count(order[places.size()])), "value"));
    source.fail(cause +
                "; give each of the matrix's labels one value, or delete the labels to take the values in their order");
}

/// Columns beside their labels or a row below its headings, if those are the names in `order`.
std::optional<Input> vectorByLabels(const Table& table, std::size_t labelColumns,
                                    const std::vector<std::string>& order) {
    const std::size_t width = table.sample().front().size();
    const bool isRow = table.sample().size() == 1;
    if (order.empty() || (!isRow && width < 2))
        return std::nullopt;
    // The names may follow a column that only numbers the rows.
    const bool namesFollow = labelColumns == 1 && width > 2 && !isNumber(table.sample().front()[1]);
    const std::size_t names =
        namesFollow || (width == labelColumns + 2 && mayBeIds(table, labelColumns)) ? labelColumns : 0;
    const auto places =
        findLabels(table.source(), isRow ? headingsFrom(table, labelColumns) : table.fieldsIn(names), order);
    if (!places)
        return std::nullopt;
    if (!isRow)
        checkSeveralVectors(table, names + 1);
    Input input = isRow ? rowsInOrder(table, labelColumns, *places, 1)
                        : rowsInOrder(table, names + 1, *places, width - names - 1);
    input.notes.emplace_back("The values are matched to the matrix by their labels.");
    return input;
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
    const std::size_t first = hasRowLabels(table) || isBesideRowNumbers ? 1 : 0;
    refuseEmptyCells(table, first);
    const Row labels = first == 1 ? table.fieldsIn(0) : Row(), headings = headingsFrom(table, first);
    Input input = matrixFrom(table, first, first == 1 ? totalsOf(table, labels) : Totals());
    // In a square, either side's names serve for the other's if that has none.
    const Matrix& matrix = *input.matrix;
    input.labels = {namesIn(labels.empty() && matrix.isSquare() ? headings : labels, matrix.rows / partsOf(matrix)),
                    namesIn(headings.empty() && matrix.isSquare() ? labels : headings, matrix.cols / partsOf(matrix))};
    return input;
}

Input vectorOf(const Table& table, const std::vector<std::string>& order) {
    const std::size_t labels = hasRowLabels(table) ? 1 : 0, width = table.sample().front().size();
    if (std::optional<Input> matched = vectorByLabels(table, labels, order))
        return *std::move(matched);
    const bool hasNumberedLabels = labels == 1 && width == 2 && table.mostRows(startsWithNumbers);
    if (table.sample().size() == 1 || (width < labels + 2 && !hasNumberedLabels))
        return matrixFrom(table, labels);

    const Source& source = table.source();
    const auto couldBeDecimals = [](const Row& row) { return std::ranges::all_of(row.back(), isDigit); };
    const auto hasNoBlank = [](const Row& row) { return row.back().begin() == row.front().end() + 1; };
    if (width <= labels + 2 && table.separator() == ',' && table.header().size() < 2 &&
        std::ranges::all_of(table.sample(), couldBeDecimals) && table.mostRows(hasNoBlank))
        source.fail(table.body().begin(), "the comma may follow a row's number, or be a decimal one; put a header such "
                                          "as \"row,value\" above, or write decimal points");
    const std::size_t numbered = hasNumberedLabels ? 0 : labels;
    std::vector<double> numbers;
    for (const std::string_view field : table.fieldsIn(numbered))
        numbers.push_back(numberIn(field).value_or(-1));
    if (const auto places = findNumbers(numbers)) {
        checkSeveralVectors(table, numbered + 1);
        Input input = rowsInOrder(table, numbered + 1, *places, width - numbered - 1);
        input.notes.push_back(fmt::format("Column {} is read as the numbers of the rows.", table.describe(numbered)));
        return input;
    }
    // One column of numbers such as -1,5e-3 or -1,234.5 falls apart at the comma.
    const auto startsWhole = [&](const Row& row) { return row.size() > numbered && toInteger(row[numbered]); };
    const bool mayBeOneColumn = width == labels + 2 && table.separator() == ',' && table.header().size() < width &&
                                std::ranges::all_of(table.sample(), startsWhole);
    if (!hasNumberedLabels && (mayBeOneColumn || mayBeIds(table, numbered)))
        source.fail(fmt::format("a vector has one column, or two if the first numbers the rows, but column {} does not "
                                "have each number from 1 (or 0) once; save several vectors of whole numbers as .npy "
                                "or .mtx",
                                table.describe(numbered)));
    checkSeveralVectors(table, labels);
    return matrixFrom(table, labels);
}

} // namespace residua
