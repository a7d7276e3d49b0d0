#include "app/views/components/summary.hpp"

#include "app/ui/wording.hpp"
#include "engine/components/cuts/cut.hpp"
#include "engine/report/component_text.hpp"
#include "kernels/scc/algorithms.hpp"

namespace residua {
namespace {

/// A caption has room only for the ends of a long path. The list of edges has all of it.
QString briefPath(const Graph& graph, const ShortNames& names, std::span<const Index> path) {
    constexpr std::size_t eachEnd = 4;
    const std::string text = path.size() <= 2 * eachEnd + 1 ? pathText(graph, names, path)
                                                            : pathText(graph, names, path.first(eachEnd)) + " → … → " +
                                                                  pathText(graph, names, path.last(eachEnd));
    return toQt(text) + " (" + countText(std::ssize(path) - 1, "edge", "edges") + ")";
}

/// Names the single vertices that nothing leads to, or that lead nowhere, if they are few.
QString endsText(const Graph& graph, const Components& components) {
    constexpr qsizetype mostNamed = 6;
    if (graph.names.empty() || components.count() == graph.adjacency.vertices())
        return {};
    const ShortNames names(graph);
    QStringList sources, sinks;
    for (Index c = 0; c < components.count(); ++c) {
        const bool isSource = components.isSource(c), isSink = components.isSink(c);
        if ((isSource || isSink) && (components.sizeOf(c) > 1 || sources.size() + sinks.size() == mostNamed))
            return {};
        if (isSource)
            sources << toQt(names(components.members(c)[0]));
        if (isSink)
            sinks << toQt(names(components.members(c)[0]));
    }
    return " Nothing leads to " + sources.join(", ") + "; nothing leads out of " + sinks.join(", ") + ".";
}

QString openedText(const Decomposition& split, const Drawing& drawing, Index opened) {
    const Index component = split.components->of[opened], size = split.components->sizeOf(component);
    const Index drawn = drawing.groups[drawing.nodes[drawing.nodeOf[opened]].group].nodes;
    const QString subject = "Component " + countText(component) + " has " + countText(size, "vertex", "vertices") + ".";
    if (drawn < size)
        return subject + " These are the " + countText(drawn) + " nearest ahead of " +
               toQt(split.graph->nameOf(opened)) + ".";
    return subject + (drawing.groups.size() > 1 ? " Beside it are its first neighbours, folded." : "");
}

QString layersText(const Decomposition& split, const Drawing& drawing, Index opened) {
    const auto red = std::ranges::count_if(
        drawing.links, [&](const Drawing::Link& link) { return split.cut->has(*edgeOf(drawing, link)); });
    const Index size = split.components->sizeOf(split.components->of[opened]);
    if (drawing.groups.size() == 1 && std::ssize(drawing.nodes) < size)
        return openedText(split, drawing, opened);
    if (drawing.groups.size() == 1)
        return "In this component of " + countText(size, "vertex", "vertices") + ", only " +
               (red == 1 ? "the red edge points" : "the " + countText(red) + " red edges point") + " back up.";
    Index tangled = 0;
    for (const Drawing::Group& group : drawing.groups)
        tangled += split.components->sizeOf(group.component) > 1 ? group.nodes : 0;
    return "Of these " + countText(std::ssize(drawing.nodes)) + " vertices, " +
           (tangled > 0 ? countText(tangled) : "none") + " are still tangled.";
}

} // namespace

QString summaryOf(const Components& components) {
    if (components.count() == 0)
        return "The graph has no vertices.";
    const QString vertices = countText(std::ssize(components.of), "vertex", "vertices");
    const auto [smallest, singles] = components.histogram.front();
    const Index largest = components.histogram.back().size;
    if (components.count() == 1)
        return "One component of " + vertices + ": every vertex reaches every other.";
    if (largest == 1)
        return "No cycle joins two vertices: each of the " + vertices + " is a component by itself.";
    const QString sizes =
        countText(components.count()) + " components. The largest has " + countText(largest) + " of " + vertices;
    return sizes + (smallest > 1   ? "."
                    : singles == 1 ? "; one is a single vertex."
                                   : "; " + countText(singles) + " are single vertices.");
}

QString titleOf(const ComponentRun& run) {
    return toQt(scc::algorithmNamed(run.algorithm).title);
}

QString answerText(const Graph& graph, const ShortNames& names, Index from, Index to, const RoundTrip& trip) {
    const QString a = toQt(names(from)), b = toQt(names(to));
    if (from == to)
        return trip.there.empty() ? a + " lies on no cycle."
                                  : "A shortest cycle: " + briefPath(graph, names, trip.there) + ".";
    if (!trip.there.empty() && !trip.back.empty())
        return "Together, because " + briefPath(graph, names, trip.there) + " and back " +
               briefPath(graph, names, trip.back) + ".";
    if (trip.there.empty() && trip.back.empty())
        return "Not together: no path leads from " + a + " to " + b + ", nor back.";
    return "Not together: " + briefPath(graph, names, trip.there.empty() ? trip.back : trip.there) +
           ", but no path leads back.";
}

QString sentenceOf(const Moment& moment, const ComponentRun& run, std::int64_t step) {
    const bool lastKept = run.recording->cutShort && step == std::ssize(run.recording->steps);
    return toQt(moment.sentence) + (lastKept ? " The steps after this were too many to keep." : "");
}

QString captionOf(const Decomposition& split, const ComponentChoices& choices, const Drawing* drawing, bool showsRun) {
    const Components& components = *split.components;
    if (showsRun || (choices.drawsRun && drawing != nullptr)) {
        const Trap& trap = split.traps->all[choices.trap];
        return toQt(trapsSentence(split)) + " A shortest run into " + (split.traps->all.size() > 1 ? "this " : "the ") +
               toQt(trapTitle(components, trap)) + " takes " + countText(trap.steps, "step", "steps") + ".";
    }
    const bool isOpen = drawing != nullptr && choices.opened && drawing->nodeOf[*choices.opened] != Drawing::none;
    if (split.cut)
        return toQt(cutSentence(split)) + (isOpen && drawing->inRows && drawing->nodes.back().vertex != Drawing::none
                                               ? " " + layersText(split, *drawing, *choices.opened)
                                               : "");
    if (isOpen)
        return openedText(split, *drawing, *choices.opened);
    return summaryOf(components) +
           (split.traps ? " " + toQt(trapsSentence(split)) : endsText(*split.graph, components));
}

Plot sizesPlot(const Components& components) {
    Plot plot;
    Index largest = 0, commonest = 0;
    Plot::Curve& sizes = plot.curves.emplace_back();
    sizes.style = components.histogram.size() > 12 ? Plot::Style::marks : Plot::Style::bars;
    for (const auto [size, count] : components.histogram) {
        sizes.points.emplace_back(size, count);
        largest = size;
        commonest = std::max(commonest, count);
    }
    // Both axes start short of 1, where most of the data lie.
    const auto axisUpTo = [](const char* title, Index most) {
        const bool logarithmic = most > 40;
        return Plot::Axis{title, logarithmic, true, logarithmic ? 0.6 : 0, logarithmic ? 2.0 * most : most + 1.0};
    };
    plot.x = axisUpTo("vertices in the component", largest);
    plot.y = axisUpTo("components", commonest);
    return plot;
}

Plot roundsPlot(const Decomposition& decomposition, const ComponentRun* played) {
    const auto isDepthFirst = [](const ComponentRun& run) {
        return !run.recording->steps.empty() && run.recording->steps[0].kind == scc::StepKind::visit;
    };
    Plot plot;
    plot.x = {.title = "round", .logarithmic = false, .counts = true, .from = 0, .to = {}};
    plot.y = {.title = "vertices left", .logarithmic = false, .counts = true, .from = 0, .to = {}};
    for (const ComponentRun& run : decomposition.runs) {
        const scc::Algorithm& algorithm = scc::algorithmNamed(run.algorithm);
        if (played != nullptr && (isDepthFirst(*played) ? &run != played : isDepthFirst(run)))
            continue;
        Plot::Curve& curve = plot.curves.emplace_back();
        curve.points = thinned(std::vector<double>(run.recording->left.begin(), run.recording->left.end()), false);
        curve.label = titleOf(run);
        curve.colour = static_cast<int>(&algorithm - scc::algorithms().data());
        curve.dash = static_cast<Qt::PenStyle>(Qt::SolidLine + curve.colour % 3);
    }
    return plot;
}

} // namespace residua
