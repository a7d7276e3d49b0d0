#include "app/views/components/graph_editor.hpp"

#include "app/views/components/settings.hpp"
#include "engine/components/attributes.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/components/drawing.hpp"
#include "engine/components/names.hpp"

#include <QUndoStack>

namespace residua {
namespace {

/// Exchanges the study's decomposition for the one that it holds.
class GraphChange final : public QUndoCommand {
public:
    GraphChange(const QString& what, Workspace& workspace, std::shared_ptr<const Decomposition> after)
        : QUndoCommand(what), workspace_(workspace), problem_(workspace.study().problem), held_(std::move(after)) {}

    void undo() override { redo(); }
    void redo() override {
        if (workspace_.study().problem != problem_.lock() || !workspace_.study().decomposition) {
            setObsolete(true);
            return;
        }
        workspace_.editResults([&](Study& study) {
            forgetLayout(study.view, study.decomposition->edits.groupDepth != held_->edits.groupDepth);
            std::swap(study.decomposition, held_);
        });
    }

private:
    Workspace& workspace_;
    std::weak_ptr<const Problem> problem_;
    std::shared_ptr<const Decomposition> held_;
};

/// A small graph is raced again, so that it can still be played back.
Decomposition revised(const Decomposition& before, const Problem& problem, const GraphEditor::Request& request,
                      std::optional<Device> device, TaskControl& control) {
    Decomposition split = before;
    if (!request.edits.shapesAlike(before.edits) ||
        (!problem.input->graph && request.edits.weight != before.edits.weight)) {
        const auto graph = editedGraph(problem, request.edits);
        DecomposeOptions options{.device = device, .recordSteps = isDrawable(graph->adjacency)};
        if (options.recordSteps && !before.runs.empty()) {
            options.algorithms.resize(before.runs.size());
            std::ranges::transform(before.runs, options.algorithms.begin(), &ComponentRun::algorithm);
        }
        split = decompose(graph, options, control);
        if (split.cancelled)
            throw Cancelled();
    }
    split.edits = request.edits;
    split.cut = nullptr;
    if (request.cuts)
        split.cut = std::make_shared<const EdgeCut>(findCut(split, EdgeCut::usualSeconds, before.cut.get(), control));
    return split;
}

} // namespace

GraphEditor::GraphEditor(Workspace& workspace) : workspace_(workspace) {
    connect(&workspace, &Workspace::ticked, this, &GraphEditor::poll);
    connect(&workspace, &Workspace::problemChanged, this, [this] {
        task_.cancel();
        pending_.reset();
    });
}

void GraphEditor::split(DecomposeOptions options, bool paused) {
    const Study& study = workspace_.study();
    task_.stream(
        [options = std::move(options), problem = study.problem,
         earlier = study.decomposition](const auto& publish, TaskControl& control) mutable {
            options.publish = publish;
            const Decomposition result = decompose(earlier ? earlier->graph : graphOf(*problem), options, control);
            if (result.cancelled && result.components)
                publish(result);
        },
        paused);
    if (std::exchange(pending_, std::nullopt))
        emit editingChanged();
}

GraphEditor::Request GraphEditor::request() const {
    const auto& split = workspace_.study().decomposition;
    return pending_.value_or(split ? Request{split->edits, split->cut != nullptr} : Request());
}

void GraphEditor::untangle(bool wanted) {
    start(wanted ? "Untangle" : "Put the cut away", {request().edits, wanted});
}

void GraphEditor::mark(std::span<const Digraph::Edge> edges, EdgeMark how) {
    Request next = request();
    next.edits.mark(edges, how);
    next.cuts = next.cuts || how == EdgeMark::kept;
    start(how == EdgeMark::removed ? "Cut an edge"
          : how == EdgeMark::kept  ? "Protect an edge"
                                   : "Restore an edge",
          next);
}

void GraphEditor::weigh(const std::string& attribute) {
    Request next = request();
    next.edits.weight = attribute;
    start("Weigh the cut", next);
}

void GraphEditor::group(int depth) {
    Request next = request();
    if (std::exchange(next.edits.groupDepth, depth) == depth)
        return;
    if (depth == 0 && next.edits.weight == groupedEdges)
        next.edits.weight.clear();
    start(depth > 0 ? "Group the vertices" : "Ungroup the vertices", next);
}

void GraphEditor::setInitial(std::optional<Index> vertex) {
    Request next = request();
    next.edits.initial =
        vertex ? std::optional(vertexBehind(*workspace_.study().decomposition->graph, *vertex)) : vertex;
    start("Change the initial state", next);
}

void GraphEditor::start(const QString& what, const Request& request) {
    const Study& study = workspace_.study();
    workspace_.showError({});
    workspace_.engine().setPace(0);
    task_.start([request, before = study.decomposition, problem = study.problem, device = workspace_.device](
                    TaskControl& control) { return revised(*before, *problem, request, device, control); });
    pending_ = request;
    undoText_ = what;
    emit editingChanged();
}

void GraphEditor::poll() {
    const auto result = task_.take(workspace_);
    const auto present = workspace_.study().decomposition;
    if (pending_ && !task_.isPending()) {
        pending_.reset();
        if (result)
            workspace_.undoStack().push(new GraphChange(undoText_, workspace_, result));
        emit editingChanged();
    } else if (result && (!present || present->graph == result->graph)) { // or an edit has been undone since
        Decomposition raced = *result;
        if (present) {
            raced.edits = present->edits;
            raced.cut = present->cut;
        }
        workspace_.editResults(
            [&](Study& study) { study.decomposition = std::make_shared<const Decomposition>(std::move(raced)); });
    }
}

} // namespace residua
