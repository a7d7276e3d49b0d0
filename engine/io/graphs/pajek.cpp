// Pajek's networks, alone or in a project file. Every line is an edge, whatever its relation and time.

#include "engine/io/graphs/entities.hpp"
#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

constexpr std::string_view pajekComments = "%";
/// What else a project holds. Each has a *Vertices section of its own.
constexpr std::string_view otherObjects = "*partition *vector *permutation *cluster *hierarchy";

/// The words of a line's rest. One in quotes may have blanks.
void splitWords(std::string_view line, std::vector<std::string_view>& words) {
    const auto blank = [](char c) { return isBlank(c); };
    words.clear();
    for (const char* next = line.begin(); (next = std::find_if_not(next, line.end(), blank)) != line.end();) {
        const char* start = next;
        next = std::find_if(*start == '"' ? std::find(start + 1, line.end(), '"') : start, line.end(), blank);
        words.push_back(*start == '"' ? unquote({start, next}) : std::string_view(start, next));
    }
}

/// Names and values in turn, such as "c Blue l yes".
void setParameters(AttributeTable& attributes, Index item, std::span<const std::string_view> words) {
    for (std::size_t k = 0; k + 1 < words.size(); k += 2)
        attributes.set(words[k] == "l" ? "label" : words[k], item, withoutEntities(words[k + 1]));
}

class PajekReader {
public:
    explicit PajekReader(const Source& source) : source_(source), in_(source), graph_(source) {}

    Input read() {
        std::vector<std::string> notes;
        bool isInNetwork = true;
        for (skipSection(); in_.nextRecord(pajekComments);) {
            const std::string_view heading = in_.word();
            const std::string keyword = lowercase(heading.substr(0, heading.find(':')));
            if (keyword == "*network" || isOneOf(keyword, otherObjects))
                isInNetwork = keyword == "*network";
            if (hasVertices_ && (keyword == "*partition" || keyword == "*vector")) {
                readVertexValues(keyword.substr(1));
            } else if (!isInNetwork || keyword == "*network") {
                skipSection();
            } else if (keyword == "*vertices" && hasVertices_) {
                notes.emplace_back(severalGraphsNote);
                break;
            } else if (keyword == "*vertices") {
                readVertices();
            } else if (isOneOf(keyword, "*arcs *edges *arcslist *edgeslist *matrix")) {
                readLinks(keyword);
            } else {
                notes.push_back(fmt::format("Left out: the section {}.", excerpt(heading)));
                skipSection();
            }
        }
        if (!hasVertices_)
            in_.failExpecting("the *Vertices of a network", {});
        if (!hasLinks_)
            notes.emplace_back("The file has no *Arcs or *Edges section; check that it is not cut short.");
        Input input = graph_.finish(hasArcs_);
        input.notes.insert(input.notes.end(), notes.begin(), notes.end());
        return input;
    }

private:
    bool nextInSection() { return in_.nextRecord(pajekComments) && !in_.rest().starts_with('*'); }

    void skipSection() {
        while (nextInSection())
            in_.line();
    }

    /// A sign before a vertex's number means nothing.
    Index vertex() {
        const std::int64_t number = in_.integer("a vertex's number");
        if (number == 0 || number > graph_.vertices() || number < -graph_.vertices())
            in_.fail(fmt::format("a vertex's number must lie between 1 and {}, not {}", graph_.vertices(), number));
        return static_cast<Index>(std::abs(number) - 1);
    }

    std::string_view label() {
        if (!in_.accept('"'))
            return in_.word();
        const std::string_view line = in_.rest().substr(0, in_.rest().find('\n'));
        // Some writers leave the quotation marks within a label as they are.
        for (std::size_t k = 0; k < line.size(); ++k)
            if (line[k] == '"' && (k + 1 == line.size() || isBlank(line[k + 1])))
                return in_.take(k + 1, "a label").substr(0, k);
        in_.fail("this quotation mark is never closed; the file may be cut short");
    }

    void readVertices() {
        const std::int64_t count = in_.integer("the number of vertices");
        graph_.declareNumbered(in_.position(), count, 1, std::ssize(source_.bytes) / 4);
        firstMode_ = in_.atLineEnd() ? 0 : static_cast<Index>(in_.integer("the size of the first mode", 0, count));
        in_.endLine();
        hasVertices_ = true;
        while (nextInSection()) {
            const Index defined = vertex();
            graph_.label(defined, withoutEntities(label()));
            splitWords(in_.line(), words_);
            std::span rest(
                std::ranges::find_if_not(words_, [](std::string_view word) { return toReal(word).has_value(); }),
                words_.end());
            if (words_.size() >= rest.size() + 2)
                graph_.place(defined, *toReal(words_[0]), *toReal(words_[1]));
            if (rest.size() % 2 == 1)
                graph_.vertexAttributes().set("shape", defined, rest.front());
            setParameters(graph_.vertexAttributes(), defined, rest.subspan(rest.size() % 2));
        }
    }

    /// A partition or a vector, if it has a value for each vertex of the network.
    void readVertexValues(const std::string& kind) {
        const std::string_view name = unquote(trim(in_.line()));
        if (!in_.nextRecord(pajekComments) || lowercase(Scanner(in_).word()) != "*vertices")
            return skipSection();
        in_.word();
        const bool fits = toInteger(in_.word()) == graph_.vertices();
        in_.line();
        for (Index each = 0; nextInSection(); in_.line())
            if (fits && each < graph_.vertices())
                graph_.vertexAttributes().set(name.empty() ? kind : name, each++, in_.word());
    }

    void readLinks(const std::string& keyword) {
        if (!hasVertices_)
            in_.fail("*Vertices must come before the arcs and edges");
        const bool areArcs = keyword == "*matrix" ? firstMode_ == 0 : keyword.starts_with("*arcs");
        hasLinks_ = true;
        hasArcs_ = hasArcs_ || areArcs;
        splitWords(in_.line(), words_);
        const std::string_view relation = words_.empty() ? "" : words_.back();
        if (keyword == "*matrix") {
            readMatrix(areArcs);
            return;
        }
        if (!std::exchange(hasRoom_, true))
            graph_.expectEdges(std::ranges::count(in_.rest().substr(0, in_.rest().find('*')), '\n'), weight_);
        for (const bool isList = keyword.ends_with("list"); nextInSection();) {
            // As in "2: 7 9", a line may start with the number of its relation.
            if (const std::string_view rest = in_.rest();
                std::string_view(std::ranges::find_if_not(rest, [](char c) { return isDigit(c); }), rest.end())
                    .starts_with(':'))
                in_.word();
            const Index from = vertex();
            words_.clear();
            while (isList && !in_.atLineEnd())
                addLink(from, vertex(), areArcs, relation);
            if (!isList) {
                const Index to = vertex();
                splitWords(in_.line(), words_);
                addLink(from, to, areArcs, relation);
            }
        }
    }

    /// With the weight and the parameters in words_.
    void addLink(Index from, Index to, bool isArc, std::string_view relation) {
        AttributeTable& attributes = graph_.edgeAttributes();
        graph_.addEdge(from, to, isArc, [&](Index edge) {
            const bool hasWeight =
                !words_.empty() && !words_[0].empty() && (isDigit(words_[0][0]) || toReal(words_[0]));
            if (hasWeight)
                attributes.set(weight_, edge, words_[0]);
            if (!relation.empty())
                attributes.set("relation", edge, relation);
            setParameters(attributes, edge, std::span(words_).subspan(hasWeight ? 1 : 0));
        });
    }

    /// In a network of two modes, the rows are the vertices of the first and the columns those of the second.
    void readMatrix(bool areArcs) {
        for (Index row = 0; row < (firstMode_ > 0 ? firstMode_ : graph_.vertices()); ++row)
            for (Index column = firstMode_; column < graph_.vertices(); ++column) {
                in_.nextRecord(pajekComments);
                const char* start = in_.position();
                if (in_.real("an entry of the matrix") != 0)
                    graph_.addEdge(row, column, areArcs, [&](Index edge) {
                        graph_.edgeAttributes().set(weight_, edge, {start, in_.position()});
                    });
            }
        if (nextInSection())
            in_.fail("the matrix has more entries than its vertices allow");
    }

    const Source& source_;
    Scanner in_;
    GraphBuilder graph_;
    AttributeTable::Key weight_ = graph_.edgeAttributes().key("weight");
    std::vector<std::string_view> words_;
    Index firstMode_ = 0;
    bool hasVertices_ = false, hasLinks_ = false, hasArcs_ = false, hasRoom_ = false;
};

} // namespace

bool isPajek(std::string_view bytes) {
    const std::string line = firstLine(bytes, pajekComments);
    return line.starts_with("*network") || line.starts_with("*vertices");
}

Input readPajek(const Source& source) {
    return PajekReader(source).read();
}

} // namespace residua
