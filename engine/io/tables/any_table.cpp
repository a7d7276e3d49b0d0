// Decides what rows of text are, by the rules that docs/tables.md lists.

#include "engine/base/text.hpp"
#include "engine/io/histories/histories.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/readings.hpp"
#include "engine/io/tables/totals.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

namespace residua {
namespace {

using Reading = Input (*)(const Table&);

auto cellsOf(const Row& row, std::size_t first) {
    return row | std::views::drop(first);
}

/// Whether all of the sample's fields from column `first` on pass.
template <class Test>
bool allCells(const Table& table, std::size_t first, const Test& test) {
    return std::ranges::all_of(table.sample(),
                               [&](const Row& row) { return std::ranges::all_of(cellsOf(row, first), test); });
}

bool isBinary(const Table& table, std::size_t first) {
    return allCells(table, first, [](std::string_view cell) {
        return marksEdge(cell) && (numberIn(cell).value_or(0) == 0 || numberIn(cell) == 1.0);
    });
}

/// Whether the cells on the diagonal of a square table pass test(cell, row).
template <class Test>
bool allOnDiagonal(const Table& table, std::size_t first, const Test& test) {
    std::size_t next = first;
    return std::ranges::all_of(table.sample(), [&](const Row& row) {
        const std::size_t column = next++;
        return test(column < row.size() ? row[column] : std::string_view(), row);
    });
}

bool hasEmptyDiagonal(const Table& table, std::size_t first) {
    return allOnDiagonal(table, first, [](std::string_view cell, const Row&) { return marksEdge(cell) == false; });
}

bool peaksOnDiagonal(const Table& table) {
    const auto size = [](std::string_view field) { return std::abs(numberIn(field).value_or(0)); };
    return allOnDiagonal(table, 0, [&](std::string_view cell, const Row& row) {
        return size(cell) >= size(std::ranges::max(row, {}, size));
    });
}

/// Weights are seldom negative, and few graphs have differing weights on loops at most of their vertices.
bool hasMatrixValues(const Table& table, std::size_t first) {
    std::set<std::string_view> values, rows, diagonal;
    for (const Row& row : table.sample()) {
        if (row.size() != first + 3)
            continue;
        if (row.back().starts_with('-') || toComplex(row.back()))
            return true;
        values.insert(row.back());
        rows.insert(row[first]);
        if (row[first] == row[first + 1])
            diagonal.insert(row[first]);
    }
    return values.size() > 1 && 2 * diagonal.size() > rows.size();
}

/// Whether three triplets touch each row and each column of a square matrix, as a solvable one must.
bool couldBeSolvableTriplets(const Table& table, std::size_t first) {
    std::set<std::string_view> rows, columns;
    for (const Row& row : table.sample()) {
        rows.insert(row[first]);
        columns.insert(row[first + 1]);
    }
    return rows == columns && std::ranges::all_of(rows, [&](std::string_view index) {
               return toInteger(index).value_or(0) <= std::ssize(rows);
           });
}

/// A square of numbers from column `first` on. Nothing but the command tells a graph's from a system's, unless it has
/// only zeros and ones, none but zeros on its diagonal, or totals.
Reading squareReading(const Table& table, std::size_t first) {
    const std::optional<InputKind> wanted = table.source().wanted;
    const bool hasNames = first == 1 || table.header().size() == table.columns();
    const auto isNotZero = [](std::string_view cell) { return marksEdge(cell) != false; };
    const bool isFull = allCells(table, first, isNotZero) && table.mostRows([&](const Row& row) {
        return row.size() == table.widest() && row.size() > first + 1 &&
               (row.size() == 2 || (isIndex(row[first]) && isIndex(row[first + 1])));
    });
    if (!table.labelsMatchHeadings() &&
        ((wanted == InputKind::graph && isFull) || (first == 0 && startsWithIds(table))))
        table.ask(nullptr, {"the table is square, but its rows could be edges or entries",
                            "give --as dense if it is a matrix; otherwise --columns A,B[,C] or --as adjacency-list"});
    const bool isGraph = wanted ? wanted == InputKind::graph
                                : isBinary(table, first) || hasEmptyDiagonal(table, first) ||
                                      (first == 1 && totalsOf(table, table.fieldsIn(0)).column);
    return isGraph && (hasNames || !allCells(table, 0, isNumber)) ? adjacencyMatrixOf : denseMatrixOf;
}

/// Rows of three numbers that start with two indices.
Reading threeColumnReading(const Table& table, std::size_t first, bool isSquare) {
    const std::optional<InputKind> wanted = table.source().wanted;
    if (wanted == InputKind::matrix) {
        if (isSquare && couldBeSolvableTriplets(table, first))
            table.ask(nullptr, {"three lines of three numbers may be entries of a matrix, or its rows",
                                "give --as triplets or --as dense", "dense"});
        return isSquare ? denseMatrixOf : tripletsOf;
    }
    if (isSquare && isBinary(table, first))
        return adjacencyMatrixOf;
    const bool couldBeRows = isSquare && (hasEmptyDiagonal(table, first) || peaksOnDiagonal(table));
    if (couldBeRows || (!wanted && isSquare && hasMatrixValues(table, first)))
        table.ask(nullptr, {"three lines of three numbers may be edges with weights, entries of a matrix, or its rows",
                            "give --as edges, --as triplets, --as dense or --as adjacency-matrix", "dense"});
    if (!wanted && hasMatrixValues(table, first))
        table.ask(nullptr, {"the lines may be edges with weights, or entries of a matrix",
                            "give --as edges or --as triplets", "triplets"});
    return edgesOf;
}

/// A square table under 0, 1, 2, ..., as pandas writes one whose columns have no names.
void checkForColumnNumbers(const Table& table) {
    const std::size_t columns = table.columns();
    const Row& row = table.sample().front();
    if (table.source().options.header || !table.header().empty() || columns < 3 || !countsUp(row) ||
        (columns == 3 && numberIn(row.front()) != 0.0))
        return;
    const std::size_t rows = table.countRows(columns + 2);
    if (rows == columns + 1 || (rows == columns && columns > 3 && table.numbersRows(0)))
        askAboutColumnNumbers(table, "dense");
}

/// A table that has only numbers from column `first` on.
Reading numbersReading(const Table& table, std::size_t first) {
    const std::optional<InputKind> wanted = table.source().wanted;
    const std::size_t columns = table.columns() - first;
    checkForColumnNumbers(table);
    const auto startsWithIndices = [&](const Row& row) {
        return row.size() > first + 1 && isIndex(row[first]) && isIndex(row[first + 1]);
    };
    const bool isEven = table.mostRows([&](const Row& row) { return row.size() == table.widest(); });
    const bool isSquare = table.countRows(columns + 1) == columns && isEven;
    const bool hasIndices =
        isSquare ? std::ranges::all_of(table.sample(), startsWithIndices) : table.mostRows(startsWithIndices);
    if (columns == 2 && wanted == InputKind::graph && (hasIndices || !isSquare))
        return edgesOf;
    if (isSquare && (columns > 3 || !hasIndices))
        return squareReading(table, first);
    if (columns == 2 && hasIndices)
        return isSquare && wanted == InputKind::matrix ? denseMatrixOf : edgesOf;
    if (columns == 3 && hasIndices)
        return threeColumnReading(table, first, isSquare);
    if (wanted == InputKind::matrix)
        return columns == 4 && hasIndices && table.countRows(5) == 5 ? tripletsOf : denseMatrixOf;
    constexpr std::size_t mostEdgeColumns = 6;
    if (hasIndices && columns <= mostEdgeColumns && !isBinary(table, first))
        return edgesOf;
    if (wanted == InputKind::graph)
        table.ask(nullptr, {"these numbers are neither a square matrix nor two ids and a few weights",
                            "name the two ends of an edge with --columns A,B, or give --as adjacency-list or --as "
                            "adjacency-matrix"});
    return denseMatrixOf;
}

/// A table that has only numbers and empty cells beside a column of words. Null if they are an edge's.
Reading labelledReading(const Table& table) {
    const std::size_t columns = std::max(table.widest(), table.header().size()) - 1,
                      rows = table.countRows(columns + 1);
    const std::optional<InputKind> wanted = table.source().wanted;
    if (columns < 2)
        return nullptr;
    if (rows == columns || rows + 1 == table.widest())
        return squareReading(table, 1);
    if (wanted == InputKind::matrix)
        return denseMatrixOf;
    table.ask(nullptr,
              {"the rows have labels, but are not as many as the columns of numbers beside them",
               "name the two ends of an edge with --columns A,B, or give --as adjacency-matrix or --as dense"});
}

/// A matrix with faults goes to the reader that will name them.
Reading wordsReading(const Table& table) {
    const Source& source = table.source();
    const auto isValue = [](std::string_view field) { return isNumber(field) || toComplex(field); };
    const auto hasIndices = [](const Row& row) { return row.size() == 3 && isIndex(row[0]) && isIndex(row[1]); };
    if (source.wanted != InputKind::graph && table.hasComplex(0, table.widest()) && allCells(table, 0, isValue))
        return table.mostRows(hasIndices) ? tripletsOf : denseMatrixOf;
    const auto meansNumber = [](std::string_view field) { return isNumber(field) || isMisspeltNegative(field); };
    if (table.columns() > 2 &&
        table.mostRows([&](const Row& row) { return std::ranges::all_of(cellsOf(row, 1), meansNumber); }))
        for (const Row& row : table.sample())
            if (const auto field = std::ranges::find_if(row, isMisspeltNegative); field != row.end())
                source.fail(field->begin(), "write " + excerpt(*field) +
                                                " with a plain minus sign in front, or give --columns A,B if the table "
                                                "is a graph");
    const auto isNumberOrEmpty = [](std::string_view field) { return field.empty() || isNumber(field); };
    if (source.wanted == InputKind::matrix && firstDataColumn(table) == 0 && allCells(table, 0, isNumberOrEmpty))
        return denseMatrixOf;
    if (source.wanted == InputKind::matrix && table.mostRows([](const Row& row) { return isNumber(row.front()); }))
        return table.columns() == 3 ? tripletsOf : denseMatrixOf;
    return edgesOf;
}

Reading readingOf(const Table& table) {
    const std::optional<InputKind> wanted = table.source().wanted;
    if (const std::vector<std::size_t> chosen = chosenColumns(table); !chosen.empty()) {
        const auto hasIndex = [&](const Row& row) { return chosen[0] < row.size() && isIndex(row[chosen[0]]); };
        return chosen.size() == 3 && wanted != InputKind::graph && table.mostRows(hasIndex) ? tripletsOf : edgesOf;
    }
    if (table.labelsMatchHeadings())
        return squareReading(table, 1);
    const std::size_t first = firstDataColumn(table);
    const auto holdsNumbersFrom = [&](std::size_t column) {
        return table.mostRows(
            [&](const Row& row) { return row.size() > column && std::ranges::all_of(cellsOf(row, column), isNumber); });
    };
    if (!indexColumnsIn(table.header()).empty())
        return table.header().size() > first + 2 ? tripletsOf : edgesOf;
    if (const auto named = edgeColumnsIn(table.header()); !named.empty()) {
        const auto hasIndex = [&](const Row& row) { return named[0][0] < row.size() && isIndex(row[named[0][0]]); };
        return wanted == InputKind::matrix && table.columns() > first + 2 && table.mostRows(hasIndex) ? tripletsOf
                                                                                                      : edgesOf;
    }
    const auto hasMark = [](const Row& row) { return std::ranges::any_of(row, isMark); };
    if (wanted != InputKind::matrix && std::ranges::any_of(table.sample(), hasMark) && isBinary(table, 0) &&
        table.countRows(table.widest() + 1) == table.widest())
        return adjacencyMatrixOf;
    if (holdsNumbersFrom(0))
        return numbersReading(table, first);
    const auto isCell = [](std::string_view field) { return marksEdge(field).has_value(); };
    if (hasRowLabels(table) && (holdsNumbersFrom(1) || allCells(table, 1, isCell)))
        if (const Reading reading = labelledReading(table))
            return reading;
    return wordsReading(table);
}

/// Someone who wants a matrix has no use for a question about vertices.
void askAboutFirstWord(const Table& table) {
    const auto isWord = [](std::string_view field) { return !field.empty() && !isNumber(field); };
    for (const Row& row : table.sample())
        if (const auto word = std::ranges::find_if(row, isWord); word != row.end())
            table.ask(word->begin(),
                      {"a matrix has numbers, but this line has " + excerpt(*word),
                       "name the row, the column and the value with --columns A,B,C; or, if the table is "
                       "a graph, split it with scc"});
}

Input anyOf(const Table& table) {
    const Reading reading = readingOf(table);
    try {
        return reading(table);
    } catch (const UnclearText&) {
        if (reading == edgesOf && table.source().wanted == InputKind::matrix)
            askAboutFirstWord(table);
        throw;
    }
}

Input readAs(const Source& source, Reading reading) {
    const bool lists = reading == adjacencyListOf;
    if (!source.options.columns.empty() && (lists || reading == adjacencyMatrixOf || reading == denseMatrixOf))
        source.fail("--columns applies to edges and triplets, and this reading takes all columns");
    try {
        return reading(Table(source, lists));
    } catch (const HeaderIsAnEdge&) {
        Source headless = source;
        headless.options.header = false;
        Input input = reading(Table(headless, lists));
        input.notes.emplace_back("A line that looks like a header is read as data, since its names are vertices. If it "
                                 "is one, give --header yes.");
        return input;
    }
}

} // namespace

std::string_view formatOf(const Table& table) {
    const Reading reading = readingOf(table);
    return reading == adjacencyMatrixOf ? "adjacency-matrix"
           : reading == tripletsOf      ? "triplets"
           : reading == denseMatrixOf   ? "dense"
                                        : "edges";
}

Input readAnyTable(const Source& source) {
    refuseHistory(source);
    return readAs(source, anyOf);
}

Input readEdgeList(const Source& source) {
    return readAs(source, edgesOf);
}

Input readAdjacencyList(const Source& source) {
    return readAs(source, adjacencyListOf);
}

Input readAdjacencyMatrix(const Source& source) {
    return readAs(source, adjacencyMatrixOf);
}

Input readTriplets(const Source& source) {
    return readAs(source, tripletsOf);
}

Input readDenseText(const Source& source) {
    return readAs(source, denseMatrixOf);
}

Input readVectorText(const Source& source) {
    Source plain = source;
    plain.options.columns.clear();
    return vectorOf(Table(plain), source.options.columns);
}

bool readsTables(Reader read) {
    constexpr Reader all[] = {readAnyTable, readEdgeList,  readAdjacencyList, readAdjacencyMatrix,
                              readTriplets, readDenseText, readVectorText};
    return std::ranges::count(all, read) > 0;
}

} // namespace residua
