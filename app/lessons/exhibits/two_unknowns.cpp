// The paths of methods over the contours of a 2 × 2 system, whose entries and start can be dragged.

#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/drawing/plane.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/model_problem.hpp"
#include "kernels/solvers/solver_spec.hpp"

#include <cmath>
#include <ranges>

namespace residua {
namespace {

constexpr double reach = 4, largestEntry = 9, entryStep = 0.1;

struct Walk {
    std::string method;
    SolverPath path;
    int colour;
};

struct Landscape {
    TwoByTwo system;
    Pair start;
    std::vector<Walk> walks;
    std::string held;
};

QString methodTitle(std::string_view method) {
    return method == steepestDescent ? "Steepest descent" : toQt(SolverSpec(method).title());
}

/// A point that is very far away is drawn nearer, in the same direction.
QPointF placeOf(const Plane& plane, Pair x) {
    constexpr double farthest = 500;
    return plane.placeOf(QPointF(x[0], x[1]) * (farthest / std::max(farthest, std::hypot(x[0], x[1]))));
}

void paintTag(QPainter& painter, QPointF middle, const QString& text, const QColor& colour, const Theme& theme) {
    painter.setFont(themeFont(11, QFont::Medium));
    QRectF box(0, 0, QFontMetricsF(painter.font(), painter.device()).horizontalAdvance(text) + 8, 16);
    box.moveCenter(middle);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.panel);
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(colour);
    painter.drawText(box, Qt::AlignCenter, text);
}

/// The line on which a·x = b, named near one of its ends.
void paintEquation(QPainter& painter, const Plane& plane, QPointF a, double b, int number, const Theme& theme) {
    const double length = std::hypot(a.x(), a.y());
    if (length == 0 || std::abs(b) > 4 * reach * length)
        return;
    const QPointF foot = a * (b / (length * length));
    const QPointF along = QPointF(a.y(), -a.x()) * ((number == 1 ? 6 : -6) * reach / length);
    const QLineF line(plane.placeOf(foot + along), plane.placeOf(foot - along));
    painter.setPen(QPen(theme.muted, 1.2, Qt::DashLine));
    painter.drawLine(line);
    constexpr int tries = 400;
    for (int k = 0; k < tries; ++k) {
        if (const QPointF at = line.pointAt(1.0 * k / tries); plane.area().adjusted(24, 14, -24, -14).contains(at)) {
            paintTag(painter, at, QString("row %1").arg(number), theme.muted, theme);
            return;
        }
    }
}

void paintWalk(QPainter& painter, const Plane& plane, const Walk& walk, const Theme& theme) {
    constexpr std::size_t boldSteps = 12; // the hundreds of a slow path would make a blot
    const QColor colour = theme.series(walk.colour);
    const std::vector<Pair>& points = walk.path.points;
    const auto isFar = [](Pair x) { return std::hypot(x[0], x[1]) > 5 * reach; };
    for (std::size_t k = 1; k < points.size(); ++k) {
        const Pair from = points[k - 1], to = points[k];
        const QPointF start = placeOf(plane, from), end = placeOf(plane, to), turn = placeOf(plane, {to[0], from[1]});
        if ((isFar(from) && isFar(to)) || QLineF(start, end).length() < 0.3)
            continue;
        if (walk.method == "jacobi" && k == 1) { // the two moves that it makes at once
            painter.setPen(QPen(colour, 1.4, Qt::DotLine));
            painter.drawLine(start, turn);
            painter.drawLine(start, placeOf(plane, {from[0], to[1]}));
        }
        const bool early = k <= boldSteps;
        painter.setOpacity(early ? 1 : 0.4);
        painter.setPen(QPen(colour, early ? 2.2 : 0.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        const bool inTurn = walk.method == "gauss-seidel" || walk.method == "rb-sor";
        painter.drawPolyline(inTurn ? QPolygonF{start, turn, end} : QPolygonF{start, end});
        painter.setBrush(colour);
        if (early && QLineF(start, end).length() > 5)
            painter.drawEllipse(end, 2.2, 2.2);
    }
    painter.setOpacity(1);
}

void paintPlane(QPainter& painter, QSizeF size, const Landscape& land, const Theme& theme) {
    const Plane plane(size, reach);
    const TwoByTwo& system = land.system;
    painter.save();
    painter.setClipRect(plane.area(), Qt::IntersectClip);
    paintEnergy(painter, plane, system, theme);
    paintEquation(painter, plane, {system.a11, system.a12}, system.b[0], 1, theme);
    paintEquation(painter, plane, {system.a12, system.a22}, system.b[1], 2, theme);
    for (const auto& walk : land.walks | std::views::reverse)
        paintWalk(painter, plane, walk, theme);
    painter.setPen(QPen(theme.panel, 1.5));
    painter.setBrush(theme.text);
    if (system.solution())
        painter.drawEllipse(placeOf(plane, *system.solution()), 4, 4);
    if (!land.walks.empty()) {
        const QPointF start = placeOf(plane, land.start);
        paintTag(painter, start + QPointF(0, land.start[1] < 0.6 - reach ? -18 : 18), "start", theme.text, theme);
        painter.setPen(QPen(theme.accent, 2.5));
        painter.setBrush(theme.panel);
        painter.drawEllipse(start, 6, 6);
    }
    painter.restore();
    plane.paintAxes(painter, "$x_1$", "$x_2$", theme);
}

/// Where the system stands written, with what is known of it below.
struct Slate {
    static constexpr double boxWidth = 50, boxHeight = 30, gap = 5, width = 216, height = 270;
    QPointF corner;

    explicit Slate(QSizeF size)
        : corner((size.width() - width) / 2, std::max(0.0, (size.height() - height) / 2 - 14)) {}

    QRectF box(int column, int row) const {
        const double left = column < 2 ? 7 + column * (boxWidth + gap) : width - 7 - boxWidth;
        return {corner + QPointF(left, 34 + row * (boxHeight + gap)), QSizeF(boxWidth, boxHeight)};
    }
    QRectF line(double top, double lineHeight = 20) const { return {corner.x(), corner.y() + top, width, lineHeight}; }
};

struct Entry {
    const char* name;
    int column, row;
};
constexpr Entry entries[] = {{"a11", 0, 0}, {"a12", 1, 0}, {"a12", 0, 1}, {"a22", 1, 1}, {"b1", 2, 0}, {"b2", 2, 1}};

void paintBrackets(QPainter& painter, QRectF around) {
    around.adjust(-6, -4, 6, 4);
    for (const auto& [x, inwards] : {std::pair{around.left(), 5.0}, {around.right(), -5.0}})
        painter.drawPolyline(QPolygonF{
            {x + inwards, around.top()}, {x, around.top()}, {x, around.bottom()}, {x + inwards, around.bottom()}});
}

QString outcomeText(const SolverPath& path) {
    if (isSuccess(path.verdict))
        return path.steps() == 0 ? "starts at a solution" : "arrives in " + countText(path.steps(), "step", "steps");
    if (path.verdict == Verdict::unsuitable)
        return "divides by a zero diagonal entry";
    if (path.verdict == Verdict::breakdown)
        return path.steps() == 0 ? "breaks down at once"
                                 : "breaks down after " + countText(path.steps(), "step", "steps");
    if (path.verdict == Verdict::diverged || path.residuals.back() > 1e3)
        return "diverges";
    return "has not arrived after " + countText(path.steps(), "step", "steps");
}

void paintSlate(QPainter& painter, QSizeF size, const Landscape& land, const Theme& theme) {
    const Slate slate(size);
    const TwoByTwo& system = land.system;
    const double values[2][3] = {{system.a11, system.a12, system.b[0]}, {system.a12, system.a22, system.b[1]}};
    painter.setPen(theme.muted);
    paintText(painter, slate.line(2), Qt::AlignCenter, "Drag an entry sideways");
    for (const Entry& entry : entries) {
        const bool held = land.held == entry.name;
        painter.setPen(QPen(theme.accent, 1));
        painter.setBrush(held ? theme.accent : theme.selection);
        painter.drawRoundedRect(slate.box(entry.column, entry.row), 5, 5);
        painter.setPen(held ? Qt::white : theme.text);
        painter.setFont(themeFont(16, QFont::Medium));
        painter.drawText(slate.box(entry.column, entry.row), Qt::AlignCenter,
                         numberText(values[entry.row][entry.column]));
    }
    const QRectF matrix = slate.box(0, 0) | slate.box(1, 1), right = slate.box(2, 0) | slate.box(2, 1);
    painter.setPen(QPen(theme.text, 1.4));
    paintBrackets(painter, matrix);
    paintBrackets(painter, right);
    paintText(painter, QRectF(matrix.topRight(), right.bottomLeft()), Qt::AlignCenter, "$x =$", 15);

    const Pair eigenvalues = system.eigenvalues();
    painter.setPen(theme.muted);
    paintText(painter, slate.line(116), Qt::AlignCenter,
              QString("Eigenvalues %1 and %2").arg(numberText(eigenvalues[0]), numberText(eigenvalues[1])), 13);
    for (double top = 156; const Walk& walk : land.walks) {
        painter.setPen(theme.series(walk.colour));
        painter.setFont(themeFont(15, QFont::Medium));
        painter.drawText(slate.line(top), Qt::AlignCenter, methodTitle(walk.method));
        painter.setPen(theme.text);
        painter.setFont(themeFont(13));
        painter.drawText(slate.line(top + 20), Qt::AlignCenter | Qt::TextDontClip, outcomeText(walk.path));
        top += 54;
    }
}

QString captionOf(const TwoByTwo& system) {
    const std::optional<Pair> x = system.solution();
    if (!x)
        return "The matrix is singular: there is no solution, or there are infinitely many.";
    const auto [least, greatest] = system.eigenvalues();
    const auto rounded = [](double value) { return numberText(std::round(value * 1e6) / 1e6); };
    return QString(least > 0      ? "Positive definite: the solution (%1, %2) is the bottom of a bowl."
                   : greatest < 0 ? "Negative definite: the solution (%1, %2) is the top of a hill."
                                  : "Indefinite: the solution (%1, %2) is a saddle.")
        .arg(rounded((*x)[0]), rounded((*x)[1]));
}

ExhibitOutput showTwoUnknowns(const ExhibitSettings& settings, TaskControl& control) {
    const auto number = [&](const char* name) { return settings.number(name); };
    Landscape land{{number("a11"), number("a12"), number("a22"), {number("b1"), number("b2")}},
                   {number("x1"), number("x2")},
                   {},
                   settings.text("held")};
    const auto [least, greatest] = land.system.eigenvalues();
    Measures measures{{"least", least}, {"greatest", greatest}};
    if (const std::optional<Pair> x = land.system.solution())
        measures.insert({{"solution1", (*x)[0]}, {"solution2", (*x)[1]}});
    for (const std::string role : {"method", "beside"}) {
        const std::string& method = settings.text(role);
        if (method == "none" || (!land.walks.empty() && land.walks[0].method == method))
            continue;
        const SolverPath path = pathOf(land.system, land.start, method, number("omega"), control);
        const int own = method == steepestDescent || method == "rb-sor" ? 1 : lookOf(method).colour;
        land.walks.push_back({method, path, !land.walks.empty() && land.walks[0].colour == own ? 4 : own});
        const std::string prefix = role == "method" ? "" : "beside_";
        double farthest = 0;
        for (const Pair x : path.points)
            farthest = std::max({farthest, std::abs(x[0]), std::abs(x[1])});
        measures.insert({{prefix + "farthest", farthest},
                         {prefix + "steps", 1.0 * path.steps()},
                         {prefix + "rate", lateRate(path.residuals)},
                         {prefix + "left", path.residuals.back()},
                         {prefix + "arrives", isSuccess(path.verdict) ? 1.0 : 0.0},
                         {prefix + "breaks", path.verdict == Verdict::breakdown ? 1.0 : 0.0},
                         {prefix + "end1", path.points.back()[0]},
                         {prefix + "end2", path.points.back()[1]}});
    }
    const auto painting = [&](auto paint) -> Painting {
        return [=](QPainter& painter, QSizeF size, const Theme& theme) { paint(painter, size, land, theme); };
    };
    return {{.subtitle = captionOf(land.system), .panes = {{painting(paintPlane), {}, 1.6}, {painting(paintSlate)}}},
            measures};
}

void setRounded(ExhibitSettings& settings, const std::string& name, double value, double limit) {
    settings.set(name, std::round(std::clamp(value, -limit, limit) / entryStep) * entryStep + 0.0);
}

void drag(const Pointer& pointer, ExhibitSettings& settings) {
    if (pointer.pane == 0) {
        const QPointF x = Plane(pointer.size, reach).pointAt(pointer.at);
        setRounded(settings, "x1", x.x(), reach);
        setRounded(settings, "x2", x.y(), reach);
        return;
    }
    constexpr double placesForAStep = 5;
    for (const Entry& entry : entries) {
        if (!Slate(pointer.size).box(entry.column, entry.row).contains(pointer.start))
            continue;
        // Whole steps since the press, so that a slow drag is not lost to rounding.
        const auto stepsTo = [&](QPointF at) { return std::round((at.x() - pointer.start.x()) / placesForAStep); };
        const double change = (stepsTo(pointer.at) - stepsTo(pointer.previous)) * entryStep;
        setRounded(settings, entry.name, settings.number(entry.name) + change, largestEntry);
        settings.set("held", pointer.phase == Pointer::Phase::release ? "" : entry.name);
    }
}

} // namespace

std::vector<Exhibit> twoUnknownsExhibits() {
    Control::Choice methods{{{"none", "None"}}};
    for (const std::string_view method : std::initializer_list<std::string_view>{
             "jacobi", "gauss-seidel", "rb-sor", steepestDescent, "cg", "gmres", "bicgstab", "qmrcgstab", "gabp"})
        methods.options.emplace_back(method, methodTitle(method));
    const Control::Slider entry{-largestEntry, largestEntry, entryStep}, place{-reach, reach, entryStep};
    return {
        {.name = "two-unknowns",
         .defaults = {{{"a11", "4"},
                       {"a12", "1"},
                       {"a22", "1"},
                       {"b1", "3"},
                       {"b2", "1.5"},
                       {"x1", "-2.5"},
                       {"x2", "-3"},
                       {"method", "jacobi"},
                       {"beside", "none"},
                       {"omega", "1.2"},
                       {"held", ""}}},
         .controls = {{"method", "Method", "Whose path is drawn", methods},
                      {"beside", "Beside it", "Another path from the same start", methods},
                      {"omega", "ω", "The factor by which SOR stretches each move", Control::Slider{0.1, 1.99, 0.01}},
                      {"a11", "a₁₁", "The first entry of the diagonal", entry},
                      {"a12", "a₁₂", "Both entries off the diagonal", entry},
                      {"a22", "a₂₂", "The second entry of the diagonal", entry},
                      {"b1", "b₁", "The right-hand side of the first row", entry},
                      {"b2", "b₂", "The right-hand side of the second row", entry},
                      {"x1", "Start x₁", "Where the paths begin", place},
                      {"x2", "Start x₂", "Where the paths begin", place}},
         .show = showTwoUnknowns,
         .point = drag}};
}

} // namespace residua
