// Multigrid's aggregates, the error on each level through a cycle, and what anisotropy does to both.

#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/own_curve.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/inside_cycle.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/lessons/numerics/model_problem.hpp"
#include "engine/lessons/numerics/smoothing.hpp"
#include "kernels/base/vectors.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

using Inspection = std::shared_ptr<const InspectedMultigrid>;
using After = CycleMoment::After;

Inspection inspectionFor(const ExhibitSettings& settings, TaskControl& control) {
    static Memo<InspectedMultigrid> memo;
    const int cells = settings.whole("side");
    const Anisotropy anisotropy{settings.number("epsilon"), settings.number("angle")};
    const double strength = settings.text("couplings") == "all" ? 1e-9 : 0.3;
    return memo.get(fmt::format("{} {} {} {}", cells, anisotropy.across, anisotropy.degrees, strength),
                    [&] { return inspectMultigrid(cells, anisotropy, strength, control); });
}

int sideOfGrid(const InspectedMultigrid& found) {
    return static_cast<int>(std::lround(std::sqrt(found.levels.front().unknowns)));
}

QString levelTitle(const InspectedMultigrid& found, std::size_t level) {
    return QString("Level %1: %2").arg(level + 1).arg(countText(found.levels[level].unknowns, "unknown", "unknowns"));
}

void paintBorders(QPainter& painter, const CellGrid& grid, std::span<const Index> unknownOfCell, int cells,
                  const QPen& pen) {
    QList<QLineF> borders;
    for (int cell = 0; cell < cells * cells; ++cell) {
        const QRectF box = grid.cell(cell % cells, cell / cells);
        if (cell % cells > 0 && unknownOfCell[cell] != unknownOfCell[cell - 1])
            borders << QLineF(box.topLeft(), box.bottomLeft());
        if (cell >= cells && unknownOfCell[cell] != unknownOfCell[cell - cells])
            borders << QLineF(box.topLeft(), box.topRight());
    }
    painter.setPen(pen);
    painter.drawLines(borders);
    painter.drawRect(grid.area());
}

/// The unknowns of a level as patches of the grid, with those of the level before as thin lines.
void paintAggregates(QPainter& painter, const QRectF& room, const InspectedMultigrid& found, std::size_t level,
                     const QString& title, const Theme& theme) {
    const int cells = sideOfGrid(found);
    const CellGrid grid = gridUnderHeading(room, cells);
    const std::vector<Index>& unknowns = found.unknownOfCell[level];
    grid.paint(painter, [&](int column, int row) {
        const Index unknown = unknowns[row * cells + column];
        return unknown < 0 ? theme.neutral
                           : wash(theme.series(static_cast<int>(hashToUnit(unknown) * (Theme::seriesCount - 1))),
                                  0.35 + 0.4 * hashToUnit(unknown + 9999), theme);
    });
    const double weight = std::min(grid.side() / 7, 1.0);
    paintBorders(painter, grid, found.unknownOfCell[level - 1], cells, QPen(theme.panel, 0.5 * weight));
    paintBorders(painter, grid, unknowns, cells, QPen(theme.text, 1.1 * weight));
    paintHeading(painter, grid.area(), title, theme);
}

/// The V of the cycle, with a node for each moment below the tile of its level.
void paintCourse(QPainter& painter, const QRectF& room, const InspectedMultigrid& found, std::size_t now,
                 const Theme& theme) {
    const double rowHeight = room.height() / static_cast<double>(found.levels.size());
    const auto nodeOf = [&](std::size_t moment) {
        return QPointF(room.left() + 80 + (room.width() - 100) * moment / (found.moments.size() - 1.0),
                       room.top() + rowHeight * (found.moments[moment].level + 0.5));
    };
    for (std::size_t level = 0; level < found.levels.size(); ++level) {
        const double y = room.top() + rowHeight * (level + 0.5);
        painter.setPen(QPen(theme.grid, 1));
        painter.drawLine(QLineF(room.left() + 60, y, room.right(), y));
        paintLabel(painter, {room.left(), y}, Qt::AlignLeft | Qt::AlignVCenter, QString("Level %1").arg(level + 1),
                   theme.muted);
    }
    for (std::size_t moment = 1; moment < found.moments.size(); ++moment) {
        const QLineF way(nodeOf(moment - 1), nodeOf(moment));
        const QColor colour = moment <= now ? theme.accent : theme.faint;
        painter.setPen(QPen(colour, moment <= now ? 2.2 : 1.2));
        painter.drawLine(way);
        constexpr std::array words{"", "smooth", "restrict", "solve", "correct", "smooth"};
        const After after = found.moments[moment].after;
        const Qt::Alignment beside = after == After::restriction  ? Qt::AlignRight | Qt::AlignTop
                                     : after == After::correction ? Qt::AlignLeft | Qt::AlignTop
                                                                  : Qt::AlignHCenter | Qt::AlignBottom;
        paintLabel(painter, way.center() - QPointF(0, way.dy() == 0 ? 3 : 0), beside, words[static_cast<int>(after)],
                   moment == now ? theme.text : theme.muted,
                   themeFont(11, moment == now ? QFont::Medium : QFont::Normal));
    }
    for (std::size_t moment = 0; moment < found.moments.size(); ++moment)
        paintNode(painter, nodeOf(moment), moment == now ? 6 : 3, moment <= now ? theme.accent : theme.faint,
                  Qt::NoPen);
}

void paintCycle(QPainter& painter, QSizeF size, const InspectedMultigrid& found, std::size_t now, double largest,
                const Theme& theme) {
    const auto levels = static_cast<double>(found.levels.size());
    const double width = (size.width() - colourBarWidth) / levels;
    const double height = std::min(width + headingHeight, 0.66 * size.height());
    const double course = std::min(size.height() - height, 50 * levels), top = (size.height() - height - course) / 2;
    for (std::size_t level = 0; level < found.levels.size(); ++level) {
        const QRectF room(level * width, top, width, height);
        const CellGrid grid = gridUnderHeading(room, sideOfGrid(found));
        painter.fillRect(grid.area(), theme.window);
        for (std::size_t moment = now + 1; moment-- > 0;) {
            if (found.moments[moment].level == level) {
                grid.paint(painter, found.moments[moment].error, errorScale(theme, largest));
                break;
            }
        }
        const bool isNow = level == found.moments[now].level;
        painter.setPen(isNow ? QPen(theme.accent, 3) : QPen(theme.border, 1));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(grid.area());
        paintHeading(painter, grid.area(), levels > 3 ? QString("Level %1").arg(level + 1) : levelTitle(found, level),
                     theme);
    }
    paintColourBar(painter, size, errorScale(theme, largest), "Error", theme);
    paintCourse(painter, QRectF(12, top + height + 14, size.width() - colourBarWidth - 24, course - 14), found, now,
                theme);
}

QString momentText(const InspectedMultigrid& found, std::size_t now) {
    const CycleMoment& moment = found.moments[now];
    const auto isOwnLevel = [&](const CycleMoment& other) { return other.level == moment.level; };
    const QString left =
        percentText(normOf(moment.error) / normOf(std::ranges::find_if(found.moments, isOwnLevel)->error));
    const QString level = QString::number(moment.level + 1);
    switch (moment.after) {
    case After::start:
        return "The cycle starts from an error with smooth and rough parts.";
    case After::restriction:
        return "Level " + level + " gets the residual, and so has an error of its own to remove.";
    case After::exactSolve:
        return "Level " + level + " is small enough to be solved exactly.";
    case After::correction:
        return "The correction from below leaves " + left + " of the error that level " + level + " began with.";
    default:
        return "Smoothing leaves " + left + " of the error that level " + level + " began with.";
    }
}

Measures multigridMeasures(const InspectedMultigrid& found) {
    const int cells = sideOfGrid(found);
    const auto [along, down] = roughnessOf(found.survivor, cells);
    double coarse = 0, joinedDown = 0;
    for (const MultigridLevel& level : std::span(found.levels).subspan(1))
        coarse += level.unknowns;
    for (int cell = cells; cell < cells * cells; ++cell)
        joinedDown += found.unknownOfCell[1][cell] == found.unknownOfCell[1][cell - cells] ? 1 : 0;
    Measures measures{{"last", found.moments.size() - 1.0},
                      {"levels", 1.0 * found.levels.size()},
                      {"aggregate_size", 1.0 * cells * cells / found.levels[1].unknowns},
                      {"coarse_share", coarse / (cells * cells)},
                      {"joined_down", joinedDown / (cells * (cells - 1))},
                      {"rate", found.rate},
                      {"cg_iterations", firstBelow(found.withCg.history)},
                      {"rough_along", along},
                      {"rough_down", down}};
    const SineWaves waves(cells);
    const std::vector<double>& first = found.moments.front().error;
    for (const auto& [name, moment] : {std::pair<std::string, const CycleMoment&>("smoothed", found.moments[1]),
                                       {"corrected", found.moments.end()[-2]},
                                       {"cycled", found.moments.back()}})
        measures.insert({{name, normOf(moment.error) / normOf(first)},
                         {name + "_rough", waves.normsOf(moment.error).rough / waves.normsOf(first).rough}});
    // The first coarse level's error as it begins, against the smoothed one above it.
    measures["coarse_misfit"] = relativeError(found.moments[2].error, found.moments[1].error);
    return measures;
}

ExhibitOutput showInsideMultigrid(const ExhibitSettings& settings, TaskControl& control) {
    enum View { aggregates, cycle, rate };
    const int view = indexOfSetting(settings, "view", {"aggregates", "cycle", "rate"});
    const Inspection found = inspectionFor(settings, control);
    ExhibitOutput shown{.measures = multigridMeasures(*found)};
    if (view == aggregates) {
        for (std::size_t level = 1; level < std::min<std::size_t>(found->levels.size(), 3); ++level)
            shown.figure.panes.push_back({Painting([=](QPainter& painter, QSizeF size, const Theme& theme) {
                paintAggregates(painter, QRectF({}, size), *found, level, levelTitle(*found, level), theme);
            })});
        QStringList sizes;
        for (const MultigridLevel& level : found->levels)
            sizes << countText(level.unknowns);
        shown.figure.subtitle = "The unknowns of each level, from the finest: " + sizes.join(" → ") + ".";
    } else if (view == cycle) {
        const std::size_t now = std::min<std::size_t>(settings.whole("moment"), found->moments.size() - 1);
        const double largest = settings.isOn("magnify") ? 0.2 : 1;
        shown.figure = {.subtitle = momentText(*found, now),
                        .panes = {{Painting([=](QPainter& painter, QSizeF size, const Theme& theme) {
                            paintCycle(painter, size, *found, now, largest, theme);
                        })}}};
    } else {
        const Painting painting = [found](QPainter& painter, QSizeF size, const Theme& theme) {
            const QRectF upper(0, 0, size.width(), size.height() / 2);
            paintAggregates(painter, upper, *found, 1, "The aggregates", theme);
            TitledField{"The error that survives", found->survivor}.paint(painter, upper.translated(0, upper.height()),
                                                                          errorScale(theme), theme);
        };
        Plot plot = residualAxes("Cycle");
        plot.x.to = 60;
        plot.curves = {historyCurve(found->history, "cycles alone", {1}),
                       historyCurve(found->withCg.history, "with CG", {0})};
        shown.figure = {.subtitle = QString("In the long run a cycle leaves %1 of the error. With CG it %2.")
                                        .arg(percentText(found->rate), progressText(found->withCg.history)),
                        .panes = {{painting}, {plot, {}, 1.5}}};
        shown.raced = found->system;
    }
    return shown;
}

} // namespace

std::vector<Exhibit> insideMultigridExhibits() {
    return {openToOwnMethod(
        {.name = "inside-multigrid",
         .defaults = {{{"view", "aggregates"},
                       {"side", "40"},
                       {"moment", "0"},
                       {"magnify", "off"},
                       {"epsilon", "1"},
                       {"angle", "0"},
                       {"couplings", "strong"}}},
         .controls = {{"side", "Unknowns a side", "How fine the grid is",
                       Control::Slider{.stops = {32, 40, 48, 56, 64}}},
                      {"moment", "Stage", "Steps through one V-cycle", Control::Playback{"last", 1}},
                      {"magnify", "Magnify", "Spreads the colours over smaller errors", Control::Switch{}},
                      {"epsilon", "ε", "What the material conducts across its fibres, where it conducts 1 along them",
                       Control::Slider{.stops = {0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1}}},
                      {"angle", "Angle", "Of the fibres, from the grid's rows", Control::Slider{0, 90, 15, {}, "°"}},
                      {"couplings", "Aggregate along", "Which entries of the matrix make neighbours",
                       Control::Choice{{{"all", "All couplings"}, {"strong", "Strong ones"}}}}},
         .show = showInsideMultigrid})};
}

} // namespace residua
