// Belief propagation: the messages on a chain, on a lattice whose links can be clicked, and on a mesh.

#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/drawing/marks.hpp"
#include "app/lessons/drawing/placement.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"
#include "engine/lessons/numerics/beliefs.hpp"

namespace residua {
namespace {

using Message = BeliefRound::Message;

constexpr double exactEnough = 1e-12;
constexpr Index chainLength = 5;
constexpr int latticeRounds = 40, meshRounds = 40;
constexpr const char *treeLinks = "10111110110100101", *allLinks = "11111111111111111";

/// A network at one round.
struct Scenario {
    Network network;
    Beliefs beliefs;
    int round;

    Scenario(Network given, int rounds, const ExhibitSettings& settings)
        : network(std::move(given)), beliefs(propagateBeliefs(network, rounds)),
          round(std::clamp(settings.whole("round"), 0, rounds)) {}
    const BeliefRound& now() const { return beliefs.rounds[round]; }
};

bool agree(double value, double exact) {
    return std::abs(value - exact) <= exactEnough * std::abs(exact);
}

QString figureOf(double value) {
    return QString::number(value == 0 ? 0 : value, 'f', 2).replace('-', u'−');
}

QColor arrowColour(bool changed, const Theme& theme) {
    return changed ? theme.series(1) : theme.faint;
}

void paintBelief(QPainter& painter, QPointF at, double radius, double value, double exact, const Theme& theme) {
    const bool right = agree(value, exact);
    paintNode(painter, at, radius, right ? wash(theme.good, 0.3, theme) : theme.panel,
              QPen(right ? theme.good : theme.muted, 1.6), figureOf(value), static_cast<int>(0.58 * radius));
}

std::vector<LegendEntry> legendOf(const Theme& theme) {
    return {{theme.series(1), "message changed in this round", LegendEntry::arrow},
            {theme.faint, "unchanged", LegendEntry::arrow},
            {theme.good, "exact", LegendEntry::ring}};
}

Measures measuresOf(const Scenario& scenario) {
    const auto& rounds = scenario.beliefs.rounds;
    const NetworkShape shape = shapeOf(scenario.network);
    const auto exact = std::ranges::find_if(rounds, [](const BeliefRound& at) { return at.error < exactEnough; });
    std::vector<double> shares;
    shares.reserve(scenario.beliefs.variances.size());
    for (std::size_t i = 0; i < scenario.beliefs.variances.size(); ++i)
        shares.push_back(scenario.now().variances[i] / scenario.beliefs.variances[i]);
    const auto sameVariances = [](const BeliefRound& one, const BeliefRound& next) {
        return std::ranges::equal(one.variances, next.variances, agree);
    };
    return {{"precisions_settle", 1.0 * (std::ranges::adjacent_find(rounds, sameVariances) - rounds.begin())},
            {"late_growth", rounds.back().error / rounds[rounds.size() / 2].error},
            {"last_round", 1.0 * (std::ssize(rounds) - 1)},
            {"error", scenario.now().error},
            {"exact_round", 1.0 * (exact - rounds.begin())},
            {"diameter", 1.0 * shape.diameter},
            {"loops", 1.0 * shape.loops},
            {"positive_links", 1.0 * shape.positiveLinks},
            {"negative_round", 1.0 * scenario.beliefs.turnsNegative.value_or(0)},
            {"least_variance_share", std::ranges::min(shares)},
            {"most_variance_share", std::ranges::max(shares)}};
}

/// The errors of belief propagation and of a rival, whose last one and count it adds to the measures.
Plot errorPlot(const Scenario& scenario, const std::string& rival, const QString& label, Measures& measures) {
    constexpr double floor = 1e-16;
    const int rounds = static_cast<int>(scenario.beliefs.rounds.size()) - 1;
    Plot plot{.x = {.title = "Round", .counts = true, .from = 0, .to = rounds},
              .y = {.title = "Relative error", .logarithmic = true, .from = floor},
              .curves = {historyCurve({}, label, lookOf(rival)), historyCurve({}, "GaBP", lookOf("gabp-sync"))},
              .cursor = scenario.round};
    const std::vector<double> errors = errorsOf(rival, scenario.network, scenario.beliefs.solution, rounds);
    for (int k = 0; k <= rounds; ++k) {
        if (k < std::ssize(errors))
            plot.curves[0].points.emplace_back(k, std::max(errors[k], floor));
        plot.curves[1].points.emplace_back(k, std::max(scenario.beliefs.rounds[k].error, floor));
    }
    measures["rival_error"] = errors[std::min<std::size_t>(scenario.round, errors.size() - 1)];
    measures["rival_steps"] = 1.0 * (std::ssize(errors) - 1);
    return plot;
}

/// The chain, and under each node the values that it has believed so far.
void paintChain(QPainter& painter, QSizeF size, const Scenario& scenario, const Theme& theme) {
    const double height = size.height() - legendHeight, radius = std::min(size.width() / 27, height / 13);
    const Placement at(scenario.network.places, {70 + radius, 0, size.width() - 86 - 2 * radius, 0.44 * height});
    const QFont font = themeFont(static_cast<int>(std::max(11.0, 0.48 * radius)));
    const double line = 1.35 * font.pixelSize();
    for (const Message& message : scenario.now().messages) {
        const QLineF link = linkBetween(at(scenario.network.places[message.from]),
                                        at(scenario.network.places[message.to]), radius + 3, 7);
        paintArrow(painter, link.p1(), link.p2(), arrowColour(message.changed(), theme), 2.2);
        const QPointF first = link.center() + QPointF(0, message.to > message.from ? -2 * line : line);
        const QColor ink = message.changed() ? theme.text : theme.muted;
        paintLabel(painter, first, Qt::AlignCenter, "P = " + figureOf(message.precision), ink, font);
        paintLabel(painter, first + QPointF(0, line), Qt::AlignCenter, "m = " + figureOf(message.mean), ink, font);
    }
    const auto rows = static_cast<int>(scenario.beliefs.rounds.size());
    const auto yOf = [&](double row) { return height * (0.46 + 0.5 * (row + 0.5) / (rows + 1)); };
    painter.setPen(QPen(theme.border, 1));
    painter.drawLine(QPointF(12, yOf(rows - 0.5)), QPointF(size.width() - 12, yOf(rows - 0.5)));
    for (int row = 0; row <= rows; ++row)
        paintLabel(painter, {12, yOf(row)}, Qt::AlignLeft | Qt::AlignVCenter,
                   row < rows ? QString("Round %1").arg(row) : "Solution",
                   row > scenario.round && row < rows ? theme.faint : theme.muted);
    for (Index i = 0; i < chainLength; ++i) {
        const QPointF node = at(scenario.network.places[i]);
        const double exact = scenario.beliefs.solution[i];
        paintBelief(painter, node, radius, scenario.now().x[i], exact, theme);
        for (int row = 0; row <= scenario.round; ++row) {
            const double x = scenario.beliefs.rounds[row].x[i];
            paintLabel(painter, {node.x(), yOf(row)}, Qt::AlignCenter, figureOf(x),
                       agree(x, exact) ? theme.good : theme.text, font);
        }
        paintLabel(painter, {node.x(), yOf(rows)}, Qt::AlignCenter, figureOf(exact), theme.text, font);
    }
    paintLegend(painter, size, legendOf(theme), theme);
}

ExhibitOutput showChain(const ExhibitSettings& settings, TaskControl& /*control*/) {
    const Scenario scenario(chainNetwork(chainLength), chainLength, settings);
    Measures measures = measuresOf(scenario);
    for (const Message& message : scenario.now().messages)
        if (message.to > message.from)
            measures["precision_" + std::to_string(message.to)] = message.precision;
    measures["middle"] = scenario.now().x[chainLength / 2];
    const auto changed = std::ranges::count(scenario.now().messages, true, &Message::changed);
    const Painting painting = [scenario](QPainter& painter, QSizeF size, const Theme& theme) {
        paintChain(painter, size, scenario, theme);
    };
    return {{.subtitle = scenario.round == 0 ? "Round 0: nothing has been sent. Each node solves its equation alone."
                                             : QString("Round %1: %2 changed. A node shows its belief in x.")
                                                   .arg(scenario.round)
                                                   .arg(countText(changed, "message", "messages")),
             .panes = {{painting}}},
            measures};
}

Placement placementIn(QSizeF size, const Network& network) {
    const double margin = size.width() / 10;
    return {network.places, QRectF({}, size).adjusted(margin, 0.55 * margin, -margin, -0.55 * margin - legendHeight)};
}

void paintIdleLinks(QPainter& painter, const Network& network, const Placement& at, const QPen& pen) {
    painter.setPen(pen);
    for (const auto [i, j] : network.idle)
        painter.drawLine(at(network.places[i]), at(network.places[j]));
}

void paintLattice(QPainter& painter, QSizeF size, const Scenario& scenario, bool means, const Theme& theme) {
    const Network& network = scenario.network;
    const Placement at = placementIn(size, network);
    const double radius = 0.17 * at.scale();
    const QFont font = themeFont(static_cast<int>(std::clamp(0.55 * radius, 9.0, 18.0)));
    paintIdleLinks(painter, network, at, QPen(theme.faint, 1.2, Qt::DotLine));
    for (const Message& message : scenario.now().messages) {
        const QPointF from = at(network.places[message.from]), to = at(network.places[message.to]);
        const QLineF link = linkBetween(from, to, radius + 2, 0.2 * radius);
        const bool changed = means ? message.newMean : message.newPrecision;
        paintArrow(painter, link.p1(), link.p2(), arrowColour(changed, theme));
        const double aside = 0.2 * radius + font.pixelSize() * (from.y() == to.y() ? 0.85 : 1.75);
        paintLabel(painter, linkBetween(from, to, 0, aside).center(), Qt::AlignCenter,
                   figureOf(means ? message.mean : message.precision), changed ? theme.text : theme.muted, font);
    }
    for (Index i = 0; i < network.unknowns(); ++i)
        paintBelief(painter, at(network.places[i]), radius, (means ? scenario.now().x : scenario.now().variances)[i],
                    (means ? scenario.beliefs.solution : scenario.beliefs.variances)[i], theme);
    paintLegend(painter, size, legendOf(theme), theme);
}

std::string linksIn(const ExhibitSettings& settings) {
    const std::string& text = settings.text("links");
    std::string links = text == "tree" ? treeLinks : text == "all" ? allLinks : text;
    if (links.size() != latticeLinks().size() || links.find_first_not_of("01") != std::string::npos)
        throw InputError("The setting links must be tree, all, or a 0 or a 1 for each of the " +
                         std::to_string(latticeLinks().size()) + " edges.");
    return links;
}

ExhibitOutput showLattice(const ExhibitSettings& settings, TaskControl& /*control*/) {
    Network network = latticeNetwork(linksIn(settings));
    const NetworkShape shape = shapeOf(network);
    const Scenario scenario(std::move(network), shape.loops > 0 ? latticeRounds : 12, settings);
    const bool means = settings.text("numbers") == "means";
    Measures measures = measuresOf(scenario);
    if (const auto& messages = scenario.now().messages; !messages.empty())
        measures["most_correction"] = std::ranges::max(messages, {}, &Message::precision).precision;
    const Plot plot = errorPlot(scenario, "jacobi", "Jacobi", measures);
    const Painting painting = [=](QPainter& painter, QSizeF size, const Theme& theme) {
        paintLattice(painter, size, scenario, means, theme);
    };
    const double error = scenario.now().error;
    return {{.subtitle = QString("%1, diameter %2. After round %3 the error is %4.")
                             .arg(shape.loops > 0 ? countText(shape.loops, "loop", "loops") : "No loops")
                             .arg(shape.diameter)
                             .arg(scenario.round)
                             .arg(error < 1e-14 ? "only rounding" : numberText(error, 2)),
             .panes = {{painting,
                        means ? "Means m on the edges, x in the nodes"
                              : "Corrections P on the edges, variances in the nodes",
                        1.7},
                       {plot, "Error"}}},
            measures};
}

void pointAtLattice(const Pointer& pointer, ExhibitSettings& settings) {
    if (pointer.phase != Pointer::Phase::press || pointer.pane != 0)
        return;
    std::string links = linksIn(settings);
    const Network network = latticeNetwork(links);
    const Placement at = placementIn(pointer.size, network);
    for (std::size_t k = 0; const auto [i, j] : latticeLinks()) {
        const QLineF middle = linkBetween(at(network.places[i]), at(network.places[j]), 0.27 * at.scale());
        if (distanceTo(middle, pointer.at) < 0.14 * at.scale())
            links[k] = links[k] == '1' ? '0' : '1';
        ++k;
    }
    settings.set("links", links);
}

/// The true mesh, and below it the same with its rows pulled apart, so that the messages can be seen.
void paintMesh(QPainter& painter, QSizeF size, const Scenario& scenario, const Theme& theme) {
    const Network& network = scenario.network;
    const Matrix& a = *network.system.matrix;
    const QRectF room(10, 4, size.width() - 20, size.height() - legendHeight - 10);
    const Placement truly(network.places, {room.topLeft(), QSizeF(room.width(), 0.27 * room.height())});
    paintIdleLinks(painter, network, truly, QPen(theme.faint, 1));
    for (const Message& message : scenario.now().messages) {
        const bool positive = a.at(message.from, message.to) > exactEnough;
        painter.setPen(QPen(positive ? theme.series(1) : theme.series(0), 1.2));
        painter.drawLine(truly(network.places[message.from]), truly(network.places[message.to]));
    }

    std::vector<Placement::Spot> apart(network.places.begin(), network.places.begin() + network.unknowns());
    const double top = std::ranges::max(apart, {}, [](Placement::Spot place) { return place.imag(); }).imag();
    for (Placement::Spot& place : apart)
        place.imag(place.imag() * 1.5 / top);
    const Placement at(apart, room.adjusted(24, 0.27 * room.height() + 30, -24, -22));
    const double radius = 0.2 * at.scale(), largest = std::ranges::max(scenario.beliefs.solution);
    for (const Message& message : scenario.now().messages) {
        const QLineF link = linkBetween(at(apart[message.from]), at(apart[message.to]), radius + 1, 0.22 * radius);
        const double strength = std::abs(message.mean) / (a.at(0, 0) * largest);
        paintArrow(painter, link.p1(), link.p2(), theme.series(a.at(message.from, message.to) > exactEnough ? 1 : 0),
                   std::min(0.6 + 9 * strength, 0.3 * radius));
    }
    for (Index i = 0; i < network.unknowns(); ++i) {
        const double share = scenario.now().x[i] / scenario.beliefs.solution[i];
        const bool wild = !(std::abs(share - 1) < 1);
        paintNode(painter, at(apart[i]), radius,
                  wild ? theme.bad : wash(theme.good, std::abs(share - 1) < 0.01 ? 0.3 : 0, theme),
                  QPen(wild ? theme.bad : theme.muted, 1.2),
                  std::abs(share) < 9.5 ? figureOf(share)
                  : share > 0           ? "> 9"
                                        : "< −9",
                  static_cast<int>(0.68 * radius));
    }
    paintLegend(painter, size,
                {{theme.series(0), "entry ≤ 0", LegendEntry::arrow},
                 {theme.series(1), "entry > 0", LegendEntry::arrow},
                 {theme.muted, "belief ÷ solution", LegendEntry::ring},
                 {theme.bad, "over 100% wrong", LegendEntry::disc}},
                theme);
}

ExhibitOutput showMesh(const ExhibitSettings& settings, TaskControl& /*control*/) {
    const Scenario scenario(meshNetwork(settings.number("angle")), meshRounds, settings);
    Measures measures = measuresOf(scenario);
    const Plot plot = errorPlot(scenario, "cg", "CG", measures);
    const Painting painting = [scenario](QPainter& painter, QSizeF size, const Theme& theme) {
        paintMesh(painter, size, scenario, theme);
    };
    const NetworkShape shape = shapeOf(scenario.network);
    const std::optional<int> negative = scenario.beliefs.turnsNegative;
    return {{.subtitle = QString("%1 of %2 entries are positive. %3 The error is %4.")
                             .arg(shape.positiveLinks)
                             .arg(shape.links)
                             .arg(negative ? QString("A precision turns negative in round %1.").arg(*negative)
                                           : "The precisions keep their sign.")
                             .arg(numberText(scenario.now().error, 2)),
             .panes = {{painting, "The mesh, and its unknowns with the means as arrows", 1.5}, {plot, "Error"}}},
            measures};
}

} // namespace

std::vector<Exhibit> beliefPropagationExhibits() {
    const auto round = [](double perSecond) {
        return Control{"round", "Round", "In a round, all nodes send at once",
                       Control::Playback{"last_round", perSecond}};
    };
    return {
        {.name = "belief-chain", .defaults = {{{"round", "2"}}}, .controls = {round(0.7)}, .show = showChain},
        {.name = "belief-lattice",
         .defaults = {{{"round", "3"}, {"links", "tree"}, {"numbers", "means"}}},
         .controls = {round(2),
                      {"numbers", "Show", "Which of a message's two numbers the edges show",
                       Control::Choice{{{"means", "Means"}, {"precisions", "Precisions"}}}},
                      presetButton("tree", "Tree", "Go back to the tree", {{{"links", "tree"}}}),
                      presetButton("all", "All edges", "Join all neighbours", {{{"links", "all"}}})},
         .show = showLattice,
         .point = pointAtLattice},
        {.name = "belief-mesh",
         .defaults = {{{"round", "40"}, {"angle", "60"}}},
         .controls = {{"angle", "Largest angle", "Squashes the mesh", Control::Slider{60, 160, 5, {}, "°"}}, round(3)},
         .show = showMesh}};
}

} // namespace residua
