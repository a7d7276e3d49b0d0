// Sparse matrices as lines of row, column and value, as MATLAB's find() and spconvert() have them.

#include "engine/base/text.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/readings.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

using Entry = Matrix::Entry;

Index indexIn(const Table& table, std::string_view field) {
    const double index = table.real(field);
    if (index < 0 || index >= limits::items || index != std::floor(index))
        table.source().fail(field.begin(), fmt::format("expected a row or column number from 0 to {}, found {}",
                                                       limits::items - 1, excerpt(field)));
    return static_cast<Index>(index);
}

/// A row may have up to `most` fields. Of complex values it takes one part.
Entries readEntries(const Table& table, const std::array<std::size_t, 3>& columns, std::size_t most, bool isComplex,
                    bool imaginary) {
    const Source& source = table.source();
    const std::size_t fewest = std::ranges::max(columns) + 1;
    Entries entries;
    parseInParallel(source, table.body(), Quotes::spanLines, entries, [&](std::string_view piece, Entries& found) {
        RowReader reader = table.rows(piece);
        for (Row row; reader.next(row);) {
            if (row.size() < fewest || row.size() > most)
                source.fail(reader.rowStart(), fmt::format("expected a row, a column and a value, found {}",
                                                           counted(std::ssize(row), "field")));
            found.push_back({indexIn(table, row[columns[0]]), indexIn(table, row[columns[1]]),
                             isComplex ? table.part(row[columns[2]], imaginary) : table.real(row[columns[2]])});
        }
    });
    return entries;
}

/// A line of sizes that the user has called the header still gives the size.
std::optional<Entry> sizesInHeader(const Table& table) {
    const Row& header = table.header();
    if (header.size() != 3 || !std::ranges::all_of(header, isIndex) || header == Row{"0", "1", "2"})
        return std::nullopt;
    return Entry{indexIn(table, header[0]), indexIn(table, header[1]), 0};
}

/// Whether the first line gives the numbers of rows, columns and entries. It does if it counts the others rightly and
/// is out of place as an entry; if only one of these holds, the user must say. Under headings it is an entry.
bool startsWithSizes(const Table& table, const Entries& entries) {
    const std::optional<bool> hasHeader = table.source().options.header;
    const Entry first = entries.front();
    const std::span rest = std::span(entries).subspan(1);
    const auto isWithin = [&](const Entry& entry) { return entry.row <= first.row && entry.column <= first.column; };
    if (hasHeader == false || rest.empty() || first.value < 1 || first.value != std::floor(first.value) ||
        !std::ranges::all_of(rest, isWithin))
        return false;
    const bool counts = first.value == static_cast<double>(rest.size());
    const bool comesAgain = std::ranges::any_of(
        rest, [&](const Entry& entry) { return entry.row == first.row && entry.column == first.column; });
    const bool ascends =
        std::ranges::is_sorted(rest, {}, [](const Entry& entry) { return std::pair(entry.row, entry.column); }) ||
        std::ranges::is_sorted(rest, {}, [](const Entry& entry) { return std::pair(entry.column, entry.row); });
    const bool isOutOfPlace = comesAgain || (rest.size() > 1 && ascends);
    const bool isHeaded = namesColumns(table.header()) && !columnHeaded(table.header(), "nnz nonzeros entries");
    if (!isHeaded && counts == isOutOfPlace)
        return counts;
    if (hasHeader == true || (isHeaded && !(counts && comesAgain)))
        return false;
    const std::string cause =
        counts
            ? "this line may be an entry, or the numbers of rows, columns and entries"
            : fmt::format("this line looks like the numbers of rows, columns and entries, but it announces {} and {} "
                          "follow, so the file may be cut short",
                          first.value, rest.size());
    table.ask(table.body().begin(),
              {cause,
               table.header().empty() ? "give --header yes to skip the line, or --header no to read it as an entry"
                                      : "delete the line, or give --header yes to read all below the header as entries",
               "triplets"});
}

} // namespace

Input matrixOfTriplets(const Source& source, Entries entries, bool startsWithSizes) {
    std::vector<std::string> notes;
    Index rows = 0, cols = 0;
    if (startsWithSizes) {
        rows = entries.front().row;
        cols = entries.front().column;
        entries.erase(entries.begin());
        notes.emplace_back("The first line is read as the numbers of rows, columns and entries.");
    }
    const bool startsAtZero = std::ranges::any_of(entries, [](const auto& e) { return e.row == 0 || e.column == 0; });
    if (startsAtZero)
        notes.emplace_back("An index is 0, so rows and columns are taken to count from 0.");
    for (Entry& entry : entries) {
        entry.row -= startsAtZero ? 0 : 1;
        entry.column -= startsAtZero ? 0 : 1;
        rows = std::max(rows, entry.row + 1);
        cols = std::max(cols, entry.column + 1);
    }
    checkMatrixSize(source, nullptr, rows, cols, std::ssize(entries));
    Input input = sparseInput(source, rows, cols, entries);
    input.notes = std::move(notes);
    return input;
}

Input tripletsOf(const Table& table) {
    const std::array columns = tripletColumns(table);
    if (mayStartWithColumnNumbers(table))
        askAboutColumnNumbers(table, "triplets");
    const bool areChosen = !table.source().options.columns.empty();
    const std::size_t width = std::max({std::ranges::max(columns) + 1, areChosen ? table.widest() : 0,
                                        areChosen || namesColumns(table.header()) ? table.header().size() : 0});
    const bool isComplex = table.hasComplex(columns[2], columns[2] + 1);
    const std::optional<Entry> sizes = sizesInHeader(table);
    bool hasSizes = sizes.has_value();
    Input input = readParts(table.source(), isComplex, [&](bool imaginary) {
        Entries entries = readEntries(table, columns, width, isComplex, imaginary);
        if (sizes)
            entries.insert(entries.begin(), *sizes);
        else if (!imaginary && !toComplex(table.sample().front().back()))
            hasSizes = startsWithSizes(table, entries);
        return matrixOfTriplets(table.source(), std::move(entries), hasSizes);
    });
    std::ranges::move(table.notes(columns, width), std::back_inserter(input.notes));
    return input;
}

} // namespace residua
