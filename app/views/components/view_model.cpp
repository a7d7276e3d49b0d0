#include "app/views/components/view_model.hpp"

#include "app/views/components/summary.hpp"
#include "engine/study/fields.hpp"

namespace residua {
namespace {

void change(Workspace& workspace, const std::string& name, const std::string& value) {
    if (viewSetting(workspace.study(), name) != value)
        workspace.setView(name, value);
}

} // namespace

ComponentViewModel::ComponentViewModel(Workspace& workspace) : workspace_(workspace) {
    connect(&workspace, &Workspace::resultsChanged, this, &ComponentViewModel::takeResults);
    connect(&workspace, &Workspace::studyRestored, this, &ComponentViewModel::startAfresh);
    connect(&workspace, &Workspace::selectionChanged, this, [this] {
        takeResults(); // another view may select in a new study before this has heard of it
        updateEmphasis();
    });
    connect(&workspace, &Workspace::ticked, this, &ComponentViewModel::poll);
}

void ComponentViewModel::takeResults() {
    auto fresh = workspace_.study().decomposition;
    if (fresh && !fresh->components)
        fresh = nullptr;
    if (fresh == decomposition_)
        return;
    // Every run finds the same components, so the same graph with the same cut keeps its drawing.
    const bool sameGraph = fresh && decomposition_ && fresh->graph == decomposition_->graph &&
                           fresh->cut == decomposition_->cut && fresh->edits == decomposition_->edits &&
                           !fresh->traps == !decomposition_->traps;
    decomposition_ = std::move(fresh);
    if (!sameGraph) {
        startAfresh();
        return;
    }
    choices_.step.reset();
    record();
    emit runsChanged();
    updateEmphasis();
}

void ComponentViewModel::startAfresh() {
    layout_.cancel();
    forgetAnswer();
    drawing_ = nullptr;
    emphasis_ = {};
    names_ = decomposition_ ? std::optional<ShortNames>(graph()) : std::nullopt;
    choices_ = decomposition_ ? componentChoicesOf(workspace_.study()) : ComponentChoices();
    emit drawingChanged();
    emit componentsChanged();
    emit runsChanged();
    if (decomposition_ && choices_.view == ComponentView::drawing) {
        layOutAsChosen();
        if (choices_.asked)
            startQuestion();
    }
    updateEmphasis();
}

void ComponentViewModel::record() {
    if (decomposition_)
        for (const auto& [name, value] : settingsOf(choices_, workspace_.study()))
            change(workspace_, name, value);
}

void ComponentViewModel::record(const TextSetting& setting, const std::string& value) {
    change(workspace_, setting.key, value);
    record(); // a camera means nothing without the layout that it looks at
}

void ComponentViewModel::poll() {
    if (auto drawing = layout_.take(workspace_)) {
        drawing_ = std::move(drawing);
        emit drawingChanged();
    }
    if (const auto answer = isLayingOut() ? nullptr : question_.take(workspace_))
        showAnswer(*answer);
}

void ComponentViewModel::show(ComponentView view) {
    choices_.view = view;
    if (view == ComponentView::drawing && !drawing_ && !isLayingOut())
        layOutAsChosen();
    record();
    emit viewChanged();
}

void ComponentViewModel::chartRounds(bool rounds) {
    choices_.chartsRounds = rounds;
    record();
}

std::optional<Index> ComponentViewModel::vertex() const {
    const std::optional<Index> node = workspace_.selection().node;
    return decomposition_ && node ? vertexAt(*node) : std::nullopt;
}

std::optional<Index> ComponentViewModel::vertexAt(Index node) const {
    return vertexAtNode(workspace_.study(), node, emphasis_.vertex);
}

void ComponentViewModel::select(std::optional<Index> vertex) {
    Selection selection = workspace_.selection();
    selection.node = emphasis_.vertex = vertex;
    if (const Problem& problem = *workspace_.study().problem; vertex && problem.mesh)
        selection.node = nodeOfRow(problem, *vertex * rowsPerUnknown(problem));
    forgetAnswer();
    record();
    if (selection == workspace_.selection())
        updateEmphasis();
    else
        workspace_.select(selection); // which signals updateEmphasis()
}

void ComponentViewModel::reveal(Index vertex) {
    if (drawing_ && drawing_->nodeOf[vertex] == Drawing::none)
        openComponentOf(vertex);
    else
        select(vertex);
}

void ComponentViewModel::startLayout(const std::function<DrawingRequest(const Decomposition&)>& request) {
    layout_.start([=, split = decomposition_](TaskControl& control) {
        return layOut(*split->graph, *split->components, request(*split), control);
    });
}

void ComponentViewModel::layOutAsChosen() {
    drawsAnswer_ = false;
    if (drawsWhole() && !hasWhole() && components().count() > 0)
        choices_.opened = vertexToOpen(components(), vertex());
    // A camera that was kept belongs to the layout that was kept.
    if (viewSetting(workspace_.study(), component_setting::camera(ComponentView::drawing)).empty())
        choices_.aspect = aspect_;
    startLayout([choices = choices_](const Decomposition& split) { return drawingRequestFor(split, choices); });
}

void ComponentViewModel::redraw() {
    record(component_setting::camera(ComponentView::drawing), "");
    layOutAsChosen();
    show(ComponentView::drawing);
}

void ComponentViewModel::draw() {
    choices_.opened.reset();
    choices_.drawsRun = false;
    redraw();
    updateEmphasis();
}

void ComponentViewModel::openComponentOf(Index vertex) {
    choices_.opened = vertex;
    choices_.drawsRun = false;
    choices_.step.reset();
    select(vertex);
    redraw();
}

bool ComponentViewModel::allAreFolded() const {
    bool any = false;
    for (Index c = 0; c < std::ssize(choices_.folded); ++c)
        if (components().sizeOf(c) > 1) {
            if (!choices_.folded[c])
                return false;
            any = true;
        }
    return any;
}

void ComponentViewModel::fold(Index component, bool folded) {
    if (!hasWhole())
        return;
    choices_.folded[component] = folded;
    choices_.opened.reset();
    choices_.drawsRun = false;
    if (!folded && !isDrawable(graph().adjacency, components(), choices_.folded)) {
        choices_.folded[component] = true;
        choices_.opened = components().members(component)[0];
    }
    redraw();
}

void ComponentViewModel::foldAll(bool folded) {
    choices_.folded.assign(choices_.folded.size(), folded || !isDrawable(graph().adjacency));
    draw();
}

void ComponentViewModel::useCoordinates(bool used) {
    choices_.usesCoordinates = used;
    redraw();
}

void ComponentViewModel::colourBy(const std::string& setting) {
    choices_.colour = setting;
    show(ComponentView::drawing);
    emit drawingChanged();
}

void ComponentViewModel::explain(Digraph::Edge edge) {
    if (!findEdge(graph().adjacency, edge))
        return select(std::nullopt);
    if (!drawing_ || drawing_->nodeOf[edge.source] == Drawing::none || choices_.drawsRun)
        openComponentOf(edge.source);
    select(std::nullopt);
    choices_.asked = {edge.source, edge.target};
    startQuestion();
}

void ComponentViewModel::showRunInto(std::size_t trap) {
    choices_.trap = trap;
    choices_.step.reset();
    choices_.drawsRun =
        !drawsWhole() || !drawing_ || decomposition_->cut || std::ssize(drawing_->nodes) < graph().adjacency.vertices();
    select(std::nullopt);
    choices_.drawsRun ? redraw() : show(ComponentView::drawing);
}

void ComponentViewModel::askWhy(Index other) {
    choices_.asked = {vertex().value_or(other), other};
    startQuestion();
}

void ComponentViewModel::startQuestion() {
    question_.start([split = decomposition_, ends = *choices_.asked](TaskControl& control) {
        return shortestRoundTrip(split->graph->adjacency, *split->components, ends.first, ends.second, control);
    });
    answer_.reset();
}

/// If the drawing lacks some of the paths, they are drawn on their own.
void ComponentViewModel::showAnswer(const RoundTrip& answer) {
    answer_ = answer;
    choices_.step.reset();
    if (const auto paths = requestForPaths(answer, drawing_.get(), choices_)) {
        choices_.opened = choices_.asked->first;
        choices_.drawsRun = false;
        drawsAnswer_ = true;
        record(component_setting::camera(ComponentView::drawing), "");
        startLayout([paths](const Decomposition&) { return *paths; });
    }
    show(drawing_ || isLayingOut() ? ComponentView::drawing : choices_.view);
    updateEmphasis();
}

const ComponentRun* ComponentViewModel::playedRun() const {
    return decomposition_ ? playedRunOf(*decomposition_, choices_) : nullptr;
}

std::size_t ComponentViewModel::steps() const {
    return playedRun() != nullptr ? playedRun()->recording->steps.size() : 0;
}

void ComponentViewModel::play(const std::string& algorithm) {
    choices_.played = algorithm;
    goToStep(0);
}

void ComponentViewModel::goToStep(std::optional<std::int64_t> step) {
    choices_.step = step;
    forgetAnswer();
    if (step && (!drawsWhole() || std::ranges::count(choices_.folded, true) > 0 || (!drawing_ && !isLayingOut())))
        foldAll(false);
    else
        show(step ? ComponentView::drawing : choices_.view);
    updateEmphasis();
}

void ComponentViewModel::forgetAnswer() {
    choices_.asked.reset();
    answer_.reset();
    question_.cancel();
}

void ComponentViewModel::updateEmphasis() {
    emphasis_ = {vertex(), answer_.value_or(RoundTrip{}), {}};
    if (auto run = decomposition_ ? shownRun(*decomposition_, choices_, emphasis_.vertex) : std::vector<Index>();
        !run.empty())
        emphasis_ = {.trip = {std::move(run), {}}, .isRun = true};
    if (choices_.step && playedRun() != nullptr)
        emphasis_.moment =
            momentAfter(*playedRun()->recording, std::min<std::size_t>(*choices_.step, steps()), graph());
    emit emphasisChanged();
}

QString ComponentViewModel::caption(bool besideDrawing) const {
    if (!decomposition_)
        return workspace_.engine().status().state == Worker::State::idle ? "Press Run to find the components."
               : splitStarted ? "Finding the components…"
                              : "The components follow when the solve has ended. Press Run to find them now.";
    if (editor_.isEditing())
        return editor_.request().cuts ? "Untangling…" : "Finding the components…";
    if (emphasis_.moment)
        return sentenceOf(*emphasis_.moment, *playedRun(), *choices_.step);
    if (answer_)
        return answerText(graph(), names(), choices_.asked->first, choices_.asked->second, *answer_);
    return captionOf(*decomposition_, choices_, besideDrawing && !drawsAnswer_ ? drawing_.get() : nullptr,
                     emphasis_.isRun);
}

} // namespace residua
