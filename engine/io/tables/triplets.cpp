// Sparse matrices as lines of row, column and value, as MATLAB's find() and spconvert() have them.

#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/tables/table.hpp"
#include "engine/io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

Index indexIn(const Table& table, std::string_view field) {
    const double index = table.real(field);
    if (index < 0 || index >= limits::items || index != std::floor(index))
        table.source().fail(field.begin(), fmt::format("expected a row or column number from 0 to {}, found {}",
                                                       limits::items - 1, excerpt(field)));
    return static_cast<Index>(index);
}

/// The column that the header calls the value, else the first that holds no index.
std::size_t valueColumn(const Table& table, std::size_t rowField, std::size_t columnField) {
    const auto isValue = [](const std::string& name) { return isOneOf(name, "value values val data entry weight"); };
    if (const auto named = std::ranges::find_if(table.header(), isValue); named != table.header().end())
        return named - table.header().begin();
    if (table.header().size() > 3)
        table.source().fail("of the columns beside the row and the column, none is headed \"value\"");
    return 3 - rowField - columnField;
}

Entries readEntries(const Table& table) {
    const Source& source = table.source();
    const auto named = table.indexColumns() ? table.indexColumns() : table.edgeColumns();
    const auto [rowField, columnField] = named.value_or(std::array<std::size_t, 2>{0, 1});
    if (table.columns() == 4 && (!named || std::ranges::any_of(table.header(), [](const auto& name) {
            return isOneOf(name, "im imag imaginary");
        })))
        source.fail(table.body().begin(),
                    fmt::format("with a row, a column and two numbers on a line, {}; if each line is a row of the "
                                "matrix, use --as dense",
                                complexRefusal));
    const std::size_t valueField = valueColumn(table, rowField, columnField);
    const std::size_t fewest = std::max({rowField, columnField, valueField}) + 1,
                      most = std::max(fewest, table.header().size());
    Entries entries;
    parseInParallel(source, table.body(), Quotes::spanLines, entries, [&](std::string_view piece, Entries& found) {
        RowReader reader = table.rows(piece);
        for (Row row; reader.next(row);) {
            if (row.size() < fewest || row.size() > most)
                source.fail(reader.rowStart(), fmt::format("expected a row, a column and a value, found {}",
                                                           counted(std::ssize(row), "field")));
            found.push_back(
                {indexIn(table, row[rowField]), indexIn(table, row[columnField]), table.real(row[valueField])});
        }
    });
    return entries;
}

} // namespace

Input tripletsOf(const Table& table) {
    Entries entries = readEntries(table);
    std::vector<std::string> notes = table.notes();
    const Matrix::Entry first = entries.front();
    const auto isWithinFirst = [&](const Matrix::Entry& e) { return e.row <= first.row && e.column <= first.column; };
    const bool hasSizeLine = entries.size() > 1 && first.value == static_cast<double>(entries.size() - 1) &&
                             std::ranges::all_of(entries, isWithinFirst);
    if (hasSizeLine) {
        entries.erase(entries.begin());
        notes.emplace_back("The first line is read as the numbers of rows, columns and entries.");
    }
    const bool startsAtZero = std::ranges::any_of(entries, [](const auto& e) { return e.row == 0 || e.column == 0; });
    if (startsAtZero)
        notes.emplace_back("An index is 0, so rows and columns are taken to count from 0.");
    Index rows = hasSizeLine ? first.row : 0, cols = hasSizeLine ? first.column : 0;
    for (Matrix::Entry& entry : entries) {
        entry.row -= startsAtZero ? 0 : 1;
        entry.column -= startsAtZero ? 0 : 1;
        rows = std::max(rows, entry.row + 1);
        cols = std::max(cols, entry.column + 1);
    }
    checkMatrixSize(table.source(), nullptr, rows, cols, std::ssize(entries));
    Input input = sparseInput(table.source(), rows, cols, entries);
    input.notes = std::move(notes);
    return input;
}

Input readTriplets(const Source& source) {
    return tripletsOf(Table(source));
}

} // namespace residua
