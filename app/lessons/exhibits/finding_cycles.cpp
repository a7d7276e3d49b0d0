// Strongly connected components: a graph that is edited by clicking, and the algorithms played back on it.

#include "app/lessons/drawing/marks.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/exhibits/sketch_board.hpp"
#include "app/ui/wording.hpp"
#include "engine/components/components.hpp"
#include "engine/lessons/numerics/cycle_search.hpp"
#include "kernels/scc/algorithms.hpp"

#include <numbers>
#include <set>

namespace residua {
namespace {

constexpr std::array<std::string_view, 4> compared{"tarjan", "fb", "coloring", "obf"};

/// One algorithm on a sketch, after some of its steps.
struct Search {
    Sketch sketch;
    std::string algorithm;
    CycleSearch found;
    Moment moment;
    std::vector<TarjanMark> marks; ///< empty for the other algorithms
    std::size_t step;
    Index picked;

    Search(const ExhibitSettings& settings, std::string_view name, int after)
        : sketch(Sketch::parse(settings.text("graph"))), algorithm(name), picked(vertexIn(settings, "picked", sketch)) {
        const Graph graph = sketch.graph();
        found = searchCycles(graph.adjacency, name);
        step = std::min<std::size_t>(std::max(after, 0), steps());
        moment = momentAfter(found.recording, step, graph);
        if (name == "tarjan")
            marks = tarjanMarksAfter(graph.adjacency, std::span(found.recording.steps).first(step));
    }
    std::size_t steps() const { return found.recording.steps.size(); }
    std::int64_t components() const { return std::ssize(std::set(found.labels.begin(), found.labels.end())); }
    bool isAlone(Index v) const { return std::ranges::count(found.labels, found.labels[v]) == 1; }
    bool isRight() const { return found.labels == labelsByDefinition(sketch.graph().adjacency); }

    QColor componentColour(Index v) const {
        Index rank = 0;
        for (Index other = 0; other < found.labels[v]; ++other)
            rank += found.labels[other] == other && !isAlone(other) ? 1 : 0;
        return {isAlone(v) ? singletonColour : groupColour(rank)};
    }
};

/// A found component is a band along its edges, and a part or a colour a patch behind its vertices.
void paintGroups(QPainter& painter, const SketchBoard& board, const Search& search, const Theme& theme) {
    const auto& places = search.sketch.places;
    for (const auto [from, to] : search.sketch.edges)
        if (search.moment.vertices[from].done && search.found.labels[from] == search.found.labels[to]) {
            painter.setPen(QPen(wash(search.componentColour(from), 0.2, theme), 3 * board.radius, Qt::SolidLine,
                                Qt::RoundCap, Qt::RoundJoin));
            painter.drawPolyline(QPolygonF() << board.at(places[from]) << board.courseOf(search.sketch, {from, to})
                                             << board.at(places[to]));
        }
    const std::map<Index, Token> patches = patchesOf(search.moment, theme);
    for (Index v = 0; v < std::ssize(places); ++v)
        if (const Index group = search.moment.vertices[v].group; group >= 0)
            paintToken(painter, board.at(places[v]), 1.6 * board.radius, patches.at(group), Qt::NoPen);
}

void paintSearch(QPainter& painter, const SketchBoard& board, const Search& search, const Theme& theme) {
    paintGroups(painter, board, search, theme);
    const Moment& moment = search.moment;
    for (const Digraph::Edge edge : search.sketch.edges) {
        const bool spent = moment.left > 0 && (moment.vertices[edge.source].done || moment.vertices[edge.target].done);
        QPolygonF course = board.courseOf(search.sketch, edge);
        const QPointF tip = course.takeLast();
        painter.setPen(QPen(spent ? theme.faint : theme.text, board.radius * (spent ? 0.075 : 0.1)));
        painter.drawPolyline(course);
        paintArrow(painter, course.back(), tip, painter.pen().color(), painter.pen().widthF());
    }
    for (Index v = 0; v < std::ssize(moment.vertices); ++v) {
        const Moment::Vertex& state = moment.vertices[v];
        const QPointF centre = board.at(search.sketch.places[v]);
        Token token = tokenOf(state, theme);
        const bool untouched = !state.done && !state.forward && !state.backward && !state.pivot;
        if (state.done || untouched)
            token.colour = untouched ? theme.panel : wash(search.componentColour(v), 0.45, theme);
        const QPen rim = state.pivot ? QPen(theme.bad, 0.16 * board.radius)
                         : untouched ? QPen(theme.muted, 1.2)
                                     : QPen(Qt::NoPen);
        if (v == search.picked || (moment.left > 0 && std::ranges::count(moment.active, v) > 0))
            paintNode(painter, centre, 1.62 * board.radius, Qt::transparent,
                      v == search.picked ? QPen(theme.accent, 2.5, Qt::DotLine) : QPen(theme.text, 1.5));
        paintToken(painter, centre, board.radius, token, rim);
        paintLabel(painter, centre, Qt::AlignCenter, QChar('A' + v), inkOn(token.colour),
                   themeFont(static_cast<int>(std::max(10.0, 0.9 * board.radius)), QFont::Medium));
    }
}

/// Each vertex's number and low, on the side that is farthest from the arrows.
void paintMarks(QPainter& painter, const QRectF& room, const SketchBoard& board, const Search& search,
                const Theme& theme) {
    std::vector<QPolygonF> courses(search.sketch.edges.size());
    std::ranges::transform(search.sketch.edges, courses.begin(),
                           [&](Digraph::Edge edge) { return board.courseOf(search.sketch, edge); });
    const double radius = board.radius;
    const QRectF inside = room.adjusted(1.2 * radius, 0.4 * radius, -1.2 * radius, -0.4 * radius);
    const auto clearance = [&](QPointF at) {
        double least = inside.contains(at) ? 2 * radius : 0;
        for (const QPolygonF& course : courses)
            least = std::min(least, distanceTo(course, at));
        return least;
    };
    for (Index v = 0; v < std::ssize(search.marks); ++v) {
        const auto [number, low] = search.marks[v];
        if (number == 0)
            continue;
        std::array<QPointF, 12> sides;
        for (double angle = 0; QPointF& side : sides) {
            side = board.at(search.sketch.places[v]) + radius * QPointF(2.7 * std::sin(angle), 2.1 * std::cos(angle));
            angle += 2 * std::numbers::pi / sides.size();
        }
        paintLabel(painter, std::ranges::max(sides, {}, clearance), Qt::AlignCenter,
                   QString("%1 / %2").arg(number).arg(low), search.moment.vertices[v].done ? theme.muted : theme.text,
                   themeFont(static_cast<int>(std::max(11.0, 0.85 * radius)), QFont::Medium));
    }
}

std::vector<LegendEntry> legendOf(std::string_view algorithm, const Theme& theme) {
    const QColor alone = wash(QColor(singletonColour), 0.45, theme);
    if (algorithm.empty())
        return {
            {wash(QColor(groupColour(0)), 0.45, theme), "a colour for each component with a cycle", LegendEntry::disc},
            {alone, "a component by itself", LegendEntry::disc}};
    std::vector<LegendEntry> legend{{theme.text, "this step", LegendEntry::ring}};
    const auto add = [&](const Token& token, const QString& label) {
        legend.push_back({token.colour, label, LegendEntry::token, token});
    };
    const bool colours = algorithm == "coloring";
    if (!colours)
        add(tokenOf({.forward = true}, theme), algorithm == "tarjan" ? "on the stack, with number / low" : "forward");
    if (algorithm != "tarjan") {
        add(tokenOf({.backward = true}, theme), "backward");
        if (!colours)
            add(tokenOf({.forward = true, .backward = true}, theme), "both");
        add(tokenOf({.pivot = true}, theme), colours ? "root" : "pivot");
        add(patchOf(3, 1, theme), colours ? "behind: its colour" : "behind: its part");
    }
    legend.push_back({alone, "pale: has its component", LegendEntry::disc});
    return legend;
}

Measures measuresOf(const Search& search) {
    double alone = 0, widest = 0, firstPivots = 0, firstRound = 0;
    for (Index v = 0; v < std::ssize(search.found.labels); ++v)
        alone += search.isAlone(v) ? 1 : 0;
    for (const scc::Step& step : search.found.recording.steps) {
        const auto size = static_cast<double>(step.vertices.size());
        if (step.kind == scc::StepKind::pivots || step.kind == scc::StepKind::roots) {
            widest = std::max(widest, size);
            firstPivots += step.round == 1 ? size : 0;
        }
        if (step.kind == scc::StepKind::split && step.round == 1)
            for (Index v = 0; v < std::ssize(search.found.labels); ++v)
                firstRound += std::ranges::count(step.groups, v) > 0 ? 1 : 0;
    }
    const auto ownLows =
        std::ranges::count_if(search.marks, [](TarjanMark mark) { return mark.number > 0 && mark.low == mark.number; });
    return {{"last_step", static_cast<double>(search.steps())},
            {"own_lows", static_cast<double>(ownLows)},
            {"vertices", 1.0 * std::ssize(search.found.labels)},
            {"components", static_cast<double>(search.components())},
            {"alone", alone},
            {"right", search.isRight() ? 1.0 : 0.0},
            {"first_pivots", firstPivots},
            {"most_pivots", widest},
            {"first_parts", firstRound},
            {"rounds", 1.0 * search.found.recording.steps.back().round}};
}

ExhibitOutput shownAlone(const Search& search, const std::string& algorithm, QString caption) {
    if (search.picked != noVertex)
        caption =
            QString("Click another vertex to add or remove the arrow from %1 to it.").arg(QChar('A' + search.picked));
    const Painting painting = [=](QPainter& painter, QSizeF size, const Theme& theme) {
        paintSearch(painter, {size, true}, search, theme);
        if (algorithm == "tarjan")
            paintMarks(painter, QRectF({}, size).adjusted(0, 0, 0, -legendHeight), {size, true}, search, theme);
        paintLegend(painter, size, legendOf(algorithm, theme), theme);
    };
    return {{.subtitle = caption, .panes = {{painting}}}, measuresOf(search)};
}

ExhibitOutput showComponents(const ExhibitSettings& settings, TaskControl& /*control*/) {
    const Search search(settings, "tarjan", std::numeric_limits<int>::max());
    return shownAlone(search, "",
                      countText(std::ssize(search.sketch.places), "vertex", "vertices") + ", " +
                          countText(std::ssize(search.sketch.edges), "arrow", "arrows") + ", " +
                          countText(search.components(), "component.", "components.") +
                          " Click empty space for a new vertex; a right click deletes one.");
}

/// With the labels at hand, a step that finishes several components can say how many.
QString captionOf(const Search& search) {
    std::set<Index> finished;
    if (search.step > 0 && search.found.recording.steps[search.step - 1].kind == scc::StepKind::component)
        for (const Index v : search.moment.active)
            finished.insert(search.found.labels[v]);
    if (finished.size() < 2)
        return toQt(search.moment.sentence);
    return QString("%1 vertices lead back to where their searches began. They form %2 components.")
        .arg(search.moment.active.size())
        .arg(finished.size());
}

ExhibitOutput showSearch(const ExhibitSettings& settings, TaskControl& /*control*/) {
    const Search search(settings, settings.text("algorithm"), settings.whole("step"));
    return shownAlone(search, search.algorithm, captionOf(search));
}

ExhibitOutput showRace(const ExhibitSettings& settings, TaskControl& /*control*/) {
    ExhibitOutput shown{
        {.subtitle = "All four after the same number of steps. A click in any of them edits the one graph."}, {}};
    double last = 0, right = 0;
    for (const std::string_view name : compared) {
        const Search search(settings, name, settings.whole("step"));
        const auto steps = static_cast<std::int64_t>(search.steps());
        const Painting painting = [search](QPainter& painter, QSizeF size, const Theme& theme) {
            paintSearch(painter, {size, false}, search, theme);
        };
        shown.figure.panes.push_back({painting, toQt(scc::algorithmNamed(name).title) +
                                                    (search.moment.left > 0 ? ": needs " : ": done in ") +
                                                    countText(steps, "step", "steps")});
        shown.measures[std::string(name) + "_steps"] = static_cast<double>(steps);
        last = std::max(last, static_cast<double>(steps));
        right += search.isRight() ? 1 : 0;
    }
    shown.measures.insert({{"last_step", last}, {"right", right}});
    return shown;
}

} // namespace

std::vector<Exhibit> findingCyclesExhibits() {
    const ExhibitSettings start{{{"graph", "mixed"}, {"picked", "-1"}, {"held", "-1"}}};
    const auto example = [&](const char* name, const QString& label, const QString& tip) {
        return presetButton(name, label, tip, start.with({{{"graph", name}}}));
    };
    const std::vector examples{
        example("mixed", "Mixed", "Cycles of several sizes"), example("star", "Star", "One component with short paths"),
        example("ring", "Ring", "One long cycle"), example("necklace", "Necklace", "Small components in a row")};
    const Control step{"step", "Step", "All the vertices of a step are handled at once",
                       Control::Playback{"last_step", 1.2}};
    Control::Choice algorithms;
    for (const std::string_view name : compared)
        algorithms.options.emplace_back(name, toQt(scc::algorithmNamed(name).title));
    return {
        {.name = "components",
         .defaults = start,
         .controls = examples,
         .show = showComponents,
         .point = sketchEditing(true)},
        {.name = "component-search",
         .defaults = start.with({{{"algorithm", "fb"}, {"step", "0"}}}),
         .controls = joined({step, {"algorithm", "Algorithm", "The one that is played back", algorithms}}, examples),
         .show = showSearch,
         .point = sketchEditing(true)},
        {.name = "component-race",
         .defaults = start.with({{{"step", "0"}}}),
         .controls = joined({step}, examples),
         .show = showRace,
         .point = sketchEditing(false)}};
}

} // namespace residua
