// Path planning: a floor that is drawn with the mouse, its potential, and the ways downhill.

#include "engine/lessons/numerics/path_planning.hpp"
#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"
#include "engine/lessons/numerics/memo.hpp"

#include <QPainterPath>

namespace residua {
namespace {

constexpr GridShape shape{41, 27, 1};
constexpr int lastSweep = 100;
constexpr std::int64_t enoughSweeps = 10'000;

ExhibitSettings presetOf(const char* walls, Index goal, Index start) {
    return {{{"walls", walls}, {"goal", std::to_string(goal)}, {"start", std::to_string(start)}, {"tool", ""}}};
}

Index cellIn(const ExhibitSettings& settings, std::string_view name) {
    return std::clamp(settings.whole(name), 0, shape.cells() - 1);
}

/// `walls` names a floor, or has a 0 or a 1 for each cell.
Floor floorOf(const ExhibitSettings& settings) {
    const std::string& walls = settings.text("walls");
    Floor floor = serpentine(shape, walls == "maze" ? 5 : walls == "longest" ? shape.ny : 0);
    const auto build = [&](std::initializer_list<QRect> boxes) {
        for (Index cell = 0; cell < shape.cells(); ++cell)
            for (const QRect& box : boxes)
                floor.walls[cell] |= box.contains(cell % shape.nx, cell / shape.nx) ? 1 : 0;
    };
    if (walls == "room")
        build({{19, 7, 1, 13}, {10, 7, 9, 1}, {10, 19, 9, 1}, {27, 0, 1, 9}, {27, 17, 8, 3}});
    else if (walls == "maze")
        build({{10, 6, 1, 14}, {20, 12, 1, 15}, {30, 6, 1, 14}});
    else if (std::ssize(walls) == shape.cells())
        std::ranges::transform(walls, floor.walls.begin(), [](char wall) { return wall == '1'; });
    else if (walls != "longest" && walls != "none")
        throw InputError("The setting walls must be none, room, maze, longest, or a 0 or a 1 for each cell.");
    floor.goal = cellIn(settings, "goal");
    floor.walls[floor.goal] = 0;
    return floor;
}

std::string wallsText(const Floor& floor) {
    std::string walls;
    for (const std::uint8_t wall : floor.walls)
        walls += wall != 0 ? '1' : '0';
    return walls;
}

/// Solved to the end, and kept while the sweeps are played or the start is dragged.
Potential finalPotential(const Floor& floor, bool plain, TaskControl& control) {
    static Memo<Potential> memo;
    return *memo.get(wallsText(floor) + (plain ? " plain " : " rescaled ") + std::to_string(floor.goal), [&] {
        return plain ? plainPotential(floor, enoughSweeps, control) : rescaledPotential(floor, control);
    });
}

/// The exponent at the foot of a colour scale that takes in every cell.
double leastGapOf(const Potential& potential) {
    double least = -1;
    for (const double exponent : potential.logGap)
        if (std::isfinite(exponent))
            least = std::min(least, std::floor(exponent));
    return least;
}

struct Plan {
    Floor floor;
    Potential potential;
    Descent descent;
    std::vector<Index> distance;
    Index start = 0;
    double leastGap = 0; ///< the exponent at the foot of the colour scale
    bool withPaths = true;

    bool isStuck(Index cell) const { return distance[cell] > 0 && descent.arrives[cell] == 0; }
};

CellGrid gridIn(QSizeF size) {
    return {{10, 6, size.width() - colourBarWidth - 14, size.height() - legendHeight - 10}, shape.nx, shape.ny};
}

QPointF middleOf(const CellGrid& grid, Index cell) {
    return grid.cell(cell % shape.nx, cell / shape.nx).center();
}

/// The path from the start, with its corners rounded.
void paintRoute(QPainter& painter, const CellGrid& grid, const Plan& plan, const Theme& theme) {
    Index cell = plan.start;
    QPainterPath route(middleOf(grid, cell));
    for (; plan.descent.next[cell] != cell; cell = plan.descent.next[cell])
        route.quadTo(middleOf(grid, cell), (middleOf(grid, cell) + middleOf(grid, plan.descent.next[cell])) / 2);
    route.lineTo(middleOf(grid, cell));
    painter.strokePath(route, QPen(Qt::white, 0.3 * grid.side(), Qt::SolidLine, Qt::RoundCap));
    painter.strokePath(route, QPen(lightTheme().series(1), 0.17 * grid.side(), Qt::SolidLine, Qt::RoundCap));
    paintNode(painter, middleOf(grid, plan.start), 0.55 * grid.side(), lightTheme().series(1), QPen(theme.panel, 1.5),
              "S", static_cast<int>(0.75 * grid.side()));
}

void paintPlan(QPainter& painter, QSizeF size, const Plan& plan, const Theme& theme) {
    const CellGrid grid = gridIn(size);
    const ColourScale scale{ColourMap::viridis, true, plan.leastGap, 0};
    const QColor wall = theme.dark ? QColor(0x8b949f) : QColor(0x68717d), flat = wash(theme.muted, 0.14, theme);
    const auto colourOf = [&](Index cell) {
        const double exponent = plan.potential.logGap[cell];
        if (plan.floor.walls[cell] != 0)
            return wall;
        return std::isfinite(exponent) ? colourAt(scale.map, std::clamp(1 - exponent / scale.from, 0.0, 1.0)) : flat;
    };
    grid.paint(painter, [&](int column, int row) { return colourOf(row * shape.nx + column); });
    painter.setPen(QPen(wall, 4, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(grid.area().adjusted(-2, -2, 2, 2));

    std::vector<LegendEntry> legend{{wall, "wall"}, {flat, "u is not below 1"}};
    if (plan.withPaths) {
        for (Index cell = 0; cell < shape.cells(); ++cell) {
            const QPointF from = middleOf(grid, cell), to = middleOf(grid, plan.descent.next[cell]);
            QColor ink = inkOn(colourOf(cell));
            ink.setAlphaF(0.5F);
            painter.setPen(QPen(ink, 1));
            if (plan.isStuck(cell))
                paintNode(painter, from, 0.14 * grid.side(), theme.bad, Qt::NoPen);
            else if (from != to)
                painter.drawLine(from, to);
        }
        paintRoute(painter, grid, plan, theme);
        legend.push_back({lightTheme().series(1), "path from the start S", LegendEntry::arrow});
        legend.push_back({theme.bad, "a path from here gets stuck", LegendEntry::disc});
    }
    paintNode(painter, middleOf(grid, plan.floor.goal), 0.55 * grid.side(), Qt::white, QPen(lightTheme().text, 1.5),
              "G", static_cast<int>(0.75 * grid.side()));
    paintColourBar(painter, {grid.area().right() + colourBarWidth + 6, size.height() - legendHeight}, scale,
                   "Gap 1 − u", theme);
    paintLegend(painter, size, legend, theme);
}

Plan planOn(Floor floor, Potential potential, const ExhibitSettings& settings) {
    Plan plan{std::move(floor), std::move(potential), {}, {}, cellIn(settings, "start")};
    plan.descent = descend(plan.floor, plan.potential.height);
    plan.distance = distancesToGoal(plan.floor);
    plan.leastGap = leastGapOf(plan.potential);
    return plan;
}

Measures measuresOf(const Plan& plan) {
    double reachable = 0, arriving = 0, farthestArrival = 0, least = 0, fromMean = 0, moves = 0, spread = 0;
    std::array<double, 2> alongCorridor{};
    const auto uAt = [&](Index column, Index row) {
        return plan.floor.isFree(column, row) ? 1 - std::pow(10.0, plan.potential.logGap[row * shape.nx + column]) : 1;
    };
    for (Index cell = 0; cell < shape.cells(); ++cell) {
        const Index x = cell % shape.nx, y = cell / shape.nx, distance = plan.distance[cell];
        if (distance <= 0)
            continue;
        reachable += 1;
        arriving += plan.descent.arrives[cell];
        farthestArrival = std::max(farthestArrival, plan.isStuck(cell) ? 0.0 : distance);
        if (std::isfinite(plan.potential.logGap[cell])) {
            least = std::min(least, plan.potential.logGap[cell]);
            spread = std::max<double>(spread, distance);
        }
        const double mean = (uAt(x - 1, y) + uAt(x + 1, y) + uAt(x, y - 1) + uAt(x, y + 1)) / 4;
        fromMean = std::max(fromMean, std::abs(uAt(x, y) - mean));
        if (distance == 5 || distance == 6)
            alongCorridor[distance - 5] = plan.potential.logGap[cell];
    }
    for (Index cell = plan.start; plan.descent.next[cell] != cell; cell = plan.descent.next[cell])
        moves += 1;
    return {{"last_sweep", 1.0 * lastSweep},
            {"reachable", reachable},
            {"arriving", arriving},
            {"farthest", 1.0 * std::ranges::max(plan.distance)},
            {"farthest_arrival", farthestArrival},
            {"least_exponent", least},
            {"start_exponent", plan.potential.logGap[plan.start]},
            {"spread", spread},
            {"from_mean", fromMean},
            {"shrink", std::pow(10.0, alongCorridor[0] - alongCorridor[1])},
            {"start_arrives", 1.0 * plan.descent.arrives[plan.start]},
            {"moves", moves},
            {"stages", 1.0 * plan.potential.stages}};
}

ExhibitOutput shownOf(const Plan& plan, const Measures& measures, const QString& caption) {
    const Painting painting = [plan](QPainter& painter, QSizeF size, const Theme& theme) {
        paintPlan(painter, size, plan, theme);
    };
    return {{.subtitle = caption, .panes = {{painting}}}, measures};
}

ExhibitOutput showRelaxing(const ExhibitSettings& settings, TaskControl& control) {
    const Floor floor = floorOf(settings);
    const int sweeps = std::clamp(settings.whole("sweeps"), 0, lastSweep);
    Plan plan = planOn(floor, plainPotential(floor, sweeps, control), settings);
    plan.leastGap = leastGapOf(finalPotential(floor, true, control));
    plan.withPaths = false;
    const Measures measures = measuresOf(plan);
    return shownOf(
        plan, measures,
        QString("After %1 of SOR, no cell is further than %2 from the mean of its neighbours.")
            .arg(countText(sweeps, "sweep", "sweeps"), numberText(std::get<double>(measures.at("from_mean")), 2)));
}

ExhibitOutput showPaths(const ExhibitSettings& settings, TaskControl& control) {
    const Floor floor = floorOf(settings);
    const bool plain = settings.text("form") == "plain";
    const Plan plan = planOn(floor, finalPotential(floor, plain, control), settings);
    const Measures measures = measuresOf(plan);
    const auto count = [&](const char* name) { return std::llround(std::get<double>(measures.at(name))); };
    const QString ofStart = plan.distance[plan.start] < 0 ? "S is cut off."
                            : plan.isStuck(plan.start)    ? "S is stuck."
                                                          : "S needs " + countText(count("moves"), "move.", "moves.");
    return shownOf(plan, measures,
                   QString("Paths arrive from %1 of %2 cells. %3 SOR: %4%5.")
                       .arg(countText(count("arriving")), countText(count("reachable")), ofStart,
                            countText(plan.potential.sweeps, "sweep", "sweeps"),
                            plain ? "" : " in " + countText(plan.potential.stages, "stage", "stages")));
}

/// A press on the goal or the start takes it along, one on a wall erases, and any other draws.
std::string toolAt(const Pointer& pointer, const Floor& floor, std::optional<Index> start) {
    const CellGrid grid = gridIn(pointer.size);
    const auto isNear = [&](Index cell) {
        return QLineF(middleOf(grid, cell), pointer.at).length() < 0.9 * grid.side();
    };
    if (isNear(floor.goal))
        return "goal";
    if (start && isNear(*start))
        return "start";
    const std::optional<QPoint> cell = grid.cellAt(pointer.at);
    return pointer.secondary || (cell && !floor.isFree(cell->x(), cell->y())) ? "erase" : "draw";
}

template <bool HasStart>
void pointAtFloor(const Pointer& pointer, ExhibitSettings& settings) {
    const CellGrid grid = gridIn(pointer.size);
    Floor floor = floorOf(settings);
    const auto start = HasStart ? std::optional(cellIn(settings, "start")) : std::nullopt;
    if (pointer.phase == Pointer::Phase::press)
        settings.set("tool", toolAt(pointer, floor, start));
    const std::string tool = settings.text("tool");
    const QLineF stroke(pointer.phase == Pointer::Phase::press ? pointer.at : pointer.previous, pointer.at);
    const int pieces = 1 + static_cast<int>(std::min(400.0, 3 * stroke.length() / grid.side()));
    for (int piece = 0; piece <= pieces; ++piece) {
        const std::optional<QPoint> at = grid.cellAt(stroke.pointAt(1.0 * piece / pieces));
        if (!at)
            continue;
        const Index cell = at->y() * shape.nx + at->x();
        if (tool == "erase" || (tool == "draw" && cell != floor.goal && cell != start))
            floor.walls[cell] = tool == "draw" ? 1 : 0;
        else if ((tool == "goal" || tool == "start") && floor.walls[cell] == 0)
            settings.set(tool, cell);
    }
    settings.set("walls", wallsText(floor));
}

} // namespace

std::vector<Exhibit> pathPlanningExhibits() {
    const Index middleRow = shape.ny / 2 * shape.nx;
    const ExhibitSettings room = presetOf("room", middleRow + 34, middleRow + 15);
    const Control clear = presetButton("clear", "Clear", "Take all walls away", {{{"walls", "none"}}});
    return {{.name = "potential",
             .defaults = room.with({{{"sweeps", "12"}}}),
             .controls = {{"sweeps", "Sweep", "Sweeps of red/black SOR", Control::Playback{"last_sweep", 10}}, clear},
             .show = showRelaxing,
             .point = pointAtFloor<false>},
            {.name = "paths",
             .defaults = room.with({{{"form", "plain"}}}),
             .controls = {{"form", "Solve for", "The potential itself, or its gap below 1 with rescaling",
                           Control::Choice{{{"plain", "Plain potential"}, {"rescaled", "Rescaled gap"}}}},
                          presetButton("room", "Room", "A room with a trap", room),
                          presetButton("maze", "Maze", "Rooms behind a narrow corridor",
                                       presetOf("maze", 0, 9 * shape.nx + 36)),
                          presetButton("longest", "Serpentine", "One corridor through the whole floor",
                                       presetOf("longest", 0, (shape.ny - 1) * shape.nx)),
                          clear},
             .show = showPaths,
             .point = pointAtFloor<true>}};
}

} // namespace residua
