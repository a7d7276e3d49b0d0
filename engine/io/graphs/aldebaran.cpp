// Aldebaran's labelled transition systems: "des (first, transitions, states)", then "(from, label, to)" on each line.

#include "engine/io/digits.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

/// The three parts of "(a, b, c)", of which the middle one may hold anything.
std::array<std::string_view, 3> partsOf(const Source& source, std::string_view line, std::string_view shape) {
    const std::size_t first = line.find(','), last = line.rfind(',');
    if (!line.starts_with('(') || !line.ends_with(')') || first == last)
        source.fail(line.begin(), fmt::format("expected {}, found {}", shape, excerpt(line)));
    return {line.substr(1, first - 1), line.substr(first + 1, last - first - 1),
            line.substr(last + 1, line.size() - last - 2)};
}

std::int64_t numberIn(const Source& source, std::string_view part, std::string_view what, std::int64_t highest) {
    if (const std::int64_t plain = plainNumber(part.substr(part.starts_with(' ') ? 1 : 0));
        plain >= 0 && plain <= highest)
        return plain;
    Scanner in(source, part);
    const std::int64_t number = in.integer(what, 0, highest);
    in.endLine();
    return number;
}

} // namespace

bool isAldebaran(std::string_view bytes) {
    const std::string line = firstLine(bytes);
    return line.starts_with("des (") || line.starts_with("des(");
}

Input readAldebaran(const Source& source) {
    constexpr std::string_view headerShape = "\"des (first, transitions, states)\"";
    constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
    Scanner in(source);
    in.nextRecord();
    Scanner start = in;
    const std::string_view header = trim(in.line());
    if (!lowercase(header).starts_with("des"))
        start.failExpecting(headerShape, header);
    const auto sizes = partsOf(source, trim(header.substr(3)), headerShape);
    const Index announced =
        start.checkCount(numberIn(source, sizes[1], "the number of transitions", any), "transitions", 6);
    GraphBuilder graph(source);
    graph.declareNumbered(header.begin(), numberIn(source, sizes[2], "the number of states", any), 0, announced);
    if (const auto initial = toInteger(trim(sizes[0])); initial && *initial >= 0 && *initial < graph.vertices())
        graph.setInitial(static_cast<Index>(*initial));
    const AttributeTable::Key label = graph.edgeAttributes().key("label");
    graph.expectEdges(announced, label);

    const auto state = [&](std::string_view part) {
        return static_cast<Index>(numberIn(source, part, "a state's number", graph.vertices() - 1));
    };
    Index found = 0;
    for (; in.nextRecord(); ++found) {
        if (found == announced)
            in.fail(fmt::format("the header announces {}, but the file holds more", counted(announced, "transition")));
        const auto parts = partsOf(source, trim(in.line()), "a transition \"(from, label, to)\"");
        graph.addEdge(state(parts[0]), state(parts[2]), true,
                      [&](Index edge) { graph.edgeAttributes().set(label, edge, unquote(trim(parts[1]))); });
    }
    if (found < announced)
        in.fail(fmt::format("the header announces {}, but the file ends after {}", counted(announced, "transition"),
                            found));
    return graph.finish();
}

} // namespace residua
