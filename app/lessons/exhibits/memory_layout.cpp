// Memory layout: the lines that a half sweep touches, the passes that merging saves, and the kernels' times.

#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/exhibits/timed_devices.hpp"
#include "app/ui/wording.hpp"
#include "engine/analysis/measure_speed.hpp"
#include "engine/lessons/numerics/memory_traffic.hpp"
#include "kernels/solvers/sor/addresses.hpp"

#include <set>

namespace residua {
namespace {

constexpr Index rowCells = 32;

/// For each cell in a sweep: natural, then by colour. Counting them takes a large grid, so it is done once.
const std::array<double, 2>& countedBytes() {
    static const std::array bytes{countedBytesPerCell(true), countedBytesPerCell(false)};
    return bytes;
}

/// A row of the grid in one layout, after some of its red cells have been updated.
struct StoredRow {
    bool interleaved;
    Index perLine;
    std::vector<Index> slotOf; ///< for each cell, its place in the picture: by colour, the black array follows the red
    std::set<Index> lines;     ///< that the updates have written

    StoredRow(bool natural, Index lineLength, int updates) : interleaved(natural), perLine(lineLength) {
        const std::vector<sor::CellAddress> addresses = sor::addressesOf({rowCells, 1, 1}, interleaved);
        for (const sor::CellAddress& cell : addresses) {
            slotOf.push_back(cell.own - addresses[0].own + (interleaved ? 0 : cell.colour * rowCells / 2));
            if (cell.colour == 0 && updates-- > 0)
                lines.insert(slotOf.back() / perLine);
        }
    }
};

void paintValue(QPainter& painter, const QRectF& box, Index cell, bool updated, const Theme& theme) {
    const QColor fill = cell % 2 == 1 ? (theme.dark ? QColor(0x05070a) : QColor(0x3a414b))
                                      : wash(theme.series(1), updated ? 1 : 0.3, theme);
    painter.fillRect(box.adjusted(1, 1, -1, -1), fill);
    paintLabel(painter, box.center(), Qt::AlignCenter, QString::number(cell), inkOn(fill),
               themeFont(static_cast<int>(std::max(7.0, 0.46 * box.width()))));
}

void paintStoredRow(QPainter& painter, QRectF room, const StoredRow& row, int updates, const Theme& theme) {
    const auto moved = static_cast<std::int64_t>(row.lines.size());
    paintProvenance(
        painter, room,
        {row.interleaved ? "In memory, natural: one array" : "In memory, by colour: a red and a black array",
         countText(moved, "line", "lines") + QString(" moved: %1 bytes, of which %2 are new values")
                                                 .arg(moved * row.perLine * sizeof(double))
                                                 .arg(updates * sizeof(double))},
        theme);
    constexpr double gap = 12, rim = 3;
    const Index lines = rowCells / row.perLine;
    const double side = (room.width() - gap * (lines - 1) - 2 * rim) / rowCells;
    const auto boxOf = [&](Index slot) {
        const Index line = slot / row.perLine;
        return QRectF(room.left() + rim + slot * side + line * gap, room.top() + rim + 2, side, 1.3 * side);
    };
    for (Index line = 0; line < lines; ++line) {
        const bool touched = row.lines.contains(line);
        painter.setPen(QPen(touched ? theme.accent : theme.border, touched ? 2.5 : 1));
        painter.drawRoundedRect(
            boxOf(line * row.perLine).united(boxOf((line + 1) * row.perLine - 1)).adjusted(-rim, -rim, rim, rim), 4, 4);
    }
    for (Index cell = 0; cell < rowCells; ++cell)
        paintValue(painter, boxOf(row.slotOf[cell]), cell, cell < 2 * updates, theme);
}

ExhibitOutput showLines(const ExhibitSettings& settings, TaskControl& /*control*/) {
    const int updates = std::clamp(settings.whole("updates"), 0, rowCells / 2);
    const auto perLine = static_cast<Index>(settings.whole("line") / sizeof(double));
    const std::array rows{StoredRow(true, perLine, updates), StoredRow(false, perLine, updates)};
    const std::array bytes = countedBytes();
    const Painting painting = [=](QPainter& painter, QSizeF size, const Theme& theme) {
        QRectF room(16, 8, size.width() - 32, (size.height() - legendHeight - 8) / 4), top = room;
        paintProvenance(painter, top, {"A row of the grid", "The red half sweep updates its even cells"}, theme);
        const double side = top.width() / rowCells;
        for (Index cell = 0; cell < rowCells; ++cell)
            paintValue(painter, {top.left() + cell * side, top.top() + 4, side, side}, cell, cell < 2 * updates, theme);
        for (const StoredRow& row : rows)
            paintStoredRow(painter, room.translated(0, (row.interleaved ? 0.9 : 1.95) * room.height()), row, updates,
                           theme);
        const Bars bars{{"A whole sweep of a large grid", "Both colours, reading u and b and writing u"},
                        {{"natural", bytes[0], numberText(bytes[0], 2) + " bytes a cell", 3},
                         {"by colour", bytes[1], numberText(bytes[1], 2) + " bytes a cell", 0}}};
        paintBars(painter, room.translated(0, 3 * room.height()), {&bars, 1}, theme);
        paintLegend(painter, size,
                    {{theme.series(1), "updated"},
                     {wash(theme.series(1), 0.3, theme), "still to come"},
                     {theme.accent, "a line that had to move", LegendEntry::ring}},
                    theme);
    };
    return {{.subtitle = "The addresses are those that the solver's kernels compute.", .panes = {{painting}}},
            {{"last_update", rowCells / 2.0},
             {"natural_lines", 1.0 * std::ssize(rows[0].lines)},
             {"colour_lines", 1.0 * std::ssize(rows[1].lines)},
             {"natural_bytes", bytes[0]},
             {"colour_bytes", bytes[1]}}};
}

std::size_t trafficOf(const VectorPass& pass) {
    return pass.reads.size() + pass.writes.size();
}

double trafficOf(const std::vector<VectorPass>& passes) {
    std::size_t traffic = 0;
    for (const VectorPass& pass : passes)
        traffic += trafficOf(pass);
    return static_cast<double>(traffic);
}

void paintPasses(QPainter& painter, QSizeF size, const std::vector<VectorPass>& passes, const Theme& theme) {
    const double names = 0.34 * size.width(), pitch = (size.width() - names - 16) / (passVectors.size() + 1.3);
    const double line = (size.height() - legendHeight - 8) / (std::ssize(qmrPasses(0)) + 1);
    const auto xOf = [&](double column) { return names + (column + 0.5) * pitch; };
    const double radius = std::min(0.24 * line, 0.18 * pitch), totals = xOf(passVectors.size() + 0.15);
    const QFont bold = themeFont(13, QFont::DemiBold);
    paintLabel(painter, {24, line / 2}, Qt::AlignLeft | Qt::AlignVCenter, "Kernel", theme.text, bold);
    paintLabel(painter, {totals, line / 2}, Qt::AlignCenter, "Passes", theme.text, bold);
    for (std::size_t k = 0; k < passVectors.size(); ++k)
        paintLabel(painter, {xOf(k), line / 2}, Qt::AlignCenter, QChar(passVectors[k]), theme.text, bold);
    for (double top = line; const VectorPass& pass : passes) {
        const QRectF box(14, top + 1.5, size.width() - 28, pass.parts * line - 3);
        const double y = box.center().y();
        painter.setPen(Qt::NoPen);
        painter.setBrush(pass.parts > 1 ? wash(theme.accent, 0.16, theme) : wash(theme.muted, 0.1, theme));
        painter.drawRoundedRect(box, 4, 4);
        paintLabel(painter, {24, y}, Qt::AlignLeft | Qt::AlignVCenter, toQt(pass.formula), theme.text, themeFont(13));
        paintLabel(painter, {totals, y}, Qt::AlignCenter, QString::number(trafficOf(pass)), theme.text, themeFont(13));
        for (const char vector : pass.reads)
            paintNode(painter, {xOf(passVectors.find(vector)) - 1.25 * radius, y}, radius - 1, Qt::transparent,
                      QPen(theme.series(0), 2));
        for (const char vector : pass.writes)
            paintNode(painter, {xOf(passVectors.find(vector)) + 1.25 * radius, y}, radius, theme.series(1), Qt::NoPen);
        top += pass.parts * line;
    }
    paintLegend(painter, size,
                {{theme.series(0), "reads the whole vector", LegendEntry::ring},
                 {theme.series(1), "writes it", LegendEntry::disc},
                 {wash(theme.accent, 0.3, theme), "merged"}},
                theme);
}

ExhibitOutput showPasses(const ExhibitSettings& settings, TaskControl& /*control*/) {
    const std::vector<VectorPass> passes = qmrPasses(settings.whole("merges"));
    const double traffic = trafficOf(passes);
    const Painting painting = [passes](QPainter& painter, QSizeF size, const Theme& theme) {
        paintPasses(painter, size, passes, theme);
    };
    return {{.subtitle = QString("%1 kernels, %2 passes. q is the shadow vector, and g holds the smoothing.")
                             .arg(passes.size())
                             .arg(traffic),
             .panes = {{painting}}},
            {{"last_merge", 1.0 * qmrMerges},
             {"kernels", 1.0 * std::ssize(passes)},
             {"passes", traffic},
             {"solver_passes", qmrVectorsByCost()}}};
}

Bars::Bar barOf(const KernelTiming& timing, const KernelTiming& first, bool onCpu, bool asRate) {
    const std::string_view kernel = timing.kernel;
    Bars::Bar bar{kernel.empty() ? "merged" : kernel == "no-merging" ? "unmerged" : toQt(kernel)};
    bar.colour = kernel == "blocked" ? 2 : kernel.starts_with("natural") || kernel == "no-merging" ? 3 : 0;
    bar.faint = onCpu && (kernel.ends_with("shared") || kernel.ends_with("texture"));
    if (timing.iterations == 0) {
        bar.figure = toQt(timing.failure);
    } else if (asRate) {
        bar.value = timing.bytesPerSecond();
        bar.figure = numberText(bar.value / 1e9) + " GB/s";
    } else {
        bar.value = timing.secondsEach();
        bar.figure = secondsText(bar.value);
        if (&timing != &first && first.iterations > 0)
            bar.figure += QString("  (%1× the speed)").arg(first.secondsEach() / bar.value, 0, 'f', 2);
    }
    return bar;
}

template <KernelFamily Family>
ExhibitOutput showTimes(const ExhibitSettings& settings, TaskControl& control) {
    constexpr bool sor = Family == KernelFamily::sor;
    const Index side = settings.whole("side");
    const bool asRate = settings.text("as") == "rate";
    const auto timings = onBothDevices(
        std::to_string(side), settings, [&](Device device) { return timeKernels(Family, side, device, control); },
        [&] { return recordedGpu().kernels.at({Family, side}); });
    std::vector<Bars> groups;
    for (const Provenance& provenance : provenances()) {
        const std::size_t device = groups.size();
        const std::vector<KernelTiming>& ofDevice = timings->at(device);
        Bars& group = groups.emplace_back(provenance);
        for (const KernelTiming& timing : ofDevice)
            if (timing.kernel != "blocked" || settings.isOn("blocked"))
                group.bars.push_back(barOf(timing, ofDevice[0], device == 0, asRate));
        if (asRate) {
            control.report("Timing a copy", -1);
            group.reference = onBothDevices(
                                  "copy", settings, [&](Device on) { return copyBandwidth(on, control); },
                                  [] { return recordedGpu().copyBytesPerSecond; })
                                  ->at(device);
            group.referenceName = "a plain copy: " + numberText(group.reference / 1e9) + " GB/s";
        }
    }
    const Painting painting = [groups](QPainter& painter, QSizeF size, const Theme& theme) {
        paintBars(painter, QRectF({}, size).adjusted(16, 8, -16, 0), groups, theme);
    };
    const double cells = 1.0 * side * side;
    const std::vector<KernelTiming>& cpu = timings->front();
    static const double apart = gapBetweenKernels(Family, gpus().empty() ? Device::cpu() : Device::cuda());
    Measures measures{
        {"apart", apart}, {"timed", 1.0 * std::ssize(groups[0].bars)}, {"array_bytes", cells * sizeof(double)}};
    if (sor)
        measures.insert({{"natural_bytes", cpu[0].bytes / cells},
                         {"colour_bytes", cpu[2].bytes / cells},
                         {"blocked_bytes", cpu[5].bytes / cells},
                         {"counted_natural", countedBytes()[0]},
                         {"counted_colour", countedBytes()[1]}});
    else
        measures.insert({{"unmerged_passes", trafficOf(qmrPasses(0))}, {"solver_passes", qmrVectorsByCost()}});
    return {
        {.subtitle =
             QString("%1 on %2² cells (%3 a vector).%4")
                 .arg(asRate ? "Bytes over time"
                      : sor  ? "Time for a sweep"
                             : "Time for an iteration")
                 .arg(side)
                 .arg(toQt(formatBytes(side * side * sizeof(double))),
                      sor ? " A CPU has no shared memory or textures, so its faint bars repeat the plain loop." : ""),
         .panes = {{painting}}},
        measures};
}

} // namespace

std::vector<Exhibit> memoryLayoutExhibits() {
    Control::Choice sides;
    for (const Index side : timedSides)
        sides.options.emplace_back(std::to_string(side), QString("%1²").arg(side));
    const Control side{"side", "Grid", "A grid is timed when it is first chosen", sides};
    return {{.name = "memory-lines",
             .defaults = {{{"updates", "16"}, {"line", "64"}}},
             .controls = {{"updates", "Updates", "Red cells updated so far", Control::Playback{"last_update", 2}},
                          {"line", "Line", "The bytes that memory moves at once",
                           Control::Choice{{{"32", "32 B"}, {"64", "64 B"}, {"128", "128 B"}}}}},
             .show = showLines},
            {.name = "sor-kernels",
             .defaults = {{{"side", "2000"}, {"as", "time"}, {"blocked", "off"}, {"run", "0"}}},
             .controls = {side,
                          {"as", "Show", "The time, or the bytes moved in a second",
                           Control::Choice{{{"time", "Time"}, {"rate", "Bandwidth"}}}},
                          {"blocked", "Blocked", "Adds a kernel that makes several sweeps in one trip to memory",
                           Control::Switch{}},
                          timeAgainButton()},
             .show = showTimes<KernelFamily::sor>,
             .timesMachine = true},
            {.name = "merged-passes",
             .defaults = {{{"merges", "0"}}},
             .controls = {{"merges", "Merges", "Joins the kernels between two waits into one",
                           Control::Playback{"last_merge", 0.7}}},
             .show = showPasses},
            {.name = "merged-kernels",
             .defaults = {{{"side", "2000"}, {"run", "0"}}},
             .controls = {side, timeAgainButton()},
             .show = showTimes<KernelFamily::qmrcgstab>,
             .timesMachine = true}};
}

} // namespace residua
