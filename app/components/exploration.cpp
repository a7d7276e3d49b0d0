#include "app/components/exploration.hpp"

#include "app/components/summary.hpp"
#include "app/shell/wording.hpp"

namespace residua {
namespace {

QString pathText(const Graph& graph, const std::vector<Index>& path) {
    constexpr std::size_t eachEnd = 4;
    QStringList names;
    for (std::size_t k = 0; k < path.size(); ++k)
        if (k < eachEnd || k + eachEnd >= path.size() || path.size() == 2 * eachEnd + 1)
            names << toQt(graph.nameOf(path[k]));
        else if (k == eachEnd)
            names << "…";
    return names.join(" → ") + " (" + countText(std::ssize(path) - 1, "edge", "edges") + ")";
}

QString answerText(const Graph& graph, Index from, Index to, const RoundTrip& trip) {
    const QString a = toQt(graph.nameOf(from)), b = toQt(graph.nameOf(to));
    if (from == to)
        return trip.there.empty() ? a + " lies on no cycle." : "A shortest cycle: " + pathText(graph, trip.there) + ".";
    if (!trip.there.empty() && !trip.back.empty())
        return "Together, because " + pathText(graph, trip.there) + " and back " + pathText(graph, trip.back) + ".";
    if (trip.there.empty() && trip.back.empty())
        return "Not together: no path leads from " + a + " to " + b + ", nor back.";
    return "Not together: " + pathText(graph, trip.there.empty() ? trip.back : trip.there) +
           ", but no path leads back.";
}

} // namespace

Exploration::Exploration(Workspace& workspace) : workspace_(workspace) {
    connect(&workspace, &Workspace::resultsChanged, this, &Exploration::takeResults);
    connect(&workspace, &Workspace::selectionChanged, this, &Exploration::updateEmphasis);
    connect(&workspace, &Workspace::ticked, this, &Exploration::poll);
}

void Exploration::takeResults() {
    auto fresh = workspace_.study().decomposition;
    if (fresh && !fresh->components)
        fresh = nullptr;
    if (fresh == decomposition_)
        return;
    // Every run finds the same components, so the same graph keeps its drawing.
    const bool sameGraph = fresh && decomposition_ && fresh->graph == decomposition_->graph;
    decomposition_ = std::move(fresh);
    step_.reset();
    if (!sameGraph) {
        layout_.cancel();
        forgetAnswer();
        drawing_ = nullptr;
        opened_.reset();
        emphasis_ = {};
        folded_.clear();
        if (decomposition_ && isDrawable(components().condensation))
            folded_.assign(components().count(), !isDrawable(graph().adjacency));
        emit drawingChanged();
        emit componentsChanged();
    }
    emit runsChanged();
    updateEmphasis();
}

void Exploration::poll() {
    if (auto drawing = layout_.take(workspace_)) {
        drawing_ = std::move(drawing);
        emit drawingChanged();
    }
    if (const auto answer = question_.take(workspace_))
        showAnswer(*answer);
}

std::optional<Index> Exploration::vertex() const {
    const std::optional<Index> node = workspace_.selection().node;
    return decomposition_ && node ? vertexAt(*node) : std::nullopt;
}

std::optional<Index> Exploration::vertexAt(Index node) const {
    const Problem& problem = *workspace_.study().problem;
    if (!problem.mesh)
        return node < graph().adjacency.vertices() ? std::optional(node) : std::nullopt;
    const NodeMap& map = problem.nodeMap;
    // A node may have several unknowns: keep the one that was chosen here, or else take its first.
    std::optional<Index> found;
    for (const Index unknown : std::span(map.unknownOf).subspan(node * map.components, map.components))
        if (unknown != NodeMap::noUnknown && (!found || unknown == emphasis_.vertex))
            found = unknown;
    return found;
}

void Exploration::select(std::optional<Index> vertex) {
    Selection selection = workspace_.selection();
    selection.node = emphasis_.vertex = vertex;
    if (const Problem& problem = *workspace_.study().problem; vertex && problem.mesh) {
        const auto& unknowns = problem.nodeMap.unknownOf;
        selection.node =
            static_cast<Index>(std::ranges::find(unknowns, *vertex) - unknowns.begin()) / problem.nodeMap.components;
    }
    forgetAnswer();
    if (selection == workspace_.selection())
        updateEmphasis();
    else
        workspace_.select(selection); // which signals updateEmphasis()
}

void Exploration::startLayout(const std::function<DrawingRequest(const Decomposition&)>& request) {
    layout_.start([=, split = decomposition_, coordinates = usesCoordinates_, aspect = aspect_](Monitor& monitor) {
        DrawingRequest wanted = request(*split);
        wanted.useCoordinates = coordinates;
        wanted.aspect = aspect;
        return layOut(*split->graph, *split->components, wanted, monitor);
    });
    emit drawingWanted();
}

void Exploration::redraw() {
    drawsAnswer_ = false;
    startLayout([opened = opened_, folded = folded_](const Decomposition& split) {
        return opened ? oneComponent(split.graph->adjacency, *split.components, *opened)
                      : wholeGraph(*split.components, folded);
    });
}

void Exploration::draw() {
    opened_.reset();
    if (!hasWhole() && components().count() > 0)
        opened_ =
            vertex().value_or(components().members(components().partStart[static_cast<int>(BowTiePart::core)])[0]);
    redraw();
}

void Exploration::openComponentOf(Index vertex) {
    opened_ = vertex;
    step_.reset();
    select(vertex);
    redraw();
}

bool Exploration::allAreFolded() const {
    bool any = false;
    for (Index c = 0; c < std::ssize(folded_); ++c)
        if (components().sizeOf(c) > 1) {
            if (!folded_[c])
                return false;
            any = true;
        }
    return any;
}

void Exploration::fold(Index component, bool folded) {
    if (!hasWhole())
        return;
    folded_[component] = folded;
    opened_.reset();
    if (!folded && !isDrawable(graph().adjacency, components(), folded_)) {
        folded_[component] = true;
        opened_ = components().members(component)[0];
    }
    redraw();
}

void Exploration::foldAll(bool folded) {
    folded_.assign(folded_.size(), folded || !isDrawable(graph().adjacency));
    draw();
}

void Exploration::useCoordinates(bool used) {
    usesCoordinates_ = used;
    redraw();
}

void Exploration::askWhy(Index other) {
    question_.start([split = decomposition_, from = vertex().value_or(other), other](Monitor& monitor) {
        return Answer{from, other,
                      shortestRoundTrip(split->graph->adjacency, *split->components, from, other, monitor)};
    });
}

/// If the drawing lacks some of the paths, they are drawn on their own.
void Exploration::showAnswer(const Answer& answer) {
    answer_ = answer;
    step_.reset();
    DrawingRequest paths;
    paths.vertices = answer.trip.there;
    paths.vertices.insert(paths.vertices.end(), answer.trip.back.begin(), answer.trip.back.end());
    const auto isShown = [&](Index v) {
        return drawing_ && drawing_->nodeOf[v] != Drawing::none && drawing_->nodes[drawing_->nodeOf[v]].vertex == v;
    };
    if (std::ranges::all_of(paths.vertices, isShown)) {
        if (drawing_)
            emit drawingWanted();
    } else if (std::ssize(paths.vertices) <= Drawing::mostNodes) {
        opened_ = answer.from;
        drawsAnswer_ = true;
        startLayout([paths](const Decomposition&) { return paths; });
    }
    updateEmphasis();
}

const ComponentRun* Exploration::playedRun() const {
    if (!decomposition_)
        return nullptr;
    const ComponentRun* chosen = nullptr;
    for (const ComponentRun& run : decomposition_->runs)
        if (!run.recording->steps.empty() && (chosen == nullptr || run.algorithm == played_))
            chosen = &run;
    return chosen;
}

std::size_t Exploration::steps() const {
    return playedRun() != nullptr ? playedRun()->recording->steps.size() : 0;
}

void Exploration::play(const std::string& algorithm) {
    played_ = algorithm;
    goToStep(0);
}

void Exploration::goToStep(std::optional<std::int64_t> step) {
    step_ = step;
    forgetAnswer();
    if (step && (opened_ || std::ranges::count(folded_, true) > 0 || (!drawing_ && !isLayingOut())))
        foldAll(false);
    else if (step)
        emit drawingWanted();
    updateEmphasis();
}

void Exploration::forgetAnswer() {
    answer_.reset();
    question_.cancel();
}

void Exploration::updateEmphasis() {
    emphasis_ = {vertex(), answer_ ? answer_->trip : RoundTrip{}, {}};
    if (step_ && playedRun() != nullptr)
        emphasis_.moment = momentAfter(*playedRun()->recording, std::min<std::size_t>(*step_, steps()), graph());
    emit emphasisChanged();
}

QString Exploration::caption(bool besideDrawing) const {
    if (!decomposition_)
        return workspace_.engine().status().state == Worker::State::idle ? "Press Run to find the components."
               : splitStarted ? "Finding the components…"
                              : "The components follow when the solve has ended. Press Run to find them now.";
    if (emphasis_.moment) {
        const bool lastKept = playedRun()->recording->cutShort && *step_ == static_cast<std::int64_t>(steps());
        return toQt(emphasis_.moment->sentence) + (lastKept ? " The steps after this were too many to keep." : "");
    }
    if (answer_)
        return answerText(graph(), answer_->from, answer_->to, answer_->trip);
    if (!besideDrawing || drawsAnswer_ || !opened_ || !drawing_ || drawing_->nodeOf[*opened_] == Drawing::none)
        return summaryOf(components());
    const Index component = components().of[*opened_], size = components().sizeOf(component);
    const Index drawn = drawing_->groups[drawing_->nodes[drawing_->nodeOf[*opened_]].group].nodes;
    const QString subject = "Component " + countText(component) + " has " + countText(size, "vertex", "vertices") + ".";
    if (drawn < size)
        return subject + " These are the " + countText(drawn) + " nearest ahead of " + toQt(graph().nameOf(*opened_)) +
               ".";
    return subject + (drawing_->groups.size() > 1 ? " Beside it are its first neighbours, folded." : "");
}

} // namespace residua
