// Arnoldi's method step by step, and GMRES beside the eigenvalues and the pseudospectra of its matrix.

#include "app/lessons/drawing/cell_grid.hpp"
#include "app/lessons/drawing/curves.hpp"
#include "app/lessons/drawing/plane.hpp"
#include "app/lessons/exhibits/of_each_lesson.hpp"
#include "app/lessons/own_curve.hpp"
#include "app/ui/wording.hpp"
#include "engine/lessons/numerics/known_spectra.hpp"
#include "engine/lessons/numerics/memo.hpp"
#include "engine/lessons/numerics/model_problem.hpp"

#include <fmt/format.h>

#include <cmath>

namespace residua {
namespace {

using Eigenvalues = std::vector<std::complex<double>>;

constexpr int mostArnoldiSteps = 20, ritzColour = 1, restartedColour = 1;
constexpr int shiftSize = 20, bidiagonalSize = 40;
/// The pseudospectra are those of changes up to 10⁻¹, 10⁻³, and so on.
constexpr int pseudospectra = 3, pseudoSamples = 160;

struct ComplexPicture {
    QPointF centre;
    double reach = 1;
    Eigenvalues eigenvalues, estimates = {};
    /// For each of a square of samples, how many of the pseudospectra hold it. Null if they are not shown.
    std::shared_ptr<const std::vector<int>> depths = {};
    QString nearOrigin = {}; ///< names eigenvalues that the eye cannot part from it
};

std::vector<int> pseudoDepths(const Matrix& matrix, const ComplexPicture& picture, TaskControl& control) {
    std::vector<int> depths(static_cast<std::size_t>(pseudoSamples) * pseudoSamples);
    const auto offsetOf = [&](int sample) { return picture.reach * ((2 * sample + 1.0) / pseudoSamples - 1); };
    for (int row = 0; row < pseudoSamples / 2; ++row) { // the lower half mirrors it
        control.awaitTurn(1);
        for (int column = 0; column < pseudoSamples; ++column) {
            const double distance =
                distanceToEigenvalue(matrix, {picture.centre.x() + offsetOf(column), offsetOf(row)});
            depths[row * pseudoSamples + column] = depths[(pseudoSamples - 1 - row) * pseudoSamples + column] =
                static_cast<int>(std::clamp((1 - std::log10(distance)) / 2, 0.0, 1.0 * pseudospectra));
        }
    }
    return depths;
}

void paintComplexPlane(QPainter& painter, QSizeF size, const ComplexPicture& picture, const Theme& theme) {
    const Plane plane(size - QSizeF(0, legendHeight), picture.reach, picture.centre);
    const auto placeOfValue = [&](std::complex<double> z) { return plane.placeOf({z.real(), z.imag()}); };
    const auto shadeOf = [&](int depth) { return wash(theme.series(3), 0.25 * depth, theme); };
    std::vector<LegendEntry> legend{{theme.series(0), "eigenvalues", LegendEntry::disc}};
    painter.save();
    painter.setClipRect(plane.area(), Qt::IntersectClip);
    if (picture.depths) {
        const QPointF corner(picture.reach, -picture.reach);
        CellGrid({plane.placeOf(picture.centre - corner), plane.placeOf(picture.centre + corner)}, pseudoSamples,
                 pseudoSamples)
            .paint(painter, [&](int column, int row) {
                const int depth = (*picture.depths)[row * pseudoSamples + column];
                return depth > 0 ? shadeOf(depth) : theme.panel;
            });
        for (int depth = 1; depth <= pseudospectra; ++depth)
            legend.push_back({shadeOf(depth), (depth == 1 ? "ε = " : "") + powerOfTenText(1 - 2 * depth)});
    }
    const QPointF origin = plane.placeOf({0, 0});
    painter.setPen(QPen(theme.faint, 0.8));
    painter.drawLine(QLineF(plane.area().left(), origin.y(), plane.area().right(), origin.y()));
    painter.drawLine(QLineF(origin.x(), plane.area().top(), origin.x(), plane.area().bottom()));
    for (const std::complex<double> value : picture.eigenvalues)
        paintNode(painter, placeOfValue(value), 2.6, theme.series(0), Qt::NoPen);
    for (const std::complex<double> value : picture.estimates)
        paintNode(painter, placeOfValue(value), 5, Qt::transparent, QPen(theme.series(ritzColour), 1.8));
    paintNode(painter, origin, 6, Qt::transparent, QPen(theme.text, 1.2));
    if (const QPointF words = origin + QPointF(0, -0.3 * plane.area().height()); !picture.nearOrigin.isEmpty()) {
        paintArrow(painter, words + QPointF(12, 10), origin + QPointF(2, -8), theme.series(0), 1);
        paintLabel(painter, words + QPointF(4, 0), Qt::AlignLeft | Qt::AlignVCenter, picture.nearOrigin,
                   theme.series(0));
    }
    painter.restore();
    plane.paintAxes(painter, "Real part", "Imaginary part", theme);
    legend.push_back(picture.estimates.empty()
                         ? LegendEntry{theme.text, "origin", LegendEntry::ring}
                         : LegendEntry{theme.series(ritzColour), "those of H", LegendEntry::ring});
    paintLegend(painter, size, legend, theme);
}

Pane complexPane(const ComplexPicture& picture, const QString& title) {
    return {Painting([picture](QPainter& painter, QSizeF size, const Theme& theme) {
                paintComplexPlane(painter, size, picture, theme);
            }),
            title};
}

Painting hessenbergPainting(const std::vector<double>& hessenberg, int steps) {
    return [=](QPainter& painter, QSizeF size, const Theme& theme) {
        const ColourScale scale{.map = ColourMap::viridis, .logarithmic = true, .from = -4, .to = 1};
        const CellGrid grid(QRectF(12, 8, size.width() - colourBarWidth - 12, size.height() - 20), mostArnoldiSteps,
                            mostArnoldiSteps);
        grid.paint(painter, [&](int column, int row) {
            if (std::max(column, row) >= steps)
                return theme.window;
            const double magnitude = std::abs(hessenberg[column * steps + row]);
            return magnitude < 1e-12 ? theme.panel : colourAt(scale.map, scale.shadeOf(magnitude));
        });
        grid.paintLines(painter, theme.grid, 0.6);
        painter.setPen(QPen(theme.muted, 1.2));
        painter.drawRect(grid.cell(0, 0) | grid.cell(steps - 1, steps - 1));
        paintColourBar(painter, size, scale, "Size", theme);
    };
}

ExhibitOutput showArnoldi(const ExhibitSettings& settings, TaskControl& /*control*/) {
    constexpr std::array outliers{0.3, 4.2};
    const KnownSpectrum known = discSpectrum(2, outliers, settings.isOn("symmetric"));
    const int steps = std::clamp(settings.whole("steps"), 0, mostArnoldiSteps - 1) + 1;
    const RitzValues ritz = arnoldiSteps(*known.system, steps);
    double belowBand = 0, aboveBand = 0;
    for (int entry = 0; entry < steps * steps; ++entry)
        if (const int offset = entry / steps - entry % steps; std::abs(offset) > 1)
            (offset > 0 ? aboveBand : belowBand) += std::abs(ritz.hessenberg[entry]);
    const auto missOf = [&](std::complex<double> eigenvalue) {
        const auto gap = [=](std::complex<double> value) { return std::abs(value - eigenvalue); };
        return gap(std::ranges::min(ritz.values, {}, gap));
    };
    const QString caption = QString("%1 of %2 numbers each. The eigenvalue %3 is found to within %4.")
                                .arg(countText(steps, "basis vector", "basis vectors"))
                                .arg(known.eigenvalues.size())
                                .arg(numberText(outliers[1]), numberText(missOf(outliers[1]), 2));
    return {{.subtitle = caption,
             .panes = {{hessenbergPainting(ritz.hessenberg, steps), QString("H, %1 × %1").arg(steps)},
                       complexPane({{2.1, 0}, 2.4, known.eigenvalues, ritz.values}, "The complex plane")}},
            {{"last", mostArnoldiSteps - 1.0},
             {"below_band", belowBand},
             {"above_band", aboveBand},
             {"outer_miss", std::max(missOf(outliers[0]), missOf(outliers[1]))},
             {"inner_miss", missOf(known.eigenvalues.front())}}};
}

ExhibitOutput showGmres(const ExhibitSettings& settings, TaskControl& control) {
    enum Kind { disc, shift, bidiagonal };
    const int kind = indexOfSetting(settings, "matrix", {"disc", "shift", "bidiagonal"});
    const std::vector<double> outliers = settings.isOn("outliers") ? std::vector{0.01, 0.04} : std::vector<double>();
    const KnownSpectrum known = kind == disc    ? discSpectrum(settings.number("centre"), outliers)
                                : kind == shift ? cyclicShift(shiftSize)
                                                : upperBidiagonal(bidiagonalSize, settings.number("coupling"));
    ComplexPicture picture{{kind == shift ? 0 : 1.5, 0}, kind == shift ? 1.3 : 2.7, known.eigenvalues};
    if (kind == disc && !outliers.empty())
        picture.nearOrigin = numberText(outliers[0]) + " and " + numberText(outliers[1]);
    const Matrix& matrix = *known.system->matrix;
    ExhibitOutput shown{.measures = {{"unknowns", 1.0 * matrix.rows}}, .raced = known.system};
    if (kind == bidiagonal) {
        static Memo<std::vector<int>> memo;
        if (settings.isOn("pseudospectra"))
            picture.depths =
                memo.get(settings.text("coupling"), [&] { return pseudoDepths(matrix, picture, control); });
        shown.measures["to_singular"] = distanceToEigenvalue(matrix, 0);
    }

    const bool restarts = settings.isOn("restarted");
    Plot plot = residualAxes("Iteration");
    plot.x.to = kind != disc ? 50 : restarts ? 200 : 100;
    const auto add = [&](int cycle, const QString& title, int colour, const std::string& prefix) {
        const std::vector<double> history = recordOf(*known.system, false, fmt::format("gmres(restart={})", cycle),
                                                     static_cast<int>(*plot.x.to), control)
                                                .history;
        plot.curves.push_back(historyCurve(history, title, {colour}));
        shown.figure.subtitle += (prefix.empty() ? "" : " ") + title + " " + progressText(history) + ".";
        const auto at = [&](std::size_t iteration) { return history[std::min(iteration, history.size() - 1)]; };
        const bool rises =
            std::ranges::adjacent_find(history, [](double a, double b) { return b > 1.000001 * a; }) != history.end();
        shown.measures.insert(
            {{prefix + "iterations", std::isnan(firstBelow(history)) ? HUGE_VAL : firstBelow(history)},
             {prefix + "left", history.back()},
             {prefix + "rises", rises ? 1.0 : 0.0},
             {prefix + "rate", std::pow(at(10), 0.1)},
             {prefix + "at_half", at(matrix.rows / 2)},
             {prefix + "before_last", at(matrix.rows - 1)}});
    };
    add(100, "GMRES", 0, "");
    if (restarts)
        add(settings.whole("restart"), QString("GMRES(%1)").arg(settings.whole("restart")), restartedColour,
            "restarted_");
    shown.figure.panes = {complexPane(picture, "The complex plane"), {plot, "The run"}};
    return shown;
}

} // namespace

std::vector<Exhibit> gmresExhibits() {
    return {
        {.name = "arnoldi",
         .defaults = {{{"steps", "7"}, {"symmetric", "off"}}},
         .controls = {{"steps", "Step", "Each adds a vector to the basis", Control::Playback{"last", 2}},
                      {"symmetric", "Symmetric", "Keeps only the symmetric part of the matrix", Control::Switch{}}},
         .show = showArnoldi},
        openToOwnMethod({.name = "gmres",
                         .defaults = {{{"matrix", "disc"},
                                       {"centre", "2"},
                                       {"outliers", "off"},
                                       {"restarted", "off"},
                                       {"restart", "10"},
                                       {"coupling", "0"},
                                       {"pseudospectra", "off"}}},
                         .controls = {{"centre", "Centre c", "Of the disc of eigenvalues", Control::Slider{0, 3, 0.1}},
                                      {"outliers", "Small eigenvalues", "Adds two near the origin", Control::Switch{}},
                                      {"restarted", "Restarted", "Adds a run that restarts", Control::Switch{}},
                                      {"restart", "Cycle m", "The iterations from one restart to the next",
                                       Control::Slider{.stops = {2, 5, 10, 15, 19, 20, 25, 30, 40, 60}}},
                                      {"coupling", "Coupling γ", "The size of the entries above the diagonal",
                                       Control::Slider{0, 2, 0.1}},
                                      {"pseudospectra", "Pseudospectra",
                                       "Where a small change of the matrix can put an eigenvalue", Control::Switch{}}},
                         .show = showGmres})};
}

} // namespace residua
