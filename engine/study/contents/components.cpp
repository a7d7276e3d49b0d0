#include "engine/study/contents/contents.hpp"

#include "engine/base/text.hpp"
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

/// False, with the rest unread, if the graph is another one.
static bool transferDecomposition(const Node& node, Decomposition& split, const Problem& problem, ResultForm& form,
                                  TaskControl& control) {
    if (node.reading() && problem.lacksMatrix)
        return false;
    if (node.reading())
        split.graph = graphOf(problem);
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
