#include "engine/base/input_error.hpp"
#include "engine/builtin/builtins.hpp"
#include "engine/components/decomposition.hpp"
#include "engine/components/drawing.hpp"
#include "engine/components/exports.hpp"
#include "engine/components/playback.hpp"
#include "engine/components/queries.hpp"
#include "engine/io/load.hpp"
#include "kernels/scc/tarjan.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include <sstream>

namespace residua {
namespace {

using Vertices = std::vector<Index>;
const std::vector<std::string> everyAlgorithm{"auto", "tarjan", "fb", "coloring", "obf"};

std::shared_ptr<const Graph> builtin(const std::string& name) {
    return makeBuiltin(name)->graph;
}

/// in → {a, b, c} → out → {x, y}; in → tendril; lone.
std::shared_ptr<const Graph> bowTie() {
    Graph graph;
    graph.names = {"lone", "y", "x", "out", "c", "b", "a", "tendril", "in"};
    const std::vector<Digraph::Edge> edges{{8, 6}, {6, 5}, {5, 4}, {4, 6}, {5, 6},
                                           {4, 3}, {3, 2}, {2, 1}, {1, 2}, {8, 7}};
    graph.adjacency = Digraph::fromEdges(9, edges);
    return std::make_shared<const Graph>(std::move(graph));
}

Vertices boostLabels(const Digraph& graph) {
    std::vector<std::pair<std::size_t, std::size_t>> edges;
    for (Index v = 0; v < graph.vertices(); ++v)
        for (const Index next : graph.successors(v))
            edges.emplace_back(v, next);
    const boost::compressed_sparse_row_graph<> peer(boost::edges_are_sorted, edges.begin(), edges.end(),
                                                    graph.vertices());
    Vertices labels(graph.vertices()), smallest(graph.vertices(), graph.vertices());
    boost::strong_components(peer, boost::make_iterator_property_map(labels.begin(), get(boost::vertex_index, peer)));
    for (Index v = 0; v < graph.vertices(); ++v)
        labels[v] = smallest[labels[v]] = std::min(smallest[labels[v]], v);
    return labels;
}

const std::vector<std::string> families{"rmat:10", "random:3000:1.3", "grid:40", "chain:6:5", "path:50", "cycle:50"};

TEST(BuiltinGraphs, HaveTheirStructure) {
    const auto shapeOf = [](const std::string& name) {
        const Decomposition split = decompose(builtin(name));
        return Vertices{split.graph->adjacency.edges(), split.runs[0].count, split.runs[0].largest};
    };
    EXPECT_EQ(shapeOf("path:1000"), (Vertices{999, 1000, 1}));
    EXPECT_EQ(shapeOf("cycle:1000"), (Vertices{1000, 1, 1000}));
    EXPECT_EQ(shapeOf("chain:5:7"), (Vertices{25 * 7 + 40, 25, 7}));
    EXPECT_EQ(shapeOf("grid:1"), (Vertices{0, 1, 1}));
    EXPECT_EQ(shapeOf("grid:30")[0], 2 * 30 * 29);
    // Karp (1990): the giant holds a share t² of a random digraph, where 1 - t = exp(-degree t).
    EXPECT_NEAR(shapeOf("random:100000:2")[2] / 1e5, 0.7968 * 0.7968, 0.01);
    EXPECT_EQ(builtin("rmat:12")->adjacency.vertices(), 4096);
    EXPECT_NE(builtin("path:1000")->adjacency.targets[0], 1);
    for (const char* huge : {"rmat:27", "rmat:5000", "grid:50000", "random:10:1e12", "cycle:3e9"})
        EXPECT_THROW(builtin(huge), InputError) << huge;
}

TEST(Components, TarjanEqualsBoost) {
    for (const std::string& name : families)
        EXPECT_EQ(scc::tarjan(builtin(name)->adjacency), boostLabels(builtin(name)->adjacency)) << name;
}

using Decompose = test::OnEachDevice;
RUN_ON_EACH_DEVICE(Decompose);

TEST_P(Decompose, MatchesTheCorpusAndBoostWithEveryAlgorithm) {
    REQUIRE_CORPUS();
    for (const char* table : {"graphs.tsv", "matrices.tsv"})
        for (const test::TableRow& row : test::readTable(test::corpusPath(table))) {
            SCOPED_TRACE(row.at("file"));
            if (row.at("scc_count") == "-" || row.at("file") == "matrices/young1c.mtx") // not square; complex
                continue;
            const auto input = loadInput(test::corpusPath(row.at("file")));
            const auto graph = input->graph ? input->graph : std::make_shared<const Graph>(graphOf(*input->matrix));
            const Vertices expected = boostLabels(graph->adjacency);
            for (const std::string& algorithm : everyAlgorithm) {
                DecomposeOptions options;
                options.algorithms = {algorithm};
                options.device = GetParam();
                const Decomposition split = decompose(graph, options);
                const ComponentRun& run = split.runs.at(0);
                EXPECT_EQ(run.device, algorithm == "tarjan" ? Device::cpu() : GetParam());
                EXPECT_EQ(run.count, std::stoi(row.at("scc_count"))) << algorithm;
                if (input->graph) {
                    EXPECT_EQ(run.largest, std::stoi(row.at("largest")));
                    EXPECT_EQ(run.nontrivial, std::stoi(row.at("nontrivial")));
                }
                Vertices labels;
                for (const Index component : split.components->of)
                    labels.push_back(split.components->members(component)[0]);
                EXPECT_TRUE(labels == expected) << algorithm;
            }
        }
}

TEST(Components, AGraphTooBigForTheCardRunsOnTheCpuAndSaysSo) {
    REQUIRE_GPU();
    DecomposeOptions options;
    options.algorithms = {"auto", "fb"};
    options.device = Device::cuda();
    options.gpuMemory = 1 << 20;
    const Decomposition split = decompose(builtin("chain:40:100"), options);
    ASSERT_EQ(split.runs.size(), 2);
    for (const ComponentRun& run : split.runs) {
        EXPECT_EQ(run.device, Device::cpu());
        EXPECT_EQ(run.count, 1600);
        EXPECT_NE(run.note.find("Not enough GPU memory"), std::string::npos);
    }
}

TEST(Components, RefusesWhatDoesNotExist) {
    DecomposeOptions options;
    options.algorithms = {"tarjan"};
    options.device = Device::cuda(99);
    EXPECT_THROW(decompose(bowTie(), options), DeviceError);
    options.algorithms = {"kosaraju"};
    EXPECT_THROW(decompose(bowTie(), options), InputError);
    EXPECT_THROW(graphOf(Matrix::dense(1, 2, {1, 1})), InputError);
    EXPECT_EQ(decompose(std::make_shared<Graph>()).components->count(), 0);
}

TEST(Components, CancellingKeepsTheRunsThatHadEnded) {
    struct : TaskControl {
        bool cancelled = false;
        std::int64_t awaitTurn(std::int64_t wanted) override { return cancelled ? throw Cancelled() : wanted; }
    } control;
    DecomposeOptions options;
    options.algorithms = everyAlgorithm;
    options.publish = [&](const Decomposition& soFar) { control.cancelled = soFar.runs.size() == 2; };
    const Decomposition split = decompose(bowTie(), options, control);
    EXPECT_TRUE(split.cancelled);
    EXPECT_EQ(split.runs.size(), 2);
    EXPECT_EQ(split.components->count(), 6);
}

TEST(Components, AreNumberedTopologicallyAndColouredApart) {
    for (const std::string& name : families) {
        const Decomposition split = decompose(builtin(name));
        const Components& components = *split.components;
        std::vector<Digraph::Edge> between;
        for (Index v = 0; v < std::ssize(components.of); ++v) {
            const Index c = components.of[v];
            ASSERT_EQ(components.order[components.position[v]], v);
            ASSERT_EQ(components.colours[c] == singletonColour, components.sizeOf(c) == 1);
            for (const Index next : split.graph->adjacency.successors(v))
                if (const Index d = components.of[next]; d != c) {
                    ASSERT_LT(c, d) << name;
                    ASSERT_TRUE(components.sizeOf(c) == 1 || components.colours[c] != components.colours[d]);
                    between.push_back({c, d});
                }
        }
        EXPECT_EQ(components.condensation.targets, Digraph::fromEdges(components.count(), between).targets);
    }
}

TEST(Components, FormTheBowTie) {
    const Components components = *decompose(bowTie()).components;
    EXPECT_EQ(components.of, (Vertices{5, 4, 4, 3, 1, 1, 1, 2, 0}));
    EXPECT_EQ(components.partStart, (std::array<Index, 6>{0, 1, 2, 3, 5, 6}));
    EXPECT_EQ(components.verticesIn(BowTiePart::out), 3);
    EXPECT_TRUE(components.isSource(0) && !components.isSink(0) && components.isSink(4) && !components.isSource(4));
    ASSERT_EQ(components.histogram.size(), 3);
    EXPECT_EQ(components.histogram[0].components, 4);
}

TEST(Components, AnswerQuestions) {
    const auto graph = bowTie();
    const Components components = *decompose(graph).components;
    const auto trip = [&](Index a, Index b) {
        const RoundTrip found = shortestRoundTrip(graph->adjacency, components, a, b);
        return std::vector<Vertices>{found.there, found.back};
    };
    EXPECT_EQ(trip(6, 4), (std::vector<Vertices>{{6, 5, 4}, {4, 6}}));
    EXPECT_EQ(trip(6, 6), (std::vector<Vertices>{{6, 5, 6}, {}}));
    EXPECT_EQ(trip(3, 8), (std::vector<Vertices>{{}, {8, 6, 5, 4, 3}}));
    EXPECT_EQ(trip(0, 0), (std::vector<Vertices>{{}, {}}));
    EXPECT_EQ(findVertex(*graph, "IN"), 8);
    EXPECT_EQ(findVertex(*graph, "t"), 7);
    EXPECT_EQ(findVertex(*graph, "z"), std::nullopt);
    const Graph rows = graphOf(Matrix::dense(2, 2, {1, 0, 1, 1}));
    EXPECT_EQ(rows.adjacency.targets, (Vertices{0, 0, 1}));
    EXPECT_EQ(findVertex(rows, "2"), 1);
    EXPECT_EQ(findVertex(rows, "0"), std::nullopt);
}

TEST(Components, TheDensityImageCountsEachEdgeInItsCell) {
    const Decomposition split = decompose(builtin("rmat:10"));
    const Digraph& graph = split.graph->adjacency;
    for (const MatrixWindow window : {MatrixWindow{0, 0, 1024}, {100, 300, 701}, {200, 200, 30}}) {
        const DensityImage image =
            densityImage(graph, {split.components->order, split.components->position}, window, 37);
        Vertices expected(image.counts.size());
        for (Index v = 0; v < graph.vertices(); ++v)
            for (const Index next : graph.successors(v)) {
                const Index row = split.components->position[v] - window.firstRow;
                const Index column = split.components->position[next] - window.firstColumn;
                if (std::min(row, column) >= 0 && std::max(row, column) < window.span)
                    ++expected[row * image.side / window.span * image.side + column * image.side / window.span];
            }
        EXPECT_EQ(image.side, std::min(37, window.span));
        EXPECT_EQ(image.counts, expected);
    }
}

TEST(Drawings, KeepGroupsTightAndApartWithLinksToTheRight) {
    for (const std::string& name : families) {
        const Decomposition split = decompose(builtin(name));
        DrawingRequest request = wholeGraph(*split.components);
        request.useCoordinates = false;
        const Drawing drawing = layOut(*split.graph, *split.components, request);
        ASSERT_EQ(std::ssize(drawing.links), split.graph->adjacency.edges());
        for (const Drawing::Link& link : drawing.links) {
            const Drawing::Node &from = drawing.nodes[link.from], &to = drawing.nodes[link.to];
            ASSERT_TRUE(from.group == to.group || from.at.real() < to.at.real()) << name;
        }
        for (const Drawing::Node& node : drawing.nodes)
            ASSERT_LT(std::abs(node.at - drawing.groups[node.group].centre), drawing.groups[node.group].radius) << name;
        for (const Drawing::Group& a : drawing.groups) {
            ASSERT_LT(a.radius, 1 + 1.1 * std::sqrt(a.nodes)) << name;
            for (const Drawing::Group* b = &a + 1; b < drawing.groups.data() + drawing.groups.size(); ++b)
                ASSERT_TRUE(std::norm(a.centre - b->centre) > (a.radius + b->radius) * (a.radius + b->radius)) << name;
        }
    }
}

TEST(Drawings, FoldToTheCondensationAndUseCoordinates) {
    const Decomposition split = decompose(builtin("grid:12"));
    const Components& components = *split.components;
    const Drawing folded =
        layOut(*split.graph, components, wholeGraph(components, std::vector(components.count(), true)));
    EXPECT_EQ(std::ssize(folded.nodes), components.count());
    EXPECT_EQ(std::ssize(folded.links), components.condensation.edges());
    const Drawing grid = layOut(*split.graph, components, wholeGraph(components));
    const auto at = [&](Index v) { return grid.nodes[grid.nodeOf[v]].at; };
    EXPECT_NEAR(std::abs((at(12 * 3 + 5) - at(0)) / (at(1) - at(0)) - Spot(5, -3)), 0, 1e-9);

    const Decomposition ring = decompose(builtin("cycle:20000"));
    EXPECT_EQ(oneComponent(ring.graph->adjacency, *ring.components, 7).vertices.size(), 500);
    const Decomposition small = decompose(bowTie());
    EXPECT_EQ(oneComponent(small.graph->adjacency, *small.components, 5).folded, (Vertices{0, 3}));
}

TEST(Playback, TellsWhatForwardBackwardDid) {
    DecomposeOptions options;
    options.algorithms = {"fb"};
    options.recordSteps = true;
    const Decomposition split = decompose(bowTie(), options);
    const scc::Recording& recording = *split.runs[0].recording;
    EXPECT_EQ(momentAfter(recording, 1, *split.graph).sentence,
              "Trim: lone, tendril and in have no way in or no way out, so each is a component by itself.");
    const Moment pivoted = momentAfter(recording, 2, *split.graph);
    EXPECT_EQ(pivoted.left, 6);
    EXPECT_TRUE(pivoted.vertices[pivoted.active.at(0)].pivot);
    EXPECT_EQ(momentAfter(recording, recording.steps.size(), *split.graph).left, 0);
}

TEST(ComponentExports, KeepNamesAsText) {
    Graph graph = *bowTie();
    graph.names = {"=1+1", "-5", "a,b", "say \"hi\"", "<b>&", "back\\", "@x", "é", "-a"};
    const Decomposition split = decompose(std::make_shared<Graph>(graph));
    std::ostringstream csv, dot, xml;
    writeComponentsCsv(csv, graph, *split.components);
    EXPECT_EQ(
        csv.str(),
        "vertex,component\n'=1+1,5\n-5,4\n\"a,b\",4\n\"say \"\"hi\"\"\",3\n<b>&,1\nback\\,1\n'@x,1\né,2\n'-a,0\n");
    writeColouredGraph(dot, GraphFormat::dot, graph, *split.components);
    EXPECT_NE(dot.str().find(R"("<b>&" -> "say \"hi\"";)"), std::string::npos);
    EXPECT_NE(dot.str().find(R"("back\\" [label)"), std::string::npos);
    writeColouredGraph(xml, GraphFormat::graphml, graph, *split.components);
    EXPECT_NE(xml.str().find(R"(source="&lt;b&gt;&amp;" target="say &quot;hi&quot;")"), std::string::npos);
}

TEST(ComponentExports, ReadBackAsTheSameGraphs) {
    const test::ScratchFolder folder;
    const Decomposition split = decompose(builtin("chain:4:3"));
    for (const auto& [format, name] : {std::pair{GraphFormat::graphml, "g.graphml"}, {GraphFormat::dot, "g.dot"}})
        for (const bool condensed : {false, true}) {
            std::ostringstream text;
            if (condensed)
                writeCondensation(text, format, *split.graph, *split.components);
            else
                writeColouredGraph(text, format, *split.graph, *split.components);
            const Digraph& expected = condensed ? split.components->condensation : split.graph->adjacency;
            const auto input = loadInput(folder.write(name, text.str()));
            EXPECT_EQ(input->graph->adjacency.start, expected.start) << name;
            EXPECT_EQ(input->graph->adjacency.targets, expected.targets) << name;
        }
}

} // namespace
} // namespace residua
