#pragma once

#include "app/views/components/choices.hpp"
#include "app/views/components/drawing_scene.hpp"
#include "app/views/components/graph_editor.hpp"
#include "engine/components/names.hpp"

namespace residua {

/// The state that the widgets of the components page share and edit: the part of the graph that is drawn, the folded
/// components, the path query and the step of playback.
class ComponentViewModel : public QObject {
    Q_OBJECT

public:
    explicit ComponentViewModel(Workspace& workspace);

    Workspace& workspace() const { return workspace_; }
    GraphEditor& editor() { return editor_; }
    /// Null until there are components. graph(), components() and names() need it.
    const std::shared_ptr<const Decomposition>& decomposition() const { return decomposition_; }
    const Graph& graph() const { return *decomposition_->graph; }
    const Components& components() const { return *decomposition_->components; }
    const ShortNames& names() const { return *names_; }

    const ComponentChoices& choices() const { return choices_; }
    void show(ComponentView view);
    void chartRounds(bool rounds);
    /// Saves a view setting that belongs to a single widget. A default is the empty text.
    void record(const TextSetting& setting, const std::string& value);

    /// The workspace's selection, as a vertex.
    std::optional<Index> vertex() const;
    /// The vertex at a node of the mesh or the grid; none where the value is fixed.
    std::optional<Index> vertexAt(Index node) const;
    void select(std::optional<Index> vertex);
    /// Selects it, and opens its component if the drawing lacks it.
    void reveal(Index vertex);

    /// Null until the first layout has ended.
    const std::shared_ptr<const Drawing>& drawing() const { return drawing_; }
    bool isLayingOut() const { return layout_.isPending(); }
    bool drawsWhole() const { return !choices_.opened && !choices_.drawsRun; }
    /// Whether the whole graph can be drawn, at least with its components folded.
    bool hasWhole() const { return !choices_.folded.empty(); }
    /// Draws the whole graph if it is small enough, or else the selected or the largest component.
    void draw();
    void openComponentOf(Index vertex);
    bool isFolded(Index component) const { return drawsWhole() && hasWhole() && choices_.folded[component]; }
    bool allAreFolded() const;
    /// A component that is too large to unfold in place is opened on its own.
    void fold(Index component, bool folded);
    void foldAll(bool folded);
    void useCoordinates(bool used);
    void colourBy(const std::string& setting);
    void setAspect(double aspect) { aspect_ = aspect; }

    /// Finds the paths between the selected vertex and this one, which show whether they share a component.
    void askWhy(Index other);
    /// The same for an edge's ends, which shows a shortest cycle that it closes.
    void explain(Digraph::Edge edge);
    void showRunInto(std::size_t trap);

    /// The run that is played back, and its number of steps; null and 0 if there is none.
    const ComponentRun* playedRun() const;
    std::size_t steps() const;
    std::optional<std::int64_t> step() const { return choices_.step; }
    void play(const std::string& algorithm);
    /// Moves the playback; unset is the end.
    void goToStep(std::optional<std::int64_t> step);

    const Emphasis& emphasis() const { return emphasis_; }
    /// A sentence on the step, the question or the drawing, or else the summary.
    QString caption(bool besideDrawing) const;
    /// Whether the search for the present problem's components has been started.
    bool splitStarted = false;

signals:
    /// The components have changed or gone, or a saved study's choices were restored.
    void componentsChanged();
    void runsChanged();
    void viewChanged();
    void drawingChanged();
    void emphasisChanged();

private:
    void takeResults();
    void startAfresh();
    void record();
    void poll();
    void startLayout(const std::function<DrawingRequest(const Decomposition&)>& request);
    void layOutAsChosen();
    void redraw();
    void startQuestion();
    void showAnswer(const RoundTrip& answer);
    void forgetAnswer();
    void updateEmphasis();

    Workspace& workspace_;
    GraphEditor editor_{workspace_};
    std::shared_ptr<const Decomposition> decomposition_;
    std::optional<ShortNames> names_;
    std::shared_ptr<const Drawing> drawing_;
    ComponentChoices choices_;
    bool drawsAnswer_ = false;
    double aspect_ = ComponentChoices::usualAspect; ///< of the view
    std::optional<RoundTrip> answer_;
    Emphasis emphasis_;
    BackgroundTask<Drawing> layout_;
    BackgroundTask<RoundTrip> question_;
};

} // namespace residua
