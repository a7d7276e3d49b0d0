#include "engine/components/attributes.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/components/drawing.hpp"
#include "engine/components/exports.hpp"
#include "engine/components/names.hpp"
#include "engine/components/queries.hpp"
#include "tests/engine/io/loading.hpp"

#include <sstream>

namespace residua::test {
namespace {

std::shared_ptr<const Graph> graphIn(const std::string& name, const std::string& text) {
    return loadText(name, text, {InputKind::graph})->graph;
}

/// Such as "a[kind: x] a>b[weight: 2]", for those that have attributes.
std::string attributesOf(const Graph& graph) {
    std::string text;
    const auto add = [&](const std::string& what, const std::string& values) {
        text += values.empty() ? "" : (text.empty() ? "" : " ") + what + "[" + values + "]";
    };
    for (Index v = 0; v < graph.adjacency.vertices(); ++v)
        add(graph.nameOf(v), describeVertexAttributes(graph, v));
    const std::vector<Digraph::Edge> edges = allEdges(graph.adjacency);
    const EdgeValues values(graph, edges);
    for (const Digraph::Edge edge : edges)
        add(graph.nameOf(edge.source) + ">" + graph.nameOf(edge.target), values.describe(edge));
    return text;
}

TEST(GraphAttributes, ComeFromEveryFormatThatHasThem) {
    const std::array<const char*, 3> files[] = {
        {"a.csv", "kind,source,target,n\nx,a,b,2\n\"y, \"\"z\"\"\",b,a,\nw,a,b,3\n",
         "a>b[kind: x | w; n: 2 | 3] b>a[kind: y, \"z\"]"},
        {"a.csv", "source;target;n\r\n7;9;2,5\r\n9;7;1\r\n", "7>9[n: 2.5] 9>7[n: 1]"},
        {"a.csv", "source,target,type,type\na,b,calls,x\nb,a,reads,y\n",
         "a>b[type: calls; type 4: x] b>a[type: reads; type 4: y]"},
        {"a.csv", "Source,Target,Type,Weight\na,b,Undirected,2\n", "a>b[Weight: 2] b>a[Weight: 2]"},
        {"a.txt", "a b 0.5\nb a 2\n", "a>b[weight: 0.5] b>a[weight: 2]"},
        {"a.edgelist", "a b {'weight': 3, 'via': 'x, y'}\nb a {}\nb c {'p': (1, 2)}\n",
         "a>b[weight: 3; via: x, y] b>c[p: (1, 2)]"},
        {"a.csv", ",a,b\na,0,4\nb,x,0\n", "a>b[weight: 4]"},
        {"a.aut", "des (1, 3, 2)\n(0, \"get(1, 2)\", 1)\n(1, i, 0)\n(1, put, 0)\n",
         "0>1[label: get(1, 2)] 1>0[label: i | put]"},
        {"a.gr", "p sp 2 1\na 1 2 17\n", "1>2[weight: 17]"},
        {"a.max", "p max 2 1\nn 2 t\nn 1 s\na 1 2 5\n", "1[value: s] 2[value: t] 1>2[capacity: 5]"},
        {"a.dot",
         "digraph { a; node [shape=box]; edge [w=1]; subgraph { edge [w=2]; a -> b } b -> c -> a [label=x]; a [k=v]; c "
         "[shape=egg] }",
         "a[k: v] b[shape: box] c[shape: egg] a>b[w: 2] b>c[w: 1; label: x] c>a[w: 1; label: x]"},
        {"a.gml",
         "graph [ directed 1 node [ id 1 label \"a\" value 3 ] node [ id 2 label \"b\" graphics [ w 1 ] ] edge [ "
         "source 1 target 2 via \"x&amp;y\" ] ]",
         "a[value: 3] a>b[via: x&y]"},
        {"a.gml", "graph [ node [ id 1 label \"same\" ] node [ id 2 label \"same\" ] ]",
         "1[label: same] 2[label: same]"},
        {"a.net",
         "*Vertices 2\n1 \"a\" 0.1 0.2 0.5 box ic Red\n2 \"b\"\n*Arcs :1 \"likes\"\n1 2 3 l \"a lot\"\n*Partition "
         "age\n*Vertices 2\n7\n8\n",
         "a[shape: box; ic: Red; age: 7] b[age: 8] a>b[weight: 3; relation: likes; label: a lot]"},
        {"a.graphml",
         R"(<graphml><key id="c" for="node" attr.name="team"><default>red</default></key><key id="w" for="edge" attr.name="weight"/>
            <graph edgedefault="undirected"><node id="a"/><node id="b"><data key="c">blue</data></node>
            <edge source="a" target="b"><data key="w">1.5</data></edge></graph></graphml>)",
         "a[team: red] b[team: blue] a>b[weight: 1.5] b>a[weight: 1.5]"},
        {"a.gexf",
         R"(<gexf><graph defaultedgetype="directed"><attributes class="node"><attribute id="0" title="team"><default>red</default></attribute></attributes>
            <attributes class="edge"><attribute id="0" title="since"/></attributes>
            <nodes><node id="a"/><node id="b"><attvalues><attvalue for="0" value="blue"/></attvalues></node></nodes>
            <edges><edge source="a" target="b" weight="2"><attvalues><attvalue for="0" value="1999"/></attvalues></edge></edges></graph></gexf>)",
         "a[team: red] b[team: blue] a>b[since: 1999; weight: 2]"}};
    for (const auto& [name, text, expected] : files)
        EXPECT_EQ(attributesOf(*graphIn(name, text)), expected) << text;
}

TEST(GraphAttributes, StayWithTheirEdgesAcrossThePiecesOfALongFile) {
    constexpr Index edges = 400'000;
    std::string text = "source,target,n\n";
    for (Index k = 0; k < edges; ++k)
        text += fmt::format("{},{},{}\n", k, k + 1, k % 5 == 4 ? "" : std::to_string(k));
    const std::vector<double> weights = edgeWeights(*graphIn("a.csv", text), "N");
    for (Index k = 0; k < edges; ++k)
        ASSERT_EQ(weights[k], k % 5 == 4 ? 1 : k);
}

TEST(GraphAttributes, WeighARepeatedEdgeByItsSumAndRefuseWhatIsNoWeight) {
    const auto graph = graphIn("a.csv", "source,target,n,kind,debt\na,b,2,x,1\nb,a,0,y,-1\na,b,0.5,x,1\n");
    EXPECT_EQ(edgeWeights(*graph, "n"), (std::vector{2.5, 0.0}));
    EXPECT_EQ(edgeWeights(*graph, ""), (std::vector{1.0, 1.0}));
    for (const char* wrong : {"kind", "debt", "other"})
        EXPECT_THROW(edgeWeights(*graph, wrong), InputError) << wrong;
}

TEST(GraphAttributes, AreExportedBesideTheComponents) {
    const auto graph =
        graphIn("a.dot", R"(digraph { a [color=blue, zip="007"]; a -> b [label="<x> \"y\"", w=2]; a -> b [w=3] })");
    const Decomposition split = decompose(graph);
    for (const auto& [format, name] : {std::pair{GraphFormat::graphml, "g.graphml"}, {GraphFormat::dot, "g.dot"}}) {
        std::ostringstream text;
        writeColouredGraph(text, format, *graph, *split.components);
        const std::string read = attributesOf(*graphIn(name, text.str()));
        EXPECT_NE(read.find("file_color: blue; zip: 007]"), std::string::npos) << read;
        EXPECT_TRUE(read.ends_with("a>b[label: <x> \"y\"; w: 2 | 3]")) << read;
    }
}

TEST(GraphAttributes, KeepTheirTypesInGraphml) {
    const auto graph = graphIn("a.csv", "from,to,id,on,share\na,b,9007199254740993,true,0.5\nb,a,1,false,2\n");
    std::ostringstream text;
    writeColouredGraph(text, GraphFormat::graphml, *graph, *decompose(graph).components);
    for (const char* key : {R"("id" attr.type="long")", R"("on" attr.type="boolean")", R"("share" attr.type="double")"})
        EXPECT_NE(text.str().find(key), std::string::npos) << key;
}

TEST(GraphAttributes, OfARepeatedEdgeInAStrictGraphReplaceTheEarlierOnes) {
    EXPECT_EQ(attributesOf(*graphIn("a.dot", "strict digraph { a -> b [w=2, k=1]; a -> b [w=3] }")), "a>b[w: 3; k: 1]");
}

Graph graphOfNames(std::vector<std::string> names, const std::vector<Digraph::Edge>& edges = {}) {
    return {.adjacency = Digraph::fromEdges(static_cast<Index>(names.size()), edges), .names = std::move(names)};
}

TEST(VertexNames, LoseWholePartsThatAllShare) {
    const auto prefixOf = [](std::vector<std::string> names) {
        return ShortNames(graphOfNames(std::move(names))).prefix();
    };
    EXPECT_EQ(prefixOf({"p.q.cart", "p.q.cash", "p.q"}), "p.q.");
    EXPECT_EQ(prefixOf({"n::a", "n", "n::b"}), "n::");
    EXPECT_EQ(prefixOf({"/src/a.c", "/src/a.h"}), "/src/a.");
    EXPECT_EQ(prefixOf({"state_10", "state_11"}), "state_");
    EXPECT_EQ(prefixOf({"cart", "cash"}), "");
    EXPECT_EQ(prefixOf({"2.0", "2.1"}), "");
    EXPECT_EQ(prefixOf({"p.a"}), "");
    const Graph package = graphOfNames({"p.q.cart", "p.q"});
    EXPECT_EQ(ShortNames(package)(0), "cart");
    EXPECT_EQ(ShortNames(package)(1), "p.q");
}

TEST(VertexNames, GroupByTheirFirstParts) {
    for (const std::string_view by : {".", "/", "::"}) {
        const auto name = [&](const char* package, const char* module) {
            return fmt::format("p{0}{1}{0}{2}{3}", by, package, module, by == "/" ? ".py" : "");
        };
        const Graph graph = graphOfNames({name("a", "x"), name("a", "y"), name("b", "x"), name("b", "y")},
                                         {{0, 1}, {0, 2}, {1, 2}, {3, 1}});
        const std::vector<Grouping> groupings = groupingsOf(graph);
        ASSERT_EQ(groupings.size(), 1) << by;
        EXPECT_EQ(groupings[0].depth, 2);
        const Graph grouped = groupByPrefix(std::make_shared<const Graph>(graph), 2);
        EXPECT_EQ(edgesOf(grouped), fmt::format("p{0}a>p{0}b p{0}b>p{0}a", by));
        EXPECT_EQ(edgeWeights(grouped, groupedEdges), (std::vector{2.0, 1.0}));
    }
}

TEST(VertexNames, AreGroupedWithoutTheRemovedEdges) {
    const auto graph = std::make_shared<const Graph>(graphOfNames({"a.x", "a/y", "b.x"}, {{0, 2}, {1, 2}, {2, 0}}));
    const auto grouped = editedGraph(graph, {.groupDepth = 1, .removed = {{0, 2}}});
    EXPECT_EQ(edgeWeights(*grouped, groupedEdges), (std::vector{1.0, 1.0}));
    const Digraph::Edge between{0, 1};
    EXPECT_EQ(edgesBehind(*grouped, {&between, 1}).front(), (std::vector<Digraph::Edge>{{1, 2}}));
    EXPECT_EQ(edgesOf(*editedGraph(graph, {.groupDepth = 1, .removed = {{2, 0}}})), "a>b");
}

TEST(Layers, HaveEveryLinkDownButThoseAgainstTheOrder) {
    std::vector<Digraph::Edge> edges(160);
    for (Index k = 0; k < 160; ++k)
        edges[k] = {k % 40, k < 40 ? (k + 1) % 40 : static_cast<Index>(hash64(k) % 40)};
    const Decomposition split =
        decompose(std::make_shared<const Graph>(Graph{.adjacency = Digraph::fromEdges(40, edges)}));
    const Drawing drawing =
        layOut(*split.graph, *split.components, oneTangle(split.graph->adjacency, {}, split.components->position, 0));
    ASSERT_EQ(drawing.nodes.size(), 40);
    for (const Drawing::Link& link : drawing.links)
        EXPECT_EQ(drawing.nodes[link.from].at.imag() > drawing.nodes[link.to].at.imag(), link.from < link.to);
    for (const Drawing::Node& a : drawing.nodes)
        for (const Drawing::Node& b : drawing.nodes)
            EXPECT_TRUE(&a == &b || a.at.imag() != b.at.imag() || a.at.real() > b.at.real() ||
                        a.at.real() + a.room < b.at.real() + 1e-9);
}

} // namespace
} // namespace residua::test
