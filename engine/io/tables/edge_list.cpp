// Edge lists: a source and a target on each line, by name or by any 64-bit id.

#include "engine/base/text.hpp"
#include "engine/io/parallel_lines.hpp"
#include "engine/io/tables/columns.hpp"
#include "engine/io/tables/edge_attributes.hpp"
#include "engine/io/tables/named_vertices.hpp"
#include "engine/io/tables/readings.hpp"

#include <fmt/format.h>

#include <atomic>
#include <ranges>

namespace residua {
namespace {

struct EdgeRow {
    std::string_view from, to;
    bool isDirected;
};

/// Picks the edge out of a row, and refuses rows that are something else.
class EdgeColumns {
public:
    explicit EdgeColumns(const Table& table)
        : table_(table), ends_(endColumns(table)), last_(std::ranges::max(ends_)),
          areChosen_(!table.source().options.columns.empty()), width_(std::max(table.columns(), headedWidth(table))),
          type_(columnHeaded(table.header(), "type")), widest_(table.widest()) {
        if (areChosen_)
            return;
        for (const Row& row : table.sample())
            if (hasArrow(row) && !row.back().ends_with(']'))
                checkFurtherFields(row, last_ + 2);
            else if (namesColumns(table.header()) && table.columns() > table.header().size())
                checkFurtherFields(row, table.header().size());
    }

    EdgeRow pick(const Row& row) const {
        if (row.size() <= last_ || row[ends_[0]].empty() || row[ends_[1]].empty())
            table_.ask(row.front().begin(),
                       {"an edge needs a source and a target, but this line lacks one",
                        "give --as adjacency-list if each row lists a vertex and its successors", "adjacency-list"});
        if (row.size() != table_.columns())
            checkUnevenRow(row);
        if (hasArrow(row))
            return {row[ends_[0]], row[last_ + 1], row[last_] != "--" && row[last_] != "<->"};
        // Gephi's edge tables have this column.
        const bool hasType = type_ && *type_ < row.size();
        return {row[ends_[0]], row[ends_[1]], !hasType || lowercase(row[*type_]) != "undirected"};
    }

    std::vector<std::size_t> ends() const {
        return {ends_[0], hasArrow(table_.sample().front()) ? last_ + 1 : ends_[1]};
    }

    /// The ends, and any arrow or direction. The others hold attributes.
    std::vector<std::size_t> used() const {
        std::vector<std::size_t> columns = ends();
        columns.push_back(ends_[1]);
        const auto hasDirection = [&](const Row& row) {
            return *type_ >= row.size() || row[*type_].empty() ||
                   isOneOf(lowercase(row[*type_]), "directed undirected");
        };
        if (type_ && std::ranges::all_of(table_.sample(), hasDirection))
            columns.push_back(*type_);
        return columns;
    }

    /// Of the rows that have been picked from.
    std::vector<std::string> notes() const {
        const bool hasAttributes =
            table_.mostRows([](const Row& row) { return row.size() > 2 && row[2].starts_with('{'); });
        return table_.notes(used(), hasAttributes ? 3 : widest_.load(), "The edges' attributes");
    }

private:
    /// A title in words can be as wide as it likes.
    static std::size_t headedWidth(const Table& table) {
        return table.separator() != ' ' || namesColumns(table.header()) ? table.header().size() : 0;
    }

    bool hasArrow(const Row& row) const { return row.size() > last_ + 1 && ends_[1] == last_ && isArrow(row[last_]); }

    void checkUnevenRow(const Row& row) const {
        const Source& source = table_.source();
        if (row.size() < table_.columns() && row.back().end() == source.bytes.end() && !hasAttributes(row))
            source.fail(row.front().begin(),
                        fmt::format("this line has {}, but most have {}; the file may be cut short",
                                    counted(std::ssize(row), "field"), table_.columns()));
        for (std::size_t widest = widest_; row.size() > widest && !widest_.compare_exchange_weak(widest, row.size());) {
        }
        if (areChosen_ || hasAttributes(row))
            return;
        if (row.size() > width_)
            checkFurtherFields(row, width_);
        // Without headings, fields that some rows lack are no columns.
        if (row.size() < table_.columns() && table_.header().empty())
            checkFurtherFields(*std::ranges::find(table_.sample(), table_.columns(), &Row::size), row.size());
    }

    /// Past its first `width` fields a row may have a weight, but nothing that could be a vertex.
    void checkFurtherFields(const Row& row, std::size_t width) const {
        if (row.size() <= width || hasAttributes(row))
            return;
        const bool isWeight =
            row.size() == width + 1 && isNumber(row.back()) &&
            (!toId(row.back()) || !toId(row[ends_[1]]) || row.back().find('.') != std::string_view::npos ||
             (!table_.header().empty() && table_.columns() == row.size()));
        if (!isWeight)
            table_.ask(row.front().begin(),
                       {fmt::format("this line has {}, where others have {}", counted(std::ssize(row), "field"), width),
                        "give --as adjacency-list if each row lists a vertex and its successors, or --columns A,B to "
                        "name the ends; put a name with the separator in it in quotes",
                        "adjacency-list"});
    }

    static bool hasAttributes(const Row& row) { return row.size() > 2 && row[2].starts_with('{'); }

    const Table& table_;
    ColumnPair ends_;
    std::size_t last_;
    bool areChosen_;
    std::size_t width_;
    std::optional<std::size_t> type_;
    mutable std::atomic<std::size_t> widest_;
};

/// Whether two ids are written alike. A program that writes 2.0 for an id does so throughout its column, so a 2.00
/// there is another name, as of a version. No name has an exponent.
bool areSpelledAlike(std::string_view a, std::string_view b) {
    const auto decimals = [](std::string_view id) {
        return std::ranges::find_if_not(id, [](char c) { return isDigit(c); });
    };
    const std::string_view ofA(decimals(a), a.end()), ofB(decimals(b), b.end());
    return ofA == ofB || ofA.find_first_of("eE") != std::string_view::npos ||
           ofB.find_first_of("eE") != std::string_view::npos;
}

/// Sources and targets in turn; nothing if the vertices have names or an edge is undirected.
std::optional<std::vector<std::uint64_t>> readIds(const Table& table, const EdgeColumns& columns,
                                                  AttributeTable& attributes) {
    const EdgeRow first = columns.pick(table.sample().front());
    const auto isPlain = [](std::string_view id) { return id.find('.') == std::string_view::npos; };
    std::atomic<bool> areIds = isPlain(first.from) || isPlain(first.to) || areSpelledAlike(first.from, first.to);
    std::vector<std::uint64_t> ids;
    const AttributeColumns further(table, columns.used(), attributes);
    const AttributeTable unfilled = attributes;
    std::vector<AttributeTable> ofPieces(piecesInFlight());
    const auto parse = [&](std::string_view piece, std::size_t slot, std::vector<std::uint64_t>& found) {
        AttributeTable& values = ofPieces[slot] = unfilled;
        RowReader reader = table.rows(piece);
        for (Row row; areIds && reader.next(row);) {
            const EdgeRow edge = columns.pick(row);
            const auto from = toId(edge.from), to = toId(edge.to);
            if (from && to && edge.isDirected && areSpelledAlike(edge.from, first.from) &&
                areSpelledAlike(edge.to, first.to)) {
                if (row.size() > 2)
                    further.set(values, static_cast<Index>(found.size() / 2), row);
                found.push_back(*from);
                found.push_back(*to);
            } else {
                areIds = false;
            }
        }
    };
    parseInSlots(table.source(), table.body(), Quotes::spanLines, ids, parse, [&](std::size_t slot, std::size_t place) {
        attributes.append(ofPieces[slot], static_cast<Index>(place / 2));
    });
    return areIds ? std::optional(std::move(ids)) : std::nullopt;
}

/// Some programs start with the numbers of vertices and edges, or of rows, columns and entries.
void checkFirstLine(const Table& table, const std::vector<std::uint64_t>& ids) {
    const Row& row = table.sample().front();
    const std::uint64_t others = ids.size() / 2 - 1;
    const auto rest = std::span(ids).subspan(2);
    if (table.source().options.header || !table.header().empty() || others < 2 || toId(row.back()) != others ||
        row.size() > 3 || (row.size() == 3 && ids[0] != ids[1]) ||
        std::ranges::any_of(rest, [&](std::uint64_t id) { return id > ids[0]; }))
        return;
    for (std::size_t k = 0; row.size() == 3 && k < rest.size(); k += 2)
        if (rest[k] == ids[0] && rest[k + 1] == ids[1])
            return; // either way the graph is the same
    table.ask(row.front().begin(), {"this line may be an edge, or may count the vertices and edges",
                                    "give --header yes to skip it, or --header no to read it as an edge", "edges"});
}

/// Whether the first edge may be pandas' header, which is not separated by blanks unless pandas is told to.
bool mayStartWithHeader(const Table& table) {
    return mayStartWithColumnNumbers(table) && table.separator() != ' ';
}

/// A list that starts with the edge 0,1 is sorted, or follows its vertices, and so goes on near there.
bool goesOnFromFirstEdge(const Table& table) {
    constexpr std::size_t nextEdges = 3;
    const auto isNear = [](std::string_view field) { return toId(field).value_or(3) < 3; };
    return std::ranges::any_of(table.sample() | std::views::drop(1) | std::views::take(nextEdges),
                               [&](const Row& row) { return std::ranges::any_of(row, isNear); });
}

bool repeatsFirstEdge(const std::vector<std::uint64_t>& ids) {
    for (std::size_t k = 2; k < ids.size(); k += 2)
        if (ids[k] == ids[0] && ids[k + 1] == ids[1])
            return true;
    return false;
}

/// Whether vertex 0 hangs on a well-connected graph as hardly another does, which then is likely to count from 1.
bool hasStrayFirstVertex(const Digraph& graph) {
    constexpr Index leastEdges = 20;
    std::vector<Index> degree(graph.vertices());
    for (Index vertex = 0; vertex < graph.vertices(); ++vertex)
        degree[vertex] = graph.start[vertex + 1] - graph.start[vertex];
    for (const Index target : graph.targets)
        ++degree[target];
    return degree.front() == 1 && graph.edges() >= leastEdges && graph.edges() / 2 >= graph.vertices() &&
           std::ranges::count(degree, 1) <= 1 + graph.vertices() / 20;
}

/// pandas' stack() and R's table() list each cell of an adjacency matrix, the zeros too.
void checkForStackedMatrix(const Table& table, const Digraph& graph, std::size_t last) {
    const LoadOptions& options = table.source().options;
    if (!options.columns.empty() || lowercase(options.as) == "edges" || table.columns() != last + 2)
        return;
    std::vector<bool> isTarget(graph.start.size());
    for (const Index target : graph.targets)
        isTarget[target] = true;
    std::int64_t sources = 0;
    for (std::size_t vertex = 1; vertex < graph.start.size(); ++vertex)
        sources += graph.start[vertex] > graph.start[vertex - 1] ? 1 : 0;
    const std::int64_t targets = std::ranges::count(isTarget, true);
    if (std::min(sources, targets) < 2 || std::ssize(graph.targets) != sources * targets)
        return;
    for (const std::string_view cell : table.fieldsIn(last + 1))
        if (marksEdge(cell) == false)
            table.ask(
                cell.begin(),
                {fmt::format("every pair is listed, as in a stacked matrix, so {} may mean no edge", excerpt(cell)),
                 "if it does, save the matrix unstacked, or give --as triplets if the vertices are numbers; if "
                 "each line is an edge, give --as edges"});
}

Input graphOfNames(const Table& table, const EdgeColumns& columns) {
    NamedVertices graph(table, columns.ends());
    AttributeTable& attributes = graph.builder().edgeAttributes();
    const AttributeColumns further(table, columns.used(), attributes);
    graph.forEachRow([&](const Row& row) {
        const EdgeRow edge = columns.pick(row);
        const Index from = graph.vertex(edge.from), to = graph.vertex(edge.to);
        graph.builder().addEdge(from, to, edge.isDirected, [&](Index item) { further.set(attributes, item, row); });
    });
    return graph.finish();
}

} // namespace

Input edgesOf(const Table& table) {
    if (mayStartWithHeader(table) && table.columns() > 2)
        askAboutColumnNumbers(table, "edges");
    const EdgeColumns columns(table);
    AttributeTable attributes;
    auto ids = readIds(table, columns, attributes);
    if (ids)
        checkFirstLine(table, *ids);
    // If the edge comes again, both readings give one graph.
    const bool isInDoubt = mayStartWithHeader(table) && !(ids && repeatsFirstEdge(*ids));
    if (isInDoubt && !goesOnFromFirstEdge(table))
        askAboutColumnNumbers(table, "edges");
    Input input =
        ids ? graphOfIds(table.source(), std::move(*ids), std::move(attributes)) : graphOfNames(table, columns);
    if (isInDoubt && hasStrayFirstVertex(input.graph->adjacency))
        askAboutColumnNumbers(table, "edges");
    checkForStackedMatrix(table, input.graph->adjacency, std::ranges::max(columns.ends()));
    std::vector<std::string> notes = columns.notes();
    if (isInDoubt)
        notes.emplace_back(
            "The first line is read as the edge from 0 to 1. If it numbers the columns, as pandas' header "
            "does, give --header yes.");
    input.notes.insert(input.notes.begin(), notes.begin(), notes.end());
    return input;
}

} // namespace residua
