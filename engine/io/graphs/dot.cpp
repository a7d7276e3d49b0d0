// Graphviz's DOT language.

#include "engine/io/graphs/graph_builder.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/readers.hpp"
#include "engine/io/scanner.hpp"

#include <fmt/format.h>

#include <map>
#include <memory>
#include <tuple>
#include <utility>

namespace residua {
namespace {

constexpr auto none = std::string_view::npos;

struct Token {
    enum class Kind { end, symbol, keyword, name };
    Kind kind = Kind::end;
    std::string text; ///< a keyword is in lower case
    const char* where = nullptr;
};

class Lexer {
public:
    explicit Lexer(const Source& source) : source_(source), in_(source) {}

    Token next() {
        skipComments();
        const std::string_view rest = in_.rest();
        const auto take = [&](Token::Kind kind, std::size_t length) {
            return Token{kind, std::string(in_.take(length, "a word")), rest.begin()};
        };
        if (rest.empty())
            return take(Token::Kind::end, 0);
        if (rest.front() == '"')
            return {Token::Kind::name, quoted(), rest.begin()};
        if (rest.front() == '<')
            return {Token::Kind::name, html(), rest.begin()};
        if (rest.starts_with("->") || rest.starts_with("--"))
            return take(Token::Kind::symbol, 2);
        if (!isNamePart(rest.front()) && rest.front() != '-')
            return take(Token::Kind::symbol, 1);
        const std::string_view word(rest.begin(), std::find_if_not(rest.begin() + 1, rest.end(), isNamePart));
        // Text pasted from a web page has these, and they would become part of a name unseen.
        if (word.find("\u00a0") != none)
            in_.fail("this line has a no-break space outside quotes; replace it with a blank");
        Token token = take(Token::Kind::name, word.size());
        constexpr std::string_view keywords[] = {"strict", "graph", "digraph", "subgraph", "node", "edge"};
        if (std::string lower = lowercase(token.text); std::ranges::count(keywords, lower) > 0)
            return {Token::Kind::keyword, std::move(lower), token.where};
        return token;
    }

private:
    static bool isNamePart(char c) {
        return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' ||
               static_cast<unsigned char>(c) > 127;
    }

    void skipComments() {
        while (in_.nextRecord("#") && (in_.rest().starts_with("//") || in_.rest().starts_with("/*"))) {
            const std::size_t close = in_.rest()[1] == '*' ? in_.rest().find("*/", 2) : 0;
            if (close == none)
                in_.fail("this comment is never closed");
            close > 0 ? in_.take(close + 2, "a comment") : in_.line();
        }
    }

    /// Strings joined by + are one.
    std::string quoted() {
        std::string text;
        do {
            skipComments();
            const std::string_view rest = in_.rest();
            if (!rest.starts_with('"'))
                in_.failExpecting("a string in quotes", in_.word());
            std::size_t k = 1;
            for (; k < rest.size() && rest[k] != '"'; ++k) {
                const std::string_view here = rest.substr(k);
                if (here.starts_with("\\\n") || here.starts_with("\\\r\n"))
                    k += here.find('\n');
                else if (here.starts_with("\\\\"))
                    text += rest.substr(k++, 2);
                else
                    text += rest[here.starts_with("\\\"") ? ++k : k];
            }
            if (k >= rest.size())
                in_.fail("this quotation mark is never closed; the file may be cut short");
            in_.take(k + 1, "a string");
            skipComments();
        } while (in_.accept('+'));
        return text;
    }

    /// Angle brackets are only another kind of quotes: <a> is the node a.
    std::string html() {
        const std::string_view rest = in_.rest();
        for (std::size_t k = 0, open = 0; k < rest.size(); ++k)
            if (rest[k] == '<')
                ++open;
            else if (rest[k] == '>' && --open == 0)
                return std::string(in_.take(k + 1, "a name").substr(1, k - 1));
        source_.fail(rest.begin(), "this < is never closed; the file may be cut short");
    }

    const Source& source_;
    Scanner in_;
};

class DotReader {
public:
    explicit DotReader(const Source& source) : source_(source), lexer_(source), token_(lexer_.next()), graph_(source) {}

    Input read() {
        isStrict_ = accept("strict");
        isDirected_ = accept("digraph");
        if (!isDirected_ && !accept("graph"))
            failExpecting("\"digraph\" or \"graph\"");
        if (token_.kind == Token::Kind::name)
            name();
        readBlock(root_, 0);
        const bool hasMore = isAt("strict") || isAt("digraph") || isAt("graph");
        if (accept(";"); !hasMore && token_.kind != Token::Kind::end)
            failExpecting("the end of the file");
        Input input = graph_.finish(isDirected_);
        if (hasMore)
            input.notes.emplace_back(severalGraphsNote);
        return input;
    }

private:
    /// A run of `mentioned_`.
    using Mentions = std::pair<std::size_t, std::size_t>;

    using ValueList = std::vector<std::pair<std::string, std::string>>;
    using Values = std::map<std::string, std::string>;
    /// What `node [...]` and `edge [...]` give to those that are made after them.
    struct Defaults {
        Values ofNodes, ofEdges;
    };

    /// A name holds only within the parent, where the subgraph may be opened again to take more vertices.
    struct Subgraph {
        std::vector<Mentions> bodies;
        std::map<std::string, std::unique_ptr<Subgraph>> children;
        Defaults own;
    };

    /// One end of an edge. A named subgraph stands for all that it holds when the statement ends.
    struct Operand {
        Mentions mentions;
        const Subgraph* named = nullptr;
    };

    bool isAt(std::string_view text) const { return token_.kind != Token::Kind::name && token_.text == text; }

    bool accept(std::string_view text) {
        if (!isAt(text))
            return false;
        token_ = lexer_.next();
        return true;
    }

    [[noreturn]] void failExpecting(std::string_view what) const {
        Scanner(source_, {token_.where, token_.where}).failExpecting(what, token_.text);
    }

    std::string name() {
        if (token_.kind != Token::Kind::name)
            failExpecting("a name");
        return std::exchange(token_, lexer_.next()).text;
    }

    void readBlock(Subgraph& scope, int depth) {
        if (depth > limits::nesting)
            source_.fail(token_.where, fmt::format("the limit is {} subgraphs within one another", limits::nesting));
        if (!accept("{"))
            failExpecting("\"{\"");
        const Defaults outer = defaults_;
        overlay(defaults_.ofNodes, scope.own.ofNodes);
        overlay(defaults_.ofEdges, scope.own.ofEdges);
        while (!accept("}")) {
            if (token_.kind == Token::Kind::end)
                failExpecting("\"}\"");
            if (accept("graph"))
                readAttributes();
            else if (accept("node"))
                readDefaults(scope, &Defaults::ofNodes);
            else if (accept("edge"))
                readDefaults(scope, &Defaults::ofEdges);
            else if (!accept(";"))
                readStatement(scope, depth);
        }
        defaults_ = outer;
    }

    static void overlay(Values& values, const Values& newer) {
        for (const auto& [key, value] : newer)
            if (values.size() <= AttributeTable::most || values.contains(key))
                values[key] = value;
    }

    void readDefaults(Subgraph& scope, Values Defaults::* kind) {
        Values values;
        for (auto& [key, value] : readAttributes())
            values[key] = std::move(value);
        overlay(scope.own.*kind, values);
        overlay(defaults_.*kind, values);
    }

    void readStatement(Subgraph& scope, int depth) {
        std::optional<std::string> first;
        if (token_.kind == Token::Kind::name) {
            first = name();
            if (accept("=")) {
                name();
                return;
            }
        }
        std::vector<Operand> chain{readOperand(first, scope, depth)};
        const bool isNode = first && !isAt("->") && !isAt("--");
        while (isAt("->") || isAt("--")) {
            if (!accept(isDirected_ ? "->" : "--"))
                failExpecting(isDirected_ ? "\"->\" in a digraph" : "\"--\" in a graph");
            chain.push_back(readOperand({}, scope, depth));
        }
        const ValueList values = readAttributes();
        for (std::size_t k = 1; k < chain.size(); ++k)
            connect(verticesOf(chain[k - 1]), verticesOf(chain[k]), values);
        if (isNode)
            for (const Index vertex : verticesOf(chain.front()))
                describeNode(vertex, values);
    }

    /// A subgraph, or nodes with commas between them; the first node's name may have been read already.
    Operand readOperand(std::optional<std::string> first, Subgraph& scope, int depth) {
        const std::size_t begin = mentioned_.size();
        if (!first && (isAt("{") || isAt("subgraph"))) {
            if (!accept("subgraph") || token_.kind != Token::Kind::name) {
                Subgraph anonymous;
                readBlock(anonymous, depth + 1);
                return {{begin, mentioned_.size()}};
            }
            std::unique_ptr<Subgraph>& named = (source_.rules.scopesSubgraphs ? scope : root_).children[name()];
            if (!named)
                named = std::make_unique<Subgraph>();
            readBlock(*named, depth + 1);
            named->bodies.emplace_back(begin, mentioned_.size());
            return {named->bodies.back(), named.get()};
        }
        do {
            const Index known = graph_.vertices();
            mentioned_.push_back(graph_.vertex(first ? *std::exchange(first, std::nullopt) : name()));
            if (graph_.vertices() > known)
                describeNode(known, defaults_.ofNodes);
            while (accept(":"))
                name();
        } while (accept(","));
        return {{begin, mentioned_.size()}};
    }

    std::vector<Index> verticesOf(const Operand& operand) const {
        const auto runs = operand.named != nullptr ? std::span(operand.named->bodies) : std::span(&operand.mentions, 1);
        std::vector<Index> vertices;
        for (const auto& [begin, end] : runs)
            vertices.insert(vertices.end(), mentioned_.data() + begin, mentioned_.data() + end);
        std::ranges::sort(vertices);
        vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
        return vertices;
    }

    void connect(const std::vector<Index>& tails, const std::vector<Index>& heads, const ValueList& values) {
        if (std::ssize(tails) * std::ssize(heads) > limits::items)
            source_.fail(token_.where, fmt::format("the limit is {} edges", limits::items));
        for (const Index tail : tails) {
            if (tails.size() > 1)
                source_.reportProgress(token_.where);
            for (const Index head : heads)
                connect(tail, head, values);
        }
    }

    /// In a strict graph, or with the same key, an edge that comes again is the same one, and only takes new values.
    void connect(Index tail, Index head, const ValueList& values) {
        const auto describe = [&](Index edge, const auto& given) {
            for (const auto& [key, value] : given)
                graph_.edgeAttributes().set(key, edge, value);
        };
        const auto key = std::ranges::find(values, "key", &ValueList::value_type::first);
        if (isStrict_ || key != values.end()) {
            const bool turns = !isDirected_ && head < tail;
            const auto [known, isNew] = edgeItems_.try_emplace(
                {turns ? head : tail, turns ? tail : head, isStrict_ ? "" : key->second}, graph_.listedEdges());
            if (!isNew) {
                describe(known->second, values);
                if (!isDirected_ && tail != head)
                    describe(known->second + 1, values);
                return;
            }
        }
        graph_.addEdge(tail, head, isDirected_, [&](Index edge) {
            describe(edge, defaults_.ofEdges);
            describe(edge, values);
        });
    }

    /// Graphviz's own label for a node is \N, its name.
    void describeNode(Index vertex, const auto& values) {
        for (const auto& [key, value] : values)
            if (key != "pos")
                graph_.vertexAttributes().set(key, vertex, value != "\\N" ? std::string_view(value) : "");
            else if (const auto xy = split(std::string_view(value).substr(0, value.find('!')), ',');
                     xy.size() > 1 && toReal(xy[0]) && toReal(xy[1]))
                graph_.place(vertex, *toReal(xy[0]), *toReal(xy[1]));
    }

    ValueList readAttributes() {
        ValueList values;
        while (accept("["))
            while (!accept("]")) {
                std::string key = name();
                values.emplace_back(std::move(key), accept("=") ? name() : "true");
                if (!accept(","))
                    accept(";");
            }
        return values;
    }

    const Source& source_;
    Lexer lexer_;
    Token token_;
    GraphBuilder graph_;
    bool isDirected_ = true, isStrict_ = false;
    std::map<std::tuple<Index, Index, std::string>, Index> edgeItems_; ///< by their ends and their key
    Subgraph root_;
    Defaults defaults_;            ///< of the present subgraph
    std::vector<Index> mentioned_; ///< every mention of a vertex, in order
};

} // namespace

bool isDot(std::string_view bytes) {
    const std::string line = firstLine(bytes, "#/");
    return (line.starts_with("digraph") || line.starts_with("strict ") || line.starts_with("graph")) &&
           line.find('{') != none;
}

Input readDot(const Source& source) {
    return DotReader(source).read();
}

} // namespace residua
