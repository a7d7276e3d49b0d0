// Adjacency matrices: a row and a column for each vertex, and an edge from the row's to the column's at each mark.

#include "engine/base/text.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/tables/edge_attributes.hpp"
#include "engine/io/tables/readings.hpp"
#include "engine/io/tables/totals.hpp"

#include <fmt/format.h>

#include <cctype>
#include <ranges>

namespace residua {
namespace {

/// Makes a vertex of each name, in order.
void addVertices(const Table& table, GraphBuilder& graph, const Row& names) {
    for (const std::string_view name : names) {
        if (name.empty() || graph.find(textOf(name)))
            table.source().fail(name.begin(), name.empty() ? "a vertex has no name here"
                                                           : fmt::format("two vertices are called {}", excerpt(name)));
        graph.vertex(textOf(name));
    }
}

/// Whether it is the label as R's data frames spell a heading: 2 is X2, and "New York" is New.York.
bool isHeadingFor(std::string_view heading, std::string_view label) {
    if (heading.size() == label.size() + 1 && heading.starts_with('X'))
        heading.remove_prefix(1);
    return std::ranges::equal(heading, label, [](char h, char l) {
        return h == l || (h == '.' && std::isalnum(static_cast<unsigned char>(l)) == 0);
    });
}

/// Makes the vertices of the columns, and returns those of the rows. A row goes with the column of its name; if no
/// label is a heading, with that of its position.
std::vector<Index> placeVertices(const Table& table, GraphBuilder& graph, const Row& labels, const Row& headings,
                                 bool isLabelled) {
    const Source& source = table.source();
    if (headings.empty() && !isLabelled)
        graph.declareNumbered(table.body().begin(), std::ssize(labels), 1, std::ssize(labels));
    else
        addVertices(table, graph, headings.empty() ? labels : headings);
    const auto isHeading = [&](std::string_view label) { return graph.find(textOf(label)).has_value(); };
    const bool goesByName = isLabelled && std::ranges::any_of(labels, isHeading);
    if (!goesByName && std::ssize(labels) != graph.vertices())
        source.fail(fmt::format("an adjacency matrix is square, but this one has {} and {}",
                                counted(std::ssize(labels), "row"), counted(graph.vertices(), "column")));
    std::vector<Index> vertexOfRow;
    vertexOfRow.reserve(labels.size());
    for (const std::string_view label : labels) {
        if (goesByName && label.empty())
            source.fail(label.begin(), "this row has no label");
        vertexOfRow.push_back(goesByName ? graph.vertex(textOf(label)) : static_cast<Index>(vertexOfRow.size()));
    }
    return vertexOfRow;
}

} // namespace

Input adjacencyMatrixOf(const Table& table) {
    const Source& source = table.source();
    Row labels = table.fieldsIn(0);
    const std::size_t first =
        hasRowLabels(table) || (table.widest() == labels.size() + 1 && table.numbersRows(0)) ? 1 : 0;
    // A header may lack the corner, and a title is no header.
    Row headings = table.header();
    if (headings.size() + first < table.widest())
        headings.clear();
    else if (first == 1 && (headings.size() >= table.widest() || table.labelsMatchHeadings()))
        headings.erase(headings.begin());
    const Totals totals = first == 1 ? totalsOf(table, labels) : Totals();
    if (totals.row)
        labels.pop_back();
    if (totals.column && !headings.empty())
        headings.pop_back();
    if (first == 1 && std::ranges::equal(headings, labels, isHeadingFor))
        headings = labels;
    const std::size_t width = headings.empty() ? labels.size() : headings.size();
    GraphBuilder graph(source);
    const std::vector<Index> vertexOfRow = placeVertices(table, graph, labels, headings, first == 1);

    const AttributeTable::Key weight = graph.edgeAttributes().key("weight");
    RowReader reader = table.rows(table.body());
    Row row;
    for (const Index from : vertexOfRow) {
        reader.next(row);
        source.reportProgress(reader.position());
        if (totals.column && row.size() == first + width + 1)
            row.pop_back();
        if (first == 0 && headings.empty() &&
            (row.size() < width || std::ranges::any_of(row, &std::string_view::empty)))
            source.fail(reader.rowStart(),
                        "this row has fewer cells than the matrix has rows; write zeros, or label the rows");
        // Blanks cannot show an empty cell.
        if (row.size() > first + width || (table.separator() == ' ' && row.size() < first + width))
            source.fail(reader.rowStart(),
                        fmt::format("this row has {}, but the matrix has {}",
                                    counted(std::ssize(row) - static_cast<std::int64_t>(first), "cell"),
                                    counted(static_cast<std::int64_t>(width), "column")));
        for (std::size_t column = first; column < row.size(); ++column) {
            const std::optional<bool> isEdge = marksEdge(row[column]);
            if (!isEdge)
                source.fail(row[column].begin(), "expected a number, an x or nothing, found " + excerpt(row[column]));
            if (*isEdge)
                graph.addEdge(from, static_cast<Index>(column - first), true, [&](Index edge) {
                    if (!isMark(row[column]))
                        setField(graph.edgeAttributes(), weight, edge, row[column], table);
                });
        }
    }
    Input input = graph.finish();
    input.notes = table.notes();
    totals.addNote(input.notes);
    input.notes.emplace_back("The table is read as an adjacency matrix, with edges from its rows to its columns.");
    return input;
}

} // namespace residua
