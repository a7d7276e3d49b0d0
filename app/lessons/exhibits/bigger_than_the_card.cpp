// A matrix that is larger than the card: where its blocks are, when they move, and what each scheme costs.

#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/exhibits/timed_devices.hpp"
#include "app/render/charts/ticks.hpp"
#include "app/ui/wording.hpp"

namespace residua {
namespace {

using streaming::Activity;
using streaming::Span;
using streaming::Track;

constexpr std::array<const char*, 3> schemeTitles{"Blocks", "The CPU helps", "Wavefront"};

QColor colourOf(Activity activity, const Theme& theme) {
    return theme.series(activity == Activity::upload ? 3 : activity == Activity::compute ? 0 : 4);
}

QString bytesText(double bytes) {
    return toQt(formatBytes(static_cast<std::size_t>(bytes)));
}

Measures measuresOf(const StreamedPass& pass, Index rows) {
    const auto matrix = static_cast<double>(streamedBytes(rows));
    return {{"matrix_bytes", matrix},
            {"peak_share", static_cast<double>(pass.peakBytes) / matrix},
            {"resident_share", pass.residentShare},
            {"cpu_share", pass.hostShare},
            {"sweeps", 1.0 * pass.sweeps},
            {"bus_share", static_cast<double>(pass.bytes()) / pass.sweeps / matrix}};
}

/// A block in the sweep, as the timeline saw it.
struct Block {
    std::size_t uploaded = 0; ///< zero if it is resident
    int slot = 0;
};

std::vector<Block> blocksOf(const StreamedPass& pass) {
    std::vector<Block> blocks;
    for (const Span& span : pass.spans)
        if (span.block >= 0) {
            blocks.resize(span.block + 1);
            blocks.back().uploaded += span.activity == Activity::upload ? span.bytes : 0;
            blocks.back().slot = span.track == Track::firstLane ? 0 : 1;
        }
    return blocks;
}

void paintTile(QPainter& painter, const QRectF& cell, const QColor& fill, const QString& label) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(cell.adjusted(2, 2, -2, -2), 3, 3);
    painter.setBrush(Qt::NoBrush);
    paintLabel(painter, cell.center(), Qt::AlignCenter, label, inkOn(fill),
               themeFont(static_cast<int>(std::clamp(0.36 * cell.width(), 7.0, 18.0))));
}

/// Block `now` is being multiplied while the next one arrives.
void paintBlocks(QPainter& painter, QSizeF size, const std::vector<Block>& blocks, int now, const Theme& theme) {
    const auto count = static_cast<int>(blocks.size());
    const auto resident = static_cast<int>(std::ranges::count(blocks, 0, &Block::uploaded));
    const QColor kept = wash(theme.good, 0.35, theme), waiting = wash(theme.muted, 0.3, theme),
                 done = wash(theme.muted, 0.1, theme);
    const auto fillOf = [&](int k, const QColor& otherwise) {
        return k == now                        ? colourOf(Activity::compute, theme)
               : k == now + 1 && k >= resident ? colourOf(Activity::upload, theme)
                                               : otherwise;
    };
    // Both memories are drawn to one scale, with two columns between them for the bus.
    constexpr int cardColumns = 4, busColumns = 2;
    const int cardRows = 2 + static_cast<int>(divideUp(resident, cardColumns));
    const int rows = std::max(cardRows, static_cast<int>(std::ceil(std::sqrt(count * 0.9))));
    const auto columns = static_cast<int>(divideUp(count, rows)), card = columns + busColumns;
    const CellGrid grid({20, 40, size.width() - 40, size.height() - legendHeight - 52}, card + cardColumns, rows);
    const auto frame = [&](const QRectF& box, const QString& title, const QColor& colour) {
        painter.setPen(QPen(colour, 1.5));
        painter.drawRoundedRect(box.adjusted(-5, -5, 5, 5), 6, 6);
        paintLabel(painter, box.topLeft() - QPointF(4, 10), Qt::AlignLeft | Qt::AlignBottom, title, theme.text,
                   themeFont(13, QFont::DemiBold));
    };
    frame(grid.cell(0, 0).united(grid.cell(columns - 1, rows - 1)), "Main memory: the matrix", theme.faint);
    frame(grid.cell(card, 0).united(grid.cell(card + cardColumns - 1, cardRows - 1)), "The card's budget", theme.text);
    for (int k = 0; k < count; ++k)
        paintTile(painter, grid.cell(k % columns, k / columns),
                  k < resident ? kept : fillOf(k, k < now ? done : waiting), QString::number(k + 1));
    for (int k = 0; k < resident; ++k)
        paintTile(painter, grid.cell(card + k % cardColumns, 2 + k / cardColumns), fillOf(k, kept),
                  QString::number(k + 1));
    for (const int slot : {0, 1}) {
        const QRectF cell = grid.cell(card, slot);
        int held = std::min(now + 1, count - 1);
        held -= blocks[held].slot == slot ? 0 : 1;
        paintTile(painter, cell, held >= resident ? fillOf(held, done) : done,
                  held >= resident ? QString::number(held + 1) : "");
        paintLabel(painter, {cell.right() + 4, cell.center().y()}, Qt::AlignLeft | Qt::AlignVCenter,
                   QString("Slot %1").arg(slot + 1), theme.muted);
        const bool arriving = held == now + 1 && held >= resident;
        paintArrow(painter, grid.placeOf({columns + 0.25, slot + 0.5}), grid.placeOf({card - 0.25, slot + 0.5}),
                   arriving ? colourOf(Activity::upload, theme) : theme.border, arriving ? 5 : 2);
    }
    paintTile(painter, grid.cell(card + cardColumns - 1, 0), waiting, "x");
    paintLabel(painter, grid.placeOf({columns + busColumns / 2.0, 1}), Qt::AlignCenter, "Bus", theme.muted);
    paintLegend(painter, size,
                {{kept, "resident"},
                 {colourOf(Activity::compute, theme), "being multiplied"},
                 {colourOf(Activity::upload, theme), "on its way"},
                 {waiting, "waiting"}},
                theme);
}

/// A pass over a small matrix, kept while its blocks are played.
struct SmallSweep {
    static constexpr Index rows = 4096;

    StreamedPass pass;
    double unstreamedResidual;
};

std::shared_ptr<const SmallSweep> smallSweep(int budget, TaskControl& control) {
    static Memo<SmallSweep> memo;
    return memo.get(std::to_string(budget), [&] {
        const LinearSystem system = streamedSystem(Scheme::blocks, SmallSweep::rows);
        return SmallSweep{streamPass(system, Scheme::blocks, budget, Device::cpu(), control),
                          residualInMemory(system, 2)};
    });
}

ExhibitOutput showBlocks(const ExhibitSettings& settings, TaskControl& control) {
    const auto sweep = smallSweep(settings.whole("budget"), control);
    const StreamedPass& pass = sweep->pass;
    const std::vector<Block> blocks = blocksOf(pass);
    const int now = std::clamp(settings.whole("block"), 0, static_cast<int>(blocks.size())) - 1;
    Measures measures = measuresOf(pass, SmallSweep::rows);
    measures["last_block"] = 1.0 * std::ssize(blocks);
    measures["apart"] = std::abs(pass.residual / sweep->unstreamedResidual - 1);
    const Painting painting = [=](QPainter& painter, QSizeF size, const Theme& theme) {
        paintBlocks(painter, size, blocks, now, theme);
    };
    return {{.subtitle = QString("A real sweep, with the CPU playing the card: %2% of %1 is resident, and %3 move.")
                             .arg(bytesText(streamedBytes(SmallSweep::rows)))
                             .arg(std::lround(100 * pass.residentShare))
                             .arg(bytesText(static_cast<double>(pass.bytes()))),
             .panes = {{painting}}},
            measures};
}

/// The CPU's pass and the GPU's, at the budget of the settings. All budgets are timed at once, so the slider is quick.
std::array<StreamedPass, 2> passesOf(Scheme scheme, const ExhibitSettings& settings, TaskControl& control) {
    const auto all = onBothDevices(
        std::string(schemeNames.at(static_cast<std::size_t>(scheme))), settings,
        [&](Device device) { return timePasses(scheme, device, control); },
        [&] { return recordedGpu().passes.at(scheme); });
    const auto k = std::ranges::find(timedBudgets, settings.whole("budget")) - timedBudgets.begin();
    return {all->front().at(k), all->back().at(k)};
}

void paintTimeline(QPainter& painter, QRectF room, const StreamedPass& pass, const Theme& theme) {
    constexpr std::array<const char*, 4> trackNames{"Queue 1", "Queue 2", "Main queue", "CPU's rows"};
    std::vector<Track> tracks;
    for (const Track track : {Track::main, Track::firstLane, Track::secondLane, Track::host})
        if (std::ranges::count(pass.spans, track, &Span::track) > 0)
            tracks.push_back(track);
    const double seconds = pass.seconds();
    const auto percent = [&](bool copying) { return std::lround(100 * pass.busySeconds(copying) / seconds); };
    paintLabel(painter, room.topLeft() - QPointF(0, 2), Qt::AlignLeft | Qt::AlignTop,
               QString("%1 in %2: copying %3% of the time, computing %4%")
                   .arg(countText(pass.sweeps, "sweep", "sweeps"), secondsText(seconds))
                   .arg(percent(true))
                   .arg(percent(false)),
               theme.text);
    room.adjust(80, 20, -8, -34);
    const double pitch = room.height() / static_cast<double>(tracks.size());
    const auto laneOf = [&](Track track) {
        const auto row = static_cast<double>(std::ranges::find(tracks, track) - tracks.begin());
        return QRectF(room.left(), room.top() + row * pitch + 2, room.width(), pitch - 4);
    };
    for (const Track track : tracks) {
        painter.fillRect(laneOf(track), wash(theme.muted, 0.1, theme));
        paintLabel(painter, {room.left() - 8, laneOf(track).center().y()}, Qt::AlignRight | Qt::AlignVCenter,
                   trackNames.at(static_cast<std::size_t>(track)), theme.muted);
    }
    const auto xOf = [&](double time) { return room.left() + room.width() * time / seconds; };
    for (const Span& span : pass.spans) {
        const QRectF lane = laneOf(span.track);
        const double width = xOf(span.end) - xOf(span.begin);
        painter.fillRect(
            QRectF(xOf(span.begin), lane.top(), width > 3 ? width - 0.5 : std::max(width, 0.6), lane.height()),
            colourOf(span.activity, theme));
    }
    const double tick = roundStep(seconds, 7);
    for (int k = 0; k * tick <= seconds; ++k) {
        painter.setPen(QPen(theme.faint, 1));
        painter.drawLine(QPointF(xOf(k * tick), room.bottom()), QPointF(xOf(k * tick), room.bottom() + 4));
        paintLabel(painter, {xOf(k * tick), room.bottom() + 5}, Qt::AlignHCenter | Qt::AlignTop,
                   k == 0 ? "0" : numberText(1e3 * k * tick) + " ms", theme.muted);
    }
}

ExhibitOutput showTimeline(const ExhibitSettings& settings, TaskControl& control) {
    const auto scheme =
        static_cast<Scheme>(std::ranges::find(schemeNames, settings.text("scheme")) - schemeNames.begin());
    const std::array<StreamedPass, 2> passes = passesOf(scheme, settings, control);
    std::array<Provenance, 2> headings = provenances();
    headings[0].title = "CPU, playing the card";
    if (headings[1].recorded && scheme == Scheme::blocksWithCpu)
        headings[1].hardware += " with " + toQt(recordedGpu().host);
    const Painting painting = [=](QPainter& painter, QSizeF size, const Theme& theme) {
        const double height = (size.height() - legendHeight - 4) / 2;
        for (const int device : {0, 1}) {
            QRectF room(16, 8 + device * height, size.width() - 32, height);
            paintProvenance(painter, room, headings[device], theme);
            paintTimeline(painter, room, passes[device], theme);
        }
        paintLegend(painter, size,
                    {{colourOf(Activity::upload, theme), "copy to the card"},
                     {colourOf(Activity::compute, theme), "compute"},
                     {colourOf(Activity::download, theme), "copy back"}},
                    theme);
    };
    Measures measures = measuresOf(passes[0], timedRows);
    measures["gpu_bytes_share"] = static_cast<double>(passes[1].bytes()) / static_cast<double>(passes[0].bytes());
    measures["apart"] = std::abs(passes[1].residual / passes[0].residual - 1);
    return {{.subtitle = QString("The matrix takes %1; a sweep copies %2. Bars include waiting for the bus.")
                             .arg(bytesText(streamedBytes(timedRows)),
                                  bytesText(static_cast<double>(passes[0].bytes()) / passes[0].sweeps)),
             .panes = {{painting}}},
            measures};
}

ExhibitOutput showCosts(const ExhibitSettings& settings, TaskControl& control) {
    const std::array<Provenance, 2> devices = provenances();
    std::vector<Bars> groups{{{"Bytes copied for each sweep", "Counted; the same on every machine"}, {}},
                             {devices[0], {}},
                             {devices[1], {}}};
    groups[1].provenance.title = "Time for a sweep: CPU";
    groups[2].provenance.title = "Time for a sweep: GPU";
    Measures measures{{"matrix_bytes", static_cast<double>(streamedBytes(timedRows))}};
    double fromFormula = 0;
    for (int k = 0; k < std::ssize(schemeNames); ++k) {
        const std::array<StreamedPass, 2> passes = passesOf(static_cast<Scheme>(k), settings, control);
        const double bytes = static_cast<double>(passes[0].bytes()) / passes[0].sweeps;
        const QString title =
            QString(schemeTitles.at(k)) + (static_cast<Scheme>(k) == Scheme::wavefront ? ", banded" : "");
        groups[0].bars.push_back({title, bytes, bytesText(bytes), 3});
        for (const int device : {0, 1}) {
            const double seconds = passes[device].seconds() / passes[device].sweeps;
            groups[1 + device].bars.push_back({title, seconds, secondsText(seconds), 0});
        }
        measures[std::array{"blocks_bytes", "helped_bytes", "wavefront_bytes"}.at(k)] = bytes;
        const double formula = (1 - passes[0].residentShare - passes[0].hostShare) / passes[0].sweeps;
        fromFormula = std::max(fromFormula, std::abs(bytes / streamedBytes(timedRows) / formula - 1));
    }
    measures["from_formula"] = fromFormula;
    const Painting painting = [groups](QPainter& painter, QSizeF size, const Theme& theme) {
        paintBars(painter, QRectF({}, size).adjusted(16, 8, -16, 0), groups, theme);
    };
    return {{.subtitle = QString("Each matrix takes %1. The wavefront's is banded, and the other is scattered.")
                             .arg(bytesText(streamedBytes(timedRows))),
             .panes = {{painting}}},
            measures};
}

} // namespace

std::vector<Exhibit> biggerThanTheCardExhibits() {
    const auto budget = [](const Control::Slider& slider) {
        return Control{"budget", "Budget", "The card's memory, as a share of the matrix's bytes", slider};
    };
    const Control timedBudget = budget({.stops = {timedBudgets.begin(), timedBudgets.end()}, .unit = "%"});
    Control::Choice schemes;
    for (std::size_t k = 0; k < schemeNames.size(); ++k)
        schemes.options.emplace_back(schemeNames[k], schemeTitles[k]);
    return {{.name = "streamed-blocks",
             .defaults = {{{"budget", "40"}, {"block", "20"}}},
             .controls = {budget({20, 60, 1, {}, "%"}),
                          {"block", "Block", "The block that is being multiplied", Control::Playback{"last_block", 3}}},
             .show = showBlocks},
            {.name = "streaming-timeline",
             .defaults = {{{"budget", "40"}, {"scheme", "blocks"}, {"run", "0"}}},
             .controls = {timedBudget,
                          {"scheme", "Scheme", "A scheme is timed when it is first chosen", schemes},
                          timeAgainButton()},
             .show = showTimeline,
             .timesMachine = true},
            {.name = "streaming-costs",
             .defaults = {{{"budget", "40"}, {"run", "0"}}},
             .controls = {timedBudget, timeAgainButton()},
             .show = showCosts,
             .timesMachine = true}};
}

} // namespace residua
