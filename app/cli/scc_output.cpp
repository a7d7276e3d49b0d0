#include "app/cli/scc_output.hpp"

#include "app/cli/json.hpp"
#include "app/cli/terminal.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/components/queries.hpp"
#include "engine/report/component_text.hpp"

#include <fmt/format.h>

#include <ranges>

namespace residua::cli {
namespace {

void addCut(Json& json, const Graph& graph, const EdgeCut& cut) {
    const auto number = [](double value) {
        return value == std::floor(value) && value < 1e15 ? Json(std::llround(value)) : Json(value);
    };
    Json edges = Json::array(), frees = Json::array(), inTurn = Json::array();
    for (const EdgeCut::Entry& entry : cut.entries) {
        edges.push_back(Json::array({graph.nameOf(entry.edge.source), graph.nameOf(entry.edge.target)}));
        frees.push_back(entry.frees != EdgeCut::uncounted ? Json(entry.frees) : Json());
        inTurn.push_back(entry.freesInTurn);
    }
    json["cut"] = std::move(edges);
    json["cut_weight"] = number(cut.weight);
    json["cut_lower_bound"] = number(cut.lowerBound);
    json["cut_is_minimum"] = cut.isMinimum();
    json["cut_frees"] = std::move(frees);
    json["cut_frees_in_turn"] = std::move(inTurn);
}

void addTraps(Json& json, const Decomposition& split) {
    constexpr std::size_t mostListed = 1000;
    const Graph& graph = *split.graph;
    const Traps& traps = *split.traps;
    const EdgeValues values(graph, traps.edgesInto(mostListed));
    Json list = Json::array();
    for (const Trap& trap : traps.all | std::views::take(mostListed)) {
        const std::vector<Index> run = traps.runInto(trap);
        Json states = Json::array(), labels = Json::array();
        for (const Index state : run)
            states.push_back(graph.nameOf(state));
        for (const Digraph::Edge edge : edgesAlong(run))
            labels.push_back(values.label(edge));
        list.push_back({{"kind", trap.isDeadlock ? "deadlock" : "trap"},
                        {"size", split.components->sizeOf(split.components->of[trap.entry])},
                        {"run", states},
                        {"labels", labels}});
    }
    json["initial"] = graph.nameOf(*graph.initial);
    json["trap_count"] = traps.all.size();
    json["traps"] = std::move(list);
}

void printCut(const Decomposition& split) {
    constexpr std::size_t mostListed = 40;
    fmt::print("\n{}\n", cutSentence(split));
    if (split.cut->entries.empty())
        return;
    const TextRows rows = cutRows(split, mostListed);
    fmt::print("\n");
    printTable(rows, "l" + std::string(rows[0].size() - 2, 'r') + "l");
    if (split.cut->entries.size() > mostListed)
        fmt::print("  and {} more, which -o FILE.cut.csv lists\n",
                   formatCount(std::ssize(split.cut->entries) - mostListed));
    fmt::print("\n{}\n", freesMeaning);
    if (const std::string sentence = prefixSentence(ShortNames(*split.graph)); !sentence.empty())
        fmt::print("{}\n", sentence);
}

void printTraps(const Decomposition& split) {
    constexpr std::size_t mostListed = 10;
    const Traps& traps = *split.traps;
    fmt::print("\n{}\n", trapsSentence(split));
    for (const Trap& trap : traps.all | std::views::take(mostListed))
        fmt::print("  A {}, after {}: {}\n", trapTitle(*split.components, trap),
                   formatCount(trap.steps, "step", "steps"),
                   pathText(*split.graph, ShortNames(*split.graph, std::string()), traps.runInto(trap)));
    if (traps.all.size() > mostListed)
        fmt::print("  and {} more, which -o FILE.traps.csv lists\n", formatCount(std::ssize(traps.all) - mostListed));
}

} // namespace

void printComponentsAsJson(const Decomposition& split) {
    Json runs = Json::array();
    for (const ComponentRun& run : split.runs)
        runs.push_back({{"algorithm", run.algorithm},
                        {"device", run.device.name()},
                        {"scc_count", run.count},
                        {"largest", run.largest},
                        {"nontrivial", run.nontrivial},
                        {"seconds", run.seconds},
                        {"transfer_seconds", run.transferSeconds},
                        {"hybrid", run.leftToTarjan > 0},
                        {"notes", run.note.empty() ? Json::array() : Json::array({run.note})}});
    Json json{{"vertices", split.graph->adjacency.vertices()},
              {"edges", split.graph->adjacency.edges()},
              {"runs", runs},
              {"numbering_seconds", split.components ? Json(split.numberingSeconds) : Json()}};
    if (split.cut)
        addCut(json, *split.graph, *split.cut);
    if (split.traps)
        addTraps(json, split);
    printJson(json);
}

void printComponentsAsText(const Input& input, const Decomposition& split) {
    const Digraph& graph = split.graph->adjacency;
    fmt::print("{}: {}, {}\n\n", input.name, formatCount(graph.vertices(), "vertex", "vertices"),
               formatCount(graph.edges(), "edge", "edges"));
    std::vector<std::vector<std::string>> rows{{"algorithm", "device", "components", "largest", "nontrivial", "time"}};
    for (const ComponentRun& run : split.runs)
        rows.push_back({run.algorithm, run.device.name(), std::to_string(run.count), std::to_string(run.largest),
                        std::to_string(run.nontrivial), formatSeconds(run.seconds)});
    printTable(rows, "llrrrr");
    fmt::print("\nA single vertex counts as a component; a nontrivial one has at least two.\n");
    for (const ComponentRun& run : split.runs) {
        if (run.device.isGpu())
            fmt::print("{}: copying to and from the GPU took {} of that time.\n", run.algorithm,
                       formatSeconds(run.transferSeconds));
        if (run.leftToTarjan > 0)
            fmt::print("{}: hybrid; Tarjan finished the last {} on the CPU.\n", run.algorithm,
                       formatCount(run.leftToTarjan, "vertex", "vertices"));
    }
    if (split.components)
        fmt::print("Numbering the components in topological order took {}.\n", formatSeconds(split.numberingSeconds));
    if (split.traps)
        printTraps(split);
    if (split.cut)
        printCut(split);
}

} // namespace residua::cli
