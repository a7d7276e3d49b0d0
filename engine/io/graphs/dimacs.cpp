// DIMACS graphs: "p KIND vertices edges", then "a from to ..." for each arc or "e one other" for each edge.

#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

constexpr std::string_view dimacsComments = "cC#%";
/// Other lines to pass over. The last four are a solution, which tools may append.
constexpr std::string_view passedOver = "v d x s b l f";

/// What the numbers after an edge's ends mean in a kind of problem.
std::vector<std::string_view> valueNames(std::string_view problem) {
    return split(problem == "max"   ? "capacity"
                 : problem == "min" ? "lower,capacity,cost"
                                    : "weight,second weight",
                 ',');
}

} // namespace

bool isDimacs(std::string_view bytes) {
    const std::string line = firstLine(bytes, dimacsComments);
    auto words = split(line, ' ');
    std::erase(words, "");
    return words.size() == 4 && words[0] == "p" && !toReal(words[1]) && toInteger(words[2]) && toInteger(words[3]);
}

Input readDimacs(const Source& source) {
    Scanner in(source);
    in.nextRecord(dimacsComments);
    if (const std::string_view first = in.word(); lowercase(first) != "p")
        in.failExpecting("the line \"p KIND vertices edges\"", first);
    const std::string problem = lowercase(in.word());
    if (problem == "cnf")
        in.fail("this DIMACS file holds a formula, not a graph");
    const std::int64_t vertices = in.integer("the number of vertices");
    const Index announced = in.checkCount(in.integer("the number of edges"), "edges", 3);
    GraphBuilder graph(source);
    graph.declareNumbered(in.position(), vertices, 1, announced);
    std::vector<AttributeTable::Key> keys;
    for (const std::string_view name : valueNames(problem))
        keys.push_back(graph.edgeAttributes().key(name));
    graph.expectEdges(announced, keys.front());

    const auto vertex = [&] { return static_cast<Index>(in.integer("a vertex's number", 1, vertices) - 1); };
    std::vector<std::string_view> values(keys.size());
    std::int64_t arcs = 0, edges = 0;
    for (in.line(); in.nextRecord();) {
        const std::string_view word = in.word();
        const int kind = word.size() == 1 ? word[0] | ' ' : 0; // in lower case
        if (kind == 'a' || kind == 'e') {
            const Index from = vertex(), to = vertex();
            std::size_t count = 0;
            while (count < keys.size() && !in.rest().starts_with('\n'))
                values[count++] = in.word();
            graph.addEdge(from, to, kind == 'a', [&](Index edge) {
                for (std::size_t k = 0; k < count; ++k)
                    graph.edgeAttributes().set(keys[k], edge, values[k]);
            });
            ++(kind == 'a' ? arcs : edges);
        } else if (kind == 'n') {
            if (const auto number = toInteger(in.word()); number && *number >= 1 && *number <= vertices)
                graph.vertexAttributes().set("value", static_cast<Index>(*number - 1), in.word());
        } else if (dimacsComments.find(word[0]) == std::string_view::npos && !isOneOf(lowercase(word), passedOver)) {
            in.failExpecting("a line that starts with \"a\", \"e\", \"n\" or \"c\"", lowercase(word));
        }
        if (!in.rest().starts_with('\n'))
            in.line();
    }
    // Some files count an undirected edge once and list it from both ends.
    const bool isListedTwice = arcs == 0 && edges == 2 * std::int64_t{announced};
    if (arcs + edges != announced && !isListedTwice)
        in.fail(fmt::format("the \"p\" line announces {}, but the file holds {}", counted(announced, "edge"),
                            arcs + edges));
    return graph.finish();
}

} // namespace residua
