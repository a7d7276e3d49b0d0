// An error that is painted with the mouse, under sweeps and multigrid; and the sine waves that explain them.

#include "engine/lessons/numerics/smoothing.hpp"
#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/ui/wording.hpp"
#include "engine/base/input_error.hpp"
#include "engine/lessons/numerics/model_problem.hpp"
#include "kernels/base/vectors.hpp"

#include <cmath>

namespace residua {
namespace {

constexpr int side = 47, coarseSide = side / 2, mostSweeps = 40, mostCycles = 6;
constexpr int smoothColour = 0, roughColour = 1;
const char* const nothingPainted = "Nothing is painted, so there is no error to remove.";

/// The setting "painting" has a letter for each cell, from a for -1 to y for 1. Cells past its end are 0.
constexpr char zeroLetter = 'm';
constexpr int lettersToOne = 12;

std::vector<double> paintingIn(const ExhibitSettings& settings) {
    const std::string& letters = settings.text("painting");
    std::vector<double> error(side * side);
    const auto isValue = [](char letter) { return std::abs(letter - zeroLetter) <= lettersToOne; };
    if (letters.size() > error.size() || !std::ranges::all_of(letters, isValue))
        throw InputError("The setting painting must have one letter, from a to y, for each cell.");
    std::ranges::transform(letters, error.begin(),
                           [](char letter) { return 1.0 * (letter - zeroLetter) / lettersToOne; });
    return error;
}

std::string lettersOf(std::span<const double> error) {
    std::string letters;
    for (const double value : error)
        letters += static_cast<char>(zeroLetter + std::lround(std::clamp(value, -1.0, 1.0) * lettersToOne));
    return letters;
}

void addStroke(std::span<double> error, QPointF from, QPointF to, double radius, double height) {
    const QLineF way(from, to);
    const int dabs = 1 + static_cast<int>(std::min(2 * way.length(), 8.0 * side));
    for (int k = 1; k <= dabs; ++k)
        applyDab(error, side, {way.pointAt(1.0 * k / dabs).x(), way.pointAt(1.0 * k / dabs).y(), radius, height});
}

/// Two broad blots, and some thin lines.
std::string firstPainting() {
    std::vector<double> error(side * side);
    addStroke(error, {14, 15}, {17, 13}, 12, 0.8);
    addStroke(error, {34, 34}, {35, 32}, 10, -0.8);
    for (int k = 0; k < 6; ++k) {
        addStroke(error, {4.5 + 3 * k, 32}, {4.5 + 3 * k, 43}, 1, k % 2 == 0 ? 1 : -1);
        addStroke(error, {33, 4.5 + 2 * k}, {43, 4.5 + 2 * k}, 1, k % 2 == 0 ? -1 : 1);
    }
    return lettersOf(error);
}

std::vector<double> errorIn(const ExhibitSettings& settings) {
    std::vector<double> error = paintingIn(settings);
    if (settings.isOn("speckle"))
        std::ranges::transform(error, speckle(side), error.begin(), [](double a, double b) { return a + 0.5 * b; });
    return error;
}

double shareOf(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

enum class Layout { pair, parts, single };

Layout layoutIn(const ExhibitSettings& settings) {
    return static_cast<Layout>(indexOfSetting(settings, "view", {"pair", "parts", "chart"}));
}

/// The rooms of the fields, of which the first takes the paint. The colour bar follows the last.
std::vector<QRectF> roomsOf(QSizeF size, Layout layout) {
    if (layout == Layout::single)
        return {QRectF({}, size)};
    const double across = layout == Layout::pair ? 2 : 1.5;
    const double width = std::min((size.width() - colourBarWidth) / across, size.height() - 12), height = width + 12;
    const QRectF first((size.width() - colourBarWidth - across * width) / 2, (size.height() - height) / 2, width,
                       height);
    if (layout == Layout::pair)
        return {first, first.translated(width, 0)};
    const QRectF upper(first.topRight(), first.size() / 2);
    return {first, upper, upper.translated(0, height / 2)};
}

Painting fieldsPainting(std::vector<TitledField> fields, Layout layout) {
    return [fields = std::move(fields), layout](QPainter& painter, QSizeF size, const Theme& theme) {
        const std::vector<QRectF> rooms = roomsOf(size, layout);
        for (std::size_t k = 0; k < fields.size(); ++k)
            fields[k].paint(painter, rooms[k], errorScale(theme), theme);
        if (layout != Layout::single)
            paintColourBar(painter, {rooms.back().right() + colourBarWidth, size.height()}, errorScale(theme), "Error",
                           theme);
    };
}

Plot errorAxes(const QString& along, double least) {
    return {.x = {.title = along, .counts = true, .from = 0},
            .y = {.title = "Share of the error that is left", .logarithmic = true, .from = least, .to = 2}};
}

Smoother smootherIn(const ExhibitSettings& settings) {
    return {settings.text("smoother"), settings.number("omega")};
}

ExhibitOutput showSmoothing(const ExhibitSettings& settings, TaskControl& control) {
    const SineWaves waves(side);
    const Layout layout = layoutIn(settings);
    const int sweeps = std::clamp(settings.whole("sweeps"), 0, mostSweeps);
    const auto errors = smoothed(errorIn(settings), side, smootherIn(settings), mostSweeps, control);
    const SineWaves::Norms first = waves.normsOf(errors[0]), now = waves.normsOf(errors[sweeps]);
    const double smoothLeft = shareOf(now.smooth, first.smooth), roughLeft = shareOf(now.rough, first.rough);

    ExhibitOutput shown{{}, {{"last", 1.0 * mostSweeps}, {"smooth_left", smoothLeft}, {"rough_left", roughLeft}}};
    shown.measures["longest_rough"] = 2.0 * (side + 1) / waves.firstRough();
    shown.measures["smoothest_factor"] = dampingFactors(side, settings.number("omega"), control).front();
    shown.figure.subtitle = normOf(errors[0]) == 0 ? nothingPainted
                                                   : QString("%1 of the rough part is left, and %2 of the smooth part.")
                                                         .arg(percentText(roughLeft), percentText(smoothLeft));
    shown.figure.subtitle[0] = shown.figure.subtitle[0].toUpper();
    std::vector<TitledField> fields{{"After " + countText(sweeps, "sweep", "sweeps"), errors[sweeps]}};
    if (layout == Layout::pair)
        fields.insert(fields.begin(), {"Paint here", errors[0]});
    if (layout == Layout::parts) {
        std::vector<double> smooth = waves.smoothPart(errors[sweeps]), rough(smooth.size());
        std::ranges::transform(errors[sweeps], smooth, rough.begin(), std::minus());
        fields.insert(fields.end(), {{"Smooth part", smooth}, {"Rough part", rough}});
    }
    shown.figure.panes.push_back({fieldsPainting(std::move(fields), layout)});
    if (layout == Layout::single) {
        Plot plot = errorAxes("Sweep", 1e-6);
        plot.x.to = mostSweeps;
        plot.cursor = sweeps;
        plot.curves = {{.label = "smooth", .colour = smoothColour}, {.label = "rough", .colour = roughColour}};
        for (int sweep = 0; sweep <= mostSweeps; ++sweep) {
            const SineWaves::Norms norms = waves.normsOf(errors[sweep]);
            plot.curves[0].points.emplace_back(sweep, shareOf(norms.smooth, first.smooth));
            if (sweep == 0 || plot.curves[1].points.back().y() > *plot.y.from)
                plot.curves[1].points.emplace_back(sweep, shareOf(norms.rough, first.rough));
        }
        shown.figure.panes.push_back({plot, {}, 1.15});
    }
    return shown;
}

ExhibitOutput showMultigrid(const ExhibitSettings& settings, TaskControl& control) {
    const int sweeps = settings.whole("sweeps"), cycles = std::clamp(settings.whole("cycles"), 0, mostCycles);
    const auto before = smoothed(errorIn(settings), side, smootherIn(settings), sweeps, control);
    const VCycles after = cycled(before.back(), side, mostCycles, control);
    const auto workOf = [&](int cycle) { return sweeps + cycle * after.sweepsEach; };
    const auto alone = smoothed(before[0], side, smootherIn(settings), qRound(workOf(mostCycles)), control);
    const auto leftOf = [&](std::span<const double> error) { return shareOf(normOf(error), normOf(before[0])); };

    Plot plot = errorAxes("Work, in sweeps", 1e-4);
    plot.curves = {{.label = "sweeps alone", .colour = lookOf(settings.text("smoother")).colour},
                   {.label = "V-cycles", .colour = smoothColour},
                   {.colour = smoothColour, .style = Plot::Style::marks}};
    for (int sweep = 0; sweep < std::ssize(alone); ++sweep)
        plot.curves[0].points.emplace_back(sweep, leftOf(alone[sweep]));
    double worstCycle = 0;
    for (int cycle = 0; cycle <= mostCycles; ++cycle) {
        plot.curves[1].points.emplace_back(workOf(cycle), leftOf(after.errors[cycle]));
        if (cycle > 0)
            worstCycle = std::max(worstCycle, shareOf(normOf(after.errors[cycle]), normOf(after.errors[cycle - 1])));
    }
    plot.curves[2].points = plot.curves[1].points;
    plot.x.to = workOf(mostCycles) + 2;
    plot.cursor = workOf(cycles);

    const double left = leftOf(after.errors[cycles]), leftAlone = leftOf(alone[qRound(workOf(cycles))]);
    const QString title =
        "After " + countText(sweeps, "sweep", "sweeps") + " and " + countText(cycles, "cycle", "cycles");
    return {{.subtitle = normOf(before[0]) == 0
                             ? nothingPainted
                             : QString("Of the error, %1 is left. The same work in sweeps leaves %2.")
                                   .arg(percentText(left), percentText(leftAlone)),
             .panes = {{fieldsPainting({{title, after.errors[cycles]}}, Layout::single)}, {plot, {}, 1.15}}},
            {{"last", 1.0 * mostCycles},
             {"left", left},
             {"left_alone", leftAlone},
             {"worst_cycle", worstCycle},
             {"cycle_work", after.sweepsEach}}};
}

/// Unless the painting has a field of its own, the playback goes back to its start, to show the paint as it is laid.
void paintWithMouse(const Pointer& pointer, ExhibitSettings& settings, Layout layout, const std::string& playback) {
    const CellGrid grid = gridUnderHeading(roomsOf(pointer.size, layout).front(), side);
    if (pointer.pane != 0 || pointer.phase == Pointer::Phase::release || !grid.cellAt(pointer.start))
        return;
    std::vector<double> error = paintingIn(settings);
    addStroke(error, grid.inCells(pointer.previous), grid.inCells(pointer.at), settings.number("brush"),
              pointer.secondary ? -1 : 1);
    settings.set("painting", lettersOf(error));
    if (layout != Layout::pair)
        settings.set(playback, 0.0);
}

Plot::Curve factorCurve(std::span<const double> factors, int from, int to, const QString& label, int colour) {
    Plot::Curve curve{.label = label, .colour = colour, .width = 2.2};
    for (int k = from; k <= to; ++k)
        curve.points.emplace_back(k, factors[k - 1]);
    return curve;
}

/// Every other row and column.
std::vector<double> onCoarseGrid(std::span<const double> fine) {
    std::vector<double> coarse;
    for (int row = 1; row < side; row += 2)
        for (int column = 1; column < side; column += 2)
            coarse.push_back(fine[row * side + column]);
    return coarse;
}

ExhibitOutput showWaves(const ExhibitSettings& settings, TaskControl& control) {
    const int k = settings.whole("k");
    const double omega = settings.number("omega");
    const std::vector<double> factors = dampingFactors(side, omega, control);
    const std::vector<double> coarseFactors = dampingFactors(coarseSide, omega, control);
    const bool coarse = settings.isOn("coarse"), fits = k <= coarseSide;
    const TitledField wave{QString("Wave %1").arg(k), SineWaves(side).wave(k, k)};
    const TitledField other =
        coarse ? TitledField{"On the coarse grid", onCoarseGrid(wave.values)}
               : TitledField{"After one sweep", smoothed(wave.values, side, {"jacobi", omega}, 1, control).back()};
    const Painting painting = [=](QPainter& painter, QSizeF size, const Theme& theme) {
        paintColumn(painter, size, std::array{wave, other}, errorScale(theme), theme);
    };

    Plot plot{.x = {.title = "Wave number k", .counts = true, .from = 0, .to = side + 1},
              .y = {.title = "Factor of one sweep", .from = -1.1, .to = 1.1},
              .curves = {factorCurve(factors, 1, coarseSide + 1, "smooth", smoothColour),
                         factorCurve(factors, coarseSide + 1, side, "rough", roughColour),
                         dotAt({1.0 * k, factors[k - 1]}, fits ? smoothColour : roughColour)},
              .reference = coarseSide + 1};
    std::ranges::reverse(plot.curves[0].points); // its label goes to its smoothest end
    QString caption = QString("A sweep multiplies wave %1 by %2")
                          .arg(QString::number(k), numberText(std::round(factors[k - 1] * 1e3) / 1e3));
    if (coarse) {
        plot.curves.push_back(factorCurve(coarseFactors, 1, coarseSide, "coarse grid", 2));
        if (fits)
            plot.curves.push_back(dotAt({1.0 * k, coarseFactors[k - 1]}, 2));
        caption += fits ? ", and on the coarse grid by " + numberText(std::round(coarseFactors[k - 1] * 1e3) / 1e3)
                        : ". The coarse grid cannot hold this wave";
    }
    const auto [least, most] = std::ranges::minmax(std::span(factors).subspan(coarseSide));
    return {{.subtitle = caption + ".", .panes = {{painting}, {plot, {}, 2.2}}},
            {{"factor", factors[k - 1]},
             {"coarse_factor", fits ? coarseFactors[k - 1] : NAN},
             {"coarse_share", 1.0 * other.values.size() / wave.values.size()},
             {"worst_rough", std::max(-least, most)},
             {"h", 1.0 / (side + 1)}}};
}

} // namespace

std::vector<Exhibit> smoothingExhibits() {
    const Control omega{"omega", "ω", "The share of Jacobi's change that is made", Control::Slider{0.1, 1, 0.05}};
    const std::vector<Control> painting{
        {"brush", "Brush", "Its radius, in cells. The right button, or Shift, paints below zero",
         Control::Slider{1, 12, 1}},
        presetButton("clear", "Clear", "Takes away all the paint", {{{"painting", ""}, {"speckle", "off"}}}),
        {"speckle", "Speckle", "Adds a random error to every cell", Control::Switch{}},
        {"smoother", "Smoother", "The method that sweeps",
         Control::Choice{{{"jacobi", "Weighted Jacobi"}, {"gauss-seidel", "Red/black"}}}},
        omega};
    const ExhibitSettings common{{{"painting", firstPainting()},
                                  {"brush", "3"},
                                  {"speckle", "off"},
                                  {"smoother", "jacobi"},
                                  {"omega", "0.8"},
                                  {"sweeps", "10"}}};
    return {
        {.name = "smoothing",
         .defaults = common.with({{{"view", "pair"}}}),
         .controls = joined({{"sweeps", "Sweep", "Steps through the sweeps", Control::Playback{"last"}}}, painting),
         .show = showSmoothing,
         .point = [](const Pointer& pointer,
                     ExhibitSettings& settings) { paintWithMouse(pointer, settings, layoutIn(settings), "sweeps"); }},
        {.name = "multigrid",
         .defaults = common.with({{{"cycles", "1"}}}),
         .controls = joined({{"cycles", "Cycle", "Steps through the V-cycles", Control::Playback{"last", 1}},
                             {"sweeps", "Sweeps first", "Before the first cycle", Control::Slider{0, mostSweeps, 1}}},
                            painting),
         .show = showMultigrid,
         .point = [](const Pointer& pointer,
                     ExhibitSettings& settings) { paintWithMouse(pointer, settings, Layout::single, "cycles"); }},
        {.name = "waves",
         .defaults = {{{"k", "4"}, {"omega", "0.8"}, {"coarse", "off"}}},
         .controls = {{"k", "Wave", "Its crests and troughs along a side", Control::Slider{1, side, 1}},
                      omega,
                      {"coarse", "Coarse grid", "Keeps every other row and column", Control::Switch{}}},
         .show = showWaves}};
}

} // namespace residua
