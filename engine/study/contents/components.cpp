#include "engine/study/contents/contents.hpp"

#include "engine/base/text.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/components/traps.hpp"
#include "engine/study/fingerprint.hpp"
#include "kernels/scc/algorithms.hpp"

namespace residua::saved {

static void transfer(const Node& node, scc::StepKind& kind) {
    using enum scc::StepKind;
    choice(node, kind,
           {{trim, "trim"},
            {pivots, "pivots"},
            {forward, "forward"},
            {backward, "backward"},
            {ownColour, "own-colour"},
            {colour, "colour"},
            {roots, "roots"},
            {reached, "reached"},
            {peel, "peel"},
            {slice, "slice"},
            {component, "component"},
            {split, "split"},
            {visit, "visit"}});
}

static void transferRecording(const Node& node, scc::Recording& recording, Index vertices) {
    numbers(node, "left", recording.left);
    field(node, "keeps_steps", recording.keepsSteps);
    field(node, "cut_short", recording.cutShort);
    list(node, "steps", recording.steps, [&](const Node& item, scc::Step& step) {
        field(item, "kind", step.kind);
        field(item, "round", step.round);
        numbers(item, "vertices", step.vertices);
        numbers(item, "groups", step.groups);
        item.require(areWithin(step.vertices, 0, vertices), "names a vertex that there is not");
    });
}

static void transferComponentRun(const Node& node, ComponentRun& run, Index vertices, ResultForm& form) {
    field(node, "algorithm", run.algorithm);
    node["algorithm"].require(std::ranges::count(scc::algorithms(), run.algorithm, &scc::Algorithm::name) > 0,
                              "is " + excerpt(run.algorithm) + ", which this version of Residua does not have");
    field(node, "device", run.device);
    form.transferMachine(node, run.madeOn, run.device);
    field(node, "scc_count", run.count);
    field(node, "largest", run.largest);
    field(node, "nontrivial", run.nontrivial);
    field(node, "seconds", run.seconds);
    field(node, "transfer_seconds", run.transferSeconds);
    field(node, "left_to_tarjan", run.leftToTarjan);
    field(node, "note", run.note);
    shared(node["recording"], run.recording,
           [&](const Node& item, scc::Recording& recording) { transferRecording(item, recording, vertices); });
}

static void transferEdits(const Node& node, GraphEdits& edits) {
    field(node, "group_depth", edits.groupDepth);
    field(node, "initial", edits.initial);
    field(node, "weight", edits.weight);
    transferEdges(node, "removed", edits.removed);
    transferEdges(node, "protected", edits.kept);
}

/// Its order makes all the rest.
static void transferCut(const Node& node, Decomposition& split, TaskControl& control) {
    auto& order = node.scratch<Index>();
    double lowerBound = 0;
    if (split.cut) {
        order = split.cut->order;
        lowerBound = split.cut->lowerBound;
    }
    numbers(node, "order", order);
    field(node, "lower_bound", lowerBound);
    if (!node.reading())
        return;
    const Components& components = *split.components;
    const auto vertices = std::ssize(components.of);
    node.require(std::ssize(order) == vertices && areWithin(order, 0, vertices) && lowerBound >= 0, "is out of range");
    std::vector<Index> sorted = order;
    std::ranges::sort(sorted, {}, [&](Index v) { return components.position[v]; });
    node.require(sorted == components.order &&
                     std::ranges::is_sorted(order, {}, [&](Index v) { return components.of[v]; }),
                 "does not list each vertex, component by component");
    split.cut = std::make_shared<const EdgeCut>(cutOfOrder(split, order, lowerBound, control));
}

/// False, with the rest unread, if the graph is another one.
static bool transferDecomposition(const Node& node, Decomposition& split, const Problem& problem, ResultForm& form,
                                  TaskControl& control) {
    if (node.reading() && problem.lacksMatrix)
        return false;
    if (isThere(node, "edits", split.edits != GraphEdits()))
        transferEdits(node["edits"], split.edits);
    if (node.reading())
        split.graph = editedGraph(problem, split.edits);
    const Digraph& graph = split.graph->adjacency;
    if (!transferFingerprint(node["graph"], graph))
        return false;
    list(node, "runs", split.runs,
         [&](const Node& item, ComponentRun& run) { transferComponentRun(item, run, graph.vertices(), form); });
    field(node, "numbering_seconds", split.numberingSeconds);
    field(node, "cancelled", split.cancelled);

    if (!isThere(node, "labels", split.components != nullptr))
        return true;
    const Node saved = node["labels"];
    auto& labels = node.scratch<Index>();
    if (split.components)
        for (const Index component : split.components->of)
            labels.push_back(split.components->members(component).front());
    saved.numbers(labels);
    saved.require(std::ssize(labels) == graph.vertices(), "does not hold a label for each vertex");
    for (Index v = 0; v < graph.vertices(); ++v)
        saved.require(labels[v] >= 0 && labels[v] <= v && labels[labels[v]] == labels[v], "holds a wrong label");
    if (node.reading())
        split.components = std::make_shared<const Components>(numberComponents(graph, labels, control));
    bool hasTraps = split.traps != nullptr;
    flag(node, "traps", hasTraps);
    if (node.reading() && hasTraps && split.graph->initial)
        split.traps = std::make_shared<const Traps>(findTraps(*split.graph, *split.components, control));
    if (isThere(node, "cut", split.cut != nullptr))
        transferCut(node["cut"], split, control);
    return true;
}

bool transferComponents(const Node& node, StudySystem& system, ResultForm& form, TaskControl& control) {
    bool sameGraph = true;
    field(node, "components", system.decomposition, [&](const Node& place, Decomposition& split) {
        sameGraph = transferDecomposition(place, split, *system.problem, form, control);
    });
    if (!sameGraph)
        system.decomposition = nullptr;
    return sameGraph;
}

} // namespace residua::saved
