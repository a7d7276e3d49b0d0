// GML and Pajek, through igraph.

#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>
#include <igraph.h>

#include <cmath>
#include <cstdio>

namespace residua {
namespace {

static_assert(IGRAPH_THREAD_SAFE, "igraph's handlers must belong to the thread that sets them");

thread_local std::string firstComplaint;

void noteComplaint(const char* reason, const char* /*file*/, int /*line*/, igraph_error_t /*code*/) {
    if (firstComplaint.empty())
        firstComplaint = reason;
    IGRAPH_FINALLY_FREE();
}

/// A graph as igraph has read it.
class Parsed {
public:
    /// `text` has the lines of the source, though some may be blanked.
    Parsed(const Source& source, std::string_view text, igraph_error_t (*parse)(igraph_t*, FILE*))
        : source_(source), text_(text), attributes_(igraph_set_attribute_table(&igraph_cattribute_table)) {
        constexpr double treePerByte = 8;
        requireMemory(treePerByte * static_cast<double>(text.size()));
        const std::unique_ptr<FILE, int (*)(FILE*)> stream(fopencookie(this, "r", {feed, nullptr, nullptr, nullptr}),
                                                           fclose);
        auto* const onError = igraph_set_error_handler(noteComplaint);
        auto* const onWarning = igraph_set_warning_handler(igraph_warning_handler_ignore);
        firstComplaint.clear();
        const bool isRead = parse(&graph_, stream.get()) == IGRAPH_SUCCESS;
        igraph_set_error_handler(onError);
        igraph_set_warning_handler(onWarning);
        if (isRead && !interruption_)
            return;
        if (isRead)
            igraph_destroy(&graph_);
        igraph_set_attribute_table(attributes_);
        if (interruption_)
            std::rethrow_exception(interruption_);
        source.failQuoting(firstComplaint);
    }
    ~Parsed() {
        igraph_destroy(&graph_);
        igraph_set_attribute_table(attributes_);
    }
    Parsed(const Parsed&) = delete;
    Parsed& operator=(const Parsed&) = delete;

    Index vertices() const { return static_cast<Index>(igraph_vcount(&graph_)); }
    bool isDirected() const { return igraph_is_directed(&graph_); }

    void addEdgesTo(GraphBuilder& graph) const {
        for (igraph_int_t edge = 0; edge < igraph_ecount(&graph_); ++edge)
            graph.addEdge(static_cast<Index>(IGRAPH_FROM(&graph_, edge)), static_cast<Index>(IGRAPH_TO(&graph_, edge)),
                          isDirected());
    }

    /// Each vertex's attribute as text; empty where it has none.
    std::vector<std::string> attribute(const char* name) const {
        std::vector<std::string> texts(vertices());
        igraph_attribute_type_t type{};
        if (!igraph_cattribute_has_attr(&graph_, IGRAPH_ATTRIBUTE_VERTEX, name) ||
            igraph_cattribute_table.get_type(&graph_, &type, IGRAPH_ATTRIBUTE_VERTEX, name) != IGRAPH_SUCCESS)
            return texts;
        for (Index vertex = 0; vertex < vertices(); ++vertex)
            if (type == IGRAPH_ATTRIBUTE_STRING)
                texts[vertex] = VAS(&graph_, name, vertex);
            else if (type == IGRAPH_ATTRIBUTE_NUMERIC && !std::isnan(VAN(&graph_, name, vertex)))
                texts[vertex] = fmt::to_string(VAN(&graph_, name, vertex));
        return texts;
    }

    void addLabelsAndPlacesTo(GraphBuilder& graph, const char* labelAttribute) const {
        const auto labels = attribute(labelAttribute), xs = attribute("x"), ys = attribute("y");
        for (Index vertex = 0; vertex < vertices(); ++vertex) {
            graph.label(vertex, labels[vertex]);
            graph.place(vertex, toReal(xs[vertex]).value_or(NAN), toReal(ys[vertex]).value_or(NAN));
        }
    }

private:
    /// An exception must not pass through igraph, which is shown the end of the file instead.
    static ssize_t feed(void* cookie, char* buffer, std::size_t size) {
        auto& self = *static_cast<Parsed*>(cookie);
        try {
            self.source_.monitor.report("Reading",
                                        static_cast<double>(self.fed_) / static_cast<double>(self.text_.size()));
        } catch (...) {
            self.interruption_ = std::current_exception();
        }
        const std::size_t copied = self.interruption_ ? 0 : self.text_.copy(buffer, size, self.fed_);
        self.fed_ += copied;
        return static_cast<ssize_t>(copied);
    }

    const Source& source_;
    std::string_view text_;
    igraph_attribute_table_t* attributes_;
    std::size_t fed_ = 0;
    std::exception_ptr interruption_;
    igraph_t graph_{};
};

/// A Pajek file, sorted by section. igraph gives all edges of a file one direction, so it gets the two kinds apart.
struct PajekSections {
    std::string withArcs, withEdges;
    bool hasArcs = false, hasEdges = false, hasMoreNetworks = false;
};

/// igraph would fill a matrix that is cut short with zeros.
void checkMatrix(Scanner in, std::int64_t entries) {
    for (; entries > 0; --entries) {
        in.nextRecord("%");
        in.real("an entry of the matrix");
    }
}

PajekSections sortSections(const Source& source) {
    PajekSections sorted;
    bool isArcs = true, isEdges = true, hasVertices = false;
    std::int64_t matrixEntries = 0;
    for (Scanner in(source); !in.rest().empty();) {
        std::string_view line = trim(in.line());
        if (line.starts_with('*')) {
            Scanner words(source, line);
            const std::string keyword = lowercase(words.word());
            if (hasVertices && isOneOf(keyword, "*network *partition *vector *permutation *cluster *hierarchy")) {
                sorted.hasMoreNetworks = keyword == "*network";
                break;
            }
            if (keyword == "*vertices") {
                const std::int64_t vertices = words.integer("the number of vertices");
                checkVertexCount(source, line.begin(), vertices, std::ssize(source.bytes) / 4);
                // A second number makes a network of two modes, whose matrix is not square.
                const std::int64_t firstMode =
                    words.atLineEnd() ? 0 : words.integer("the size of the first mode", 0, vertices);
                matrixEntries = firstMode > 0 ? firstMode * (vertices - firstMode) : vertices * vertices;
                hasVertices = true;
            } else if (keyword == "*matrix") {
                checkMatrix(in, matrixEntries);
            }
            isArcs = !keyword.starts_with("*edges");
            isEdges = !keyword.starts_with("*arcs") && keyword != "*matrix";
            sorted.hasArcs = sorted.hasArcs || !isEdges;
            sorted.hasEdges = sorted.hasEdges || !isArcs;
        }
        // igraph stops at a blank line, so comments hold the places of the lines that it must not see.
        sorted.withArcs.append(isArcs && !line.empty() ? line : "%") += '\n';
        sorted.withEdges.append(isEdges && !line.empty() ? line : "%") += '\n';
    }
    return sorted;
}

} // namespace

bool isGml(std::string_view bytes) {
    const std::string line = firstLine(bytes, "#");
    return line.starts_with("creator \"") || line == "graph [";
}

Input readGml(const Source& source) {
    const Parsed parsed(source, source.bytes, igraph_read_graph_gml);
    GraphBuilder graph(source);
    for (const std::string& id : parsed.attribute("id"))
        graph.vertex(id.empty() ? fmt::format("node {}", graph.vertices() + 1) : id);
    if (graph.vertices() != parsed.vertices())
        source.fail("two nodes have the same id");
    parsed.addLabelsAndPlacesTo(graph, "label");
    parsed.addEdgesTo(graph);
    return graph.finish(parsed.isDirected());
}

bool isPajek(std::string_view bytes) {
    const std::string line = firstLine(bytes, "%");
    return line.starts_with("*network") || line.starts_with("*vertices");
}

Input readPajek(const Source& source) {
    const PajekSections sections = sortSections(source);
    const Parsed parsed(source, sections.hasArcs ? sections.withArcs : sections.withEdges, igraph_read_graph_pajek);
    GraphBuilder graph(source);
    graph.declareNumbered(source.bytes.begin(), parsed.vertices(), 1, parsed.vertices());
    parsed.addLabelsAndPlacesTo(graph, "name");
    parsed.addEdgesTo(graph);
    if (sections.hasArcs && sections.hasEdges)
        Parsed(source, sections.withEdges, igraph_read_graph_pajek).addEdgesTo(graph);
    Input input = graph.finish(parsed.isDirected());
    if (sections.hasMoreNetworks)
        input.notes.emplace_back(severalGraphsNote);
    if (!sections.hasArcs && !sections.hasEdges)
        input.notes.emplace_back("The file has no *Arcs or *Edges section; check that it is not cut short.");
    return input;
}

} // namespace residua
