#include "app/views/components/summary.hpp"

#include "app/ui/wording.hpp"
#include "kernels/scc/algorithms.hpp"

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

QString sentenceOf(const Moment& moment, const ComponentRun& run, std::int64_t step) {
    const bool lastKept = run.recording->cutShort && step == std::ssize(run.recording->steps);
    return toQt(moment.sentence) + (lastKept ? " The steps after this were too many to keep." : "");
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
