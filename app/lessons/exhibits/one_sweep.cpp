// A tiny plate with its numbers in its cells: update by update, and sweep by sweep.

#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/render/scene/shapes.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/hand_sweep.hpp"
#include "engine/lessons/numerics/model_problem.hpp"

#include <cmath>

namespace residua {
namespace {

constexpr int sweepsByHand = 3;
constexpr double sumHeight = 36;

SweepKind kindIn(const ExhibitSettings& settings) {
    return static_cast<SweepKind>(indexOfSetting(settings, "method", {"jacobi", "gauss-seidel", "red-black"}));
}

QString cellText(double value) {
    return QString::number(std::round(value * 100) / 100);
}

/// The plate with a ring of edge cells around it.
class Board {
public:
    Board(const QRectF& room, int side) : grid_(gridUnderHeading(room, side + 2)), side_(side) {}

    QRectF area() const { return grid_.area(); }
    QRectF cell(int column, int row) const { return grid_.cell(column + 1, row + 1).adjusted(1.5, 1.5, -1.5, -1.5); }
    QRectF cell(Index index) const { return cell(index % side_, index / side_); }

    void paintCell(QPainter& painter, const QRectF& cell, const QColor& ground, const QString& text,
                   const QColor& ink) const {
        painter.setPen(Qt::NoPen);
        painter.setBrush(ground);
        painter.drawRoundedRect(cell, 4, 4);
        painter.setPen(ink);
        painter.setFont(themeFont(std::clamp(static_cast<int>(grid_.side() * 0.27), 6, 18), QFont::Medium));
        painter.drawText(cell, Qt::AlignCenter | Qt::TextDontClip, text);
    }

    void paintValue(QPainter& painter, Index index, double value, const Theme& theme) const {
        paintCell(painter, cell(index), blend(theme.hover, theme.series(3), warmthOf(value, theme)), cellText(value),
                  theme.text);
    }

    void paintEdges(QPainter& painter, const HandSweeps& plate, const Theme& theme) const {
        for (int k = 0; k < side_; ++k) {
            for (const auto& [column, row] : {std::pair{k, -1}, {k, side_}, {-1, k}, {side_, k}}) {
                const double value = plate.valueAt(column, row, 0);
                paintCell(painter, cell(column, row), blend(theme.panel, theme.series(3), warmthOf(value, theme)),
                          cellText(value), value > 0 ? theme.text : theme.muted);
            }
        }
    }

private:
    static double warmthOf(double value, const Theme& theme) {
        return (theme.dark ? 0.6 : 0.9) * std::sqrt(std::max(value, 0.0) / HandSweeps::hotEdge);
    }

    CellGrid grid_;
    int side_;
};

/// The plate just after some update.
struct Instant {
    SweepKind kind;
    bool atOnce;
    HandSweeps plate;
    std::vector<std::vector<Index>> rounds;
    int sweep = 1; ///< under way
    int done = 0;  ///< of its rounds

    Instant(const ExhibitSettings& settings, TaskControl& control)
        : kind(kindIn(settings)), atOnce(settings.isOn("together")),
          plate(settings.whole("n"), kind,
                static_cast<CellOrder>(indexOfSetting(settings, "order", {"forward", "backward", "shuffled"})),
                sweepsByHand, control),
          rounds(plate.rounds(atOnce)) {
        const int update = std::clamp(settings.whole("update"), 0, sweepsByHand * roundCount());
        sweep = std::max(update - 1, 0) / roundCount() + 1;
        done = update - (sweep - 1) * roundCount();
    }

    int roundCount() const { return static_cast<int>(rounds.size()); }
    std::span<const Index> lit() const { return done > 0 ? rounds[done - 1] : std::span<const Index>(); }
};

std::array<Board, 2> boardsOf(QSizeF size, int side) {
    const double width = std::min(size.width() / 2, size.height() - sumHeight);
    const double height = std::min(size.height() - sumHeight, width + headingHeight);
    const QRectF left(size.width() / 2 - width, (size.height() - sumHeight - height) / 2, width, height);
    return {Board(left, side), Board(left.translated(width, 0), side)};
}

QColor colourOf(const HandSweeps::Reading& reading, const Theme& theme) {
    return reading.fresh ? theme.good : theme.text;
}

void outline(QPainter& painter, const QRectF& cell, const QColor& colour) {
    painter.setPen(QPen(colour, 2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(cell, 4, 4);
}

void paintStencils(QPainter& painter, const Instant& now, const Board& read, const Board& written, const Theme& theme) {
    for (const Index cell : now.lit())
        written.paintCell(painter, written.cell(cell), theme.accent, cellText(now.plate.after(now.sweep)[cell]),
                          Qt::white);
    if (now.kind == SweepKind::jacobi && now.atOnce) // every cell is read, from all sides
        return;
    for (const Index cell : now.lit())
        for (const HandSweeps::Reading& reading : now.plate.readings(cell, now.sweep))
            outline(painter, read.cell(reading.column, reading.row), colourOf(reading, theme));
    for (const Index cell : now.lit()) {
        for (const HandSweeps::Reading& reading : now.plate.readings(cell, now.sweep)) {
            const QLineF way(read.cell(reading.column, reading.row).center(), read.cell(cell).center());
            paintArrow(painter, way.pointAt(0.45), way.pointAt(0.66), colourOf(reading, theme), 2);
        }
    }
}

/// When each cell has its turn.
void paintTurns(QPainter& painter, const Instant& now, const Board& board, const Theme& theme) {
    for (int round = 1; round <= now.roundCount(); ++round) {
        for (const Index cell : now.rounds[round - 1]) {
            const QColor plain = round < now.done ? theme.selection : theme.hover;
            const QColor chequer = now.plate.isRed(cell) ? QColor(0xc23b22) : QColor(theme.dark ? 0x08090b : 0x2b3038);
            const QColor ground = now.kind == SweepKind::redBlack ? chequer : round == now.done ? theme.accent : plain;
            board.paintCell(painter, board.cell(cell), ground, QString::number(round), inkOn(ground));
            if (round == now.done && now.kind == SweepKind::redBlack)
                outline(painter, board.cell(cell).adjusted(3, 3, -3, -3), Qt::white);
        }
    }
}

/// The arithmetic of the lit cell, each number in the colour of its outline.
void paintSum(QPainter& painter, const Instant& now, const QRectF& room, const Theme& theme) {
    std::vector<std::pair<QString, QColor>> pieces;
    if (now.lit().size() == 1) {
        for (const HandSweeps::Reading& reading : now.plate.readings(now.lit()[0], now.sweep)) {
            pieces.emplace_back(pieces.empty() ? "(" : " + ", theme.muted);
            pieces.emplace_back(cellText(reading.value), colourOf(reading, theme));
        }
        pieces.emplace_back(") / 4 = ", theme.muted);
        pieces.emplace_back(cellText(now.plate.after(now.sweep)[now.lit()[0]]), theme.series(0));
    } else if (!now.lit().empty()) {
        pieces.emplace_back(QString("%1 cells at once").arg(now.lit().size()), theme.series(0));
        pieces.emplace_back(": none reads what another writes", theme.muted);
    }
    painter.setFont(themeFont(17, QFont::Medium));
    const QFontMetricsF metrics(painter.font(), painter.device());
    double left = room.center().x();
    for (const auto& piece : pieces)
        left -= metrics.horizontalAdvance(piece.first) / 2;
    for (const auto& [text, colour] : pieces) {
        painter.setPen(colour);
        painter.drawText(QPointF(left, room.center().y() + 6), text);
        left += metrics.horizontalAdvance(text);
    }
}

void paintInstant(QPainter& painter, QSizeF size, const Instant& now, const Theme& theme) {
    const auto [first, second] = boardsOf(size, now.plate.side());
    const bool twoCopies = now.kind == SweepKind::jacobi;
    paintHeading(painter, first.area(), twoCopies ? "The old values, which are read" : "The values, changed in place",
                 theme);
    paintHeading(painter, twoCopies ? second.area() : second.area().adjusted(0, second.cell(0).height(), 0, 0),
                 twoCopies    ? "The new values, which are written"
                 : now.atOnce ? "The round of each cell"
                              : "The turn of each cell",
                 theme);
    first.paintEdges(painter, now.plate, theme);
    if (twoCopies)
        second.paintEdges(painter, now.plate, theme);
    else
        paintTurns(painter, now, second, theme);
    for (int round = 0; round < now.roundCount(); ++round) {
        for (const Index cell : now.rounds[round]) {
            const double before = now.plate.after(now.sweep - 1)[cell], after = now.plate.after(now.sweep)[cell];
            first.paintValue(painter, cell, round < now.done && !twoCopies ? after : before, theme);
            if (twoCopies && round < now.done)
                second.paintValue(painter, cell, after, theme);
            else if (twoCopies)
                second.paintCell(painter, second.cell(cell), theme.hover, {}, theme.text);
        }
    }
    paintStencils(painter, now, first, twoCopies ? second : first, theme);
    paintSum(painter, now, {0, first.area().bottom() + 4, size.width(), sumHeight}, theme);
}

QString captionOf(const Instant& now) {
    if (now.done == 0)
        return "Before the first sweep, every cell is guessed to be 0.";
    return QString("Sweep %1, %2 %3 of %4. ")
               .arg(now.sweep)
               .arg(now.atOnce ? "round" : "cell")
               .arg(now.done)
               .arg(now.roundCount()) +
           (now.kind == SweepKind::jacobi ? "Blue is written, from old values alone."
                                          : "Blue is written; green was written earlier in this sweep.");
}

ExhibitOutput showOneSweep(const ExhibitSettings& settings, TaskControl& control) {
    const Instant now(settings, control);
    const std::vector<double>& once = now.plate.after(1);
    const HandSweeps forward(now.plate.side(), now.kind, CellOrder::forward, 1, control);
    double orderEffect = 0, fresh = 0;
    for (Index cell = 0; cell < std::ssize(once); ++cell)
        orderEffect = std::max(orderEffect, std::abs(once[cell] - forward.after(1)[cell]));
    for (const Index cell : now.lit())
        fresh += std::ranges::count(now.plate.readings(cell, now.sweep), true, &HandSweeps::Reading::fresh);
    const Painting painting = [now](QPainter& painter, QSizeF size, const Theme& theme) {
        paintInstant(painter, size, now, theme);
    };
    return {{.subtitle = captionOf(now), .panes = {{painting}}},
            {{"last", 1.0 * sweepsByHand * now.roundCount()},
             {"rounds", 1.0 * now.roundCount()},
             {"lit", 1.0 * now.lit().size()},
             {"fresh", fresh},
             {"hot", HandSweeps::hotEdge},
             {"value", now.lit().empty() ? 0 : now.plate.after(now.sweep)[now.lit()[0]]},
             {"warm", 1.0 * std::ranges::count_if(now.plate.after(now.sweep), [](double u) { return u > 1e-9; })},
             {"mismatch", now.plate.worstMismatch()},
             {"order_effect", orderEffect}}};
}

/// Goes to the update of the cell under the mouse, in the same sweep.
void pointAtCell(const Pointer& pointer, ExhibitSettings& settings) {
    const Instant now(settings, TaskControl::none());
    for (const Board& board : boardsOf(pointer.size, now.plate.side()))
        for (int round = 1; round <= now.roundCount(); ++round)
            for (const Index cell : now.rounds[round - 1])
                if (board.cell(cell).contains(pointer.at))
                    settings.set("update", (now.sweep - 1) * now.roundCount() + round);
}

ExhibitOutput showManySweeps(const ExhibitSettings& settings, TaskControl& control) {
    const int side = settings.whole("n");
    const Runs runs = solvePlate(side, control);
    const auto last = static_cast<int>(runs[static_cast<std::size_t>(kindIn(settings))]->iterations);
    const int sweep = std::clamp(settings.whole("sweep"), 0, last);
    const HandSweeps plate(side, kindIn(settings), CellOrder::forward, sweep, control);
    const Painting painting = [=](QPainter& painter, QSizeF size, const Theme& theme) {
        const Board board(QRectF({}, size), side);
        paintHeading(painter, board.area(), "After " + countText(sweep, "sweep", "sweeps"), theme);
        board.paintEdges(painter, plate, theme);
        for (Index cell = 0; cell < side * side; ++cell)
            board.paintValue(painter, cell, plate.after(sweep)[cell], theme);
    };
    Plot plot = residualAxes("Sweep", 3);
    plot.curves = {historyCurve(runs[0]->history, "Jacobi", lookOf("jacobi")),
                   historyCurve(runs[2]->history, "Red/black", {1}),
                   historyCurve(runs[1]->history, "Gauss-Seidel", lookOf("gauss-seidel"))};
    plot.cursor = sweep;

    ExhibitOutput shown{{.panes = {{painting}, {plot, {}, 1.1}}}, {{"last", 1.0 * last}}};
    shown.figure.subtitle = QString("To the tolerance, Jacobi takes %1 sweeps, Gauss-Seidel %2 and red/black %3.")
                                .arg(runs[0]->iterations)
                                .arg(runs[1]->iterations)
                                .arg(runs[2]->iterations);
    for (std::size_t k = 0; const std::string name : {"jacobi", "seidel", "colour"}) {
        shown.measures[name + "_rate"] = lateRate(runs[k]->history);
        shown.measures[name + "_sweeps"] = static_cast<double>(runs[k++]->iterations);
    }
    return shown;
}

} // namespace

std::vector<Exhibit> oneSweepExhibits() {
    const Control method{
        "method", "Method", "Which values an update reads",
        Control::Choice{{{"jacobi", "Jacobi"}, {"gauss-seidel", "Gauss-Seidel"}, {"red-black", "Red/black"}}}};
    const Control side{"n", "Grid", "Cells along a side", Control::Slider{3, 6, 1}};
    return {
        {.name = "one-sweep",
         .defaults = {{{"method", "jacobi"}, {"order", "forward"}, {"together", "off"}, {"n", "4"}, {"update", "1"}}},
         .controls = {{"update", "Update", "Steps through three sweeps", Control::Playback{"last", 1.5}},
                      method,
                      {"order", "Order", "In which the cells are visited; for red/black, those of each colour",
                       Control::Choice{{{"forward", "Forward"}, {"backward", "Backward"}, {"shuffled", "Shuffled"}}}},
                      {"together", "All at once", "Updates together all cells that wait for no other",
                       Control::Switch{}},
                      side},
         .show = showOneSweep,
         .point = pointAtCell},
        {.name = "many-sweeps",
         .defaults = {{{"method", "jacobi"}, {"n", "4"}, {"sweep", "10"}}},
         .controls = {{"sweep", "Sweep", "Steps through the sweeps", Control::Playback{"last", 5}}, method, side},
         .show = showManySweeps}};
}

} // namespace residua
