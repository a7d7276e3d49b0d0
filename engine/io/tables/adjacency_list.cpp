// Adjacency lists: on each line a vertex, and then all of its successors.

#include "engine/base/text.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/named_vertices.hpp"
#include "engine/io/tables/readings.hpp"

#include <ranges>

namespace residua {
namespace {

/// The names in a row. A colon or an arrow may follow the first, as in "a: b, c".
Row namesIn(const Row& row, bool hasListsInFields, bool byBlanks) {
    Row names;
    const std::string_view first = row.front();
    if (const std::size_t colon = first.find(": "); colon != std::string_view::npos)
        names = {trim(first.substr(0, colon)), trim(first.substr(colon + 1))};
    else
        names = {first.ends_with(':') ? trim(first.substr(0, first.size() - 1)) : first};
    const bool hasSign = row.size() > 1 && (row[1] == ":" || row[1] == "->" || row[1] == "→");
    for (const std::string_view field : row | std::views::drop(hasSign ? 2 : 1))
        std::ranges::copy_if(hasListsInFields ? itemsIn(field, byBlanks) : Row{field}, std::back_inserter(names),
                             &std::string_view::size);
    return names;
}

} // namespace

Input adjacencyListOf(const Table& table) {
    NamedVertices graph(table, {});
    if (table.widest() == 1 && !table.header().empty())
        table.source().fail(table.body().begin(), "no row is split as the header is, so none would have a successor");
    const bool hasListsInFields = table.widest() == 2;
    const bool byBlanks = hasListsInFields && listsByBlanks(table, {0, 1});
    graph.forEachRow([&](const Row& row) {
        const Row names = namesIn(row, hasListsInFields, byBlanks);
        if (const auto arrow = std::ranges::find_if(names, isArrow); arrow != names.end())
            table.source().fail(arrow->begin(),
                                "only an arrow from the first name is understood; give each edge a line");
        if (names.front().empty())
            table.source().fail(row.back().begin(), "this line lists successors, but not the vertex that has them");
        const Index from = graph.vertex(names.front());
        for (const std::string_view name : names | std::views::drop(1))
            graph.builder().addEdge(from, graph.vertex(name));
    });
    Input input = graph.finish();
    std::ranges::move(table.notes(), std::back_inserter(input.notes));
    return input;
}

} // namespace residua
