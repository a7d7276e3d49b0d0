#include "app/render/paper.hpp"

#include "app/render/charts/ticks.hpp"
#include "app/render/figure.hpp"
#include "app/ui/typeface.hpp"
#include "engine/base/input_error.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <QFontMetricsF>
#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

constexpr PaperPreset presets[] = {{"column", "One column", {85, 70}, 600, 8, 1, 60},
                                   {"two-columns", "Two columns", {175, 90}, 300, 8, 2, 70},
                                   {"slide", "Slide", {1016.0 / 3, 190.5}, 144, 14, 2, 0}};
constexpr const PaperPreset& usual = presets[1];

void checkRange(const char* what, std::optional<double> value, double least, double most) {
    const bool inRange = !value || (*value >= least && *value <= most);
    if (!inRange)
        throw InputError(fmt::format("{} must be from {} to {}, not {}.", what, least, most, *value));
}

Paper customPaper(const FigureOptions& options) {
    static const QRegularExpression pattern(R"(^\s*(\d*\.?\d+)\s*[x×]\s*(\d*\.?\d+)\s*(mm|cm|in|px)\s*$)",
                                            QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = pattern.match(QString::fromStdString(options.size));
    if (!match.hasMatch())
        throw InputError(fmt::format("'{}' is not a size.{} Give column, two-columns or slide, or a width and a height "
                                     "with mm, cm, in or px, as in 120x80mm.",
                                     options.size, didYouMean(options.size, presets, &PaperPreset::name)));
    const QSizeF given(match.captured(1).toDouble(), match.captured(2).toDouble());
    const QString unit = match.captured(3).toLower();
    Paper paper{{}, options.dpi.value_or(usual.dpi), options.fontSize.value_or(usual.fontSize)};
    // Pixels alone say nothing of the printed size: take two columns, unless the type would then be too coarse to read.
    if (unit == "px" && !options.dpi)
        paper.dpi = std::round(std::max(given.width() * millimetresAnInch / usual.millimetres.width(), 108.0));
    paper.inches = given / (unit == "px"   ? paper.dpi
                            : unit == "mm" ? millimetresAnInch
                            : unit == "cm" ? millimetresAnInch / 10
                                           : 1);
    return paper;
}

Paper presetPaper(const PaperPreset& preset, const FigureOptions& options, const PaperNeeds& needs) {
    constexpr std::size_t mostRows = 3; // fills a page
    const std::size_t across = needs.columns > 0 ? needs.columns : preset.across;
    const std::size_t rows = std::clamp<std::size_t>((needs.panes + across - 1) / across, 1, mostRows);
    Paper paper{(preset.millimetres + QSizeF(0, (rows - 1) * preset.rowHeight)) / millimetresAnInch,
                options.dpi.value_or(preset.dpi), options.fontSize.value_or(preset.fontSize)};
    constexpr double headingUnits = 50, captionLineUnits = 15, pageInches = 230 / millimetresAnInch;
    if (preset.rowHeight > 0) {
        const double caption = captionLineUnits * std::ceil(1.1 * needs.captionLength / paper.units().width());
        const double panes = std::max(paper.units().height(), headingUnits + rows * needs.paneHeight);
        const double needed = std::min((panes + caption + needs.legendHeight) / paper.unitsAnInch(), pageInches);
        paper.inches.setHeight(std::max(paper.inches.height(), needed));
    }
    return paper;
}

/// Each pane needs room for its labels. Only four are counted, so that every preset takes every view.
void checkRoom(const Paper& paper, std::size_t panes) {
    constexpr QSizeF leastUnits(240, 160);
    const QSizeF least = leastUnits / paper.unitsAnInch();
    const double fitting =
        std::floor(paper.inches.width() / least.width()) * std::floor(paper.inches.height() / least.height());
    if (const std::size_t counted = std::min<std::size_t>(panes, 4); fitting < counted)
        throw InputError(fmt::format(
            "Type of {} points needs at least {} × {} mm{}: make the figure larger or the font "
            "size smaller.",
            paper.fontSize, std::ceil(least.width() * millimetresAnInch), std::ceil(least.height() * millimetresAnInch),
            counted > 1 ? " for each of this view's panes" : ""));
}

} // namespace

std::span<const PaperPreset> paperPresets() {
    return presets;
}

PaperNeeds paperNeedsOf(const Figure& figure) {
    constexpr double lineUnits = 16, axisAndTitleUnits = 80, curvesUnits = 230, columnUnits = 345;
    const TypefaceScope typeface(figure.typeface);
    PaperNeeds needs{figure.panes.size(), figure.columns};
    for (const Pane& pane : figure.panes) {
        const auto* plot = std::get_if<Plot>(&pane.content);
        if (plot == nullptr || plot->naming >= Plot::Naming::topLeft)
            continue;
        Legend legend;
        legend.add(*plot, Legend::Content::all, [](const Plot::Curve&) { return true; });
        const double height = legend.layOut(columnUnits).height(); // if it has to go below
        needs.paneHeight =
            std::max(needs.paneHeight, !plot->y.names.empty()           ? axisAndTitleUnits + lineUnits * linesOf(*plot)
                                       : height > 2 * Legend::rowHeight ? curvesUnits + height
                                                                        : 0);
    }
    needs.legendHeight = sharedLegendOf(figure).layOut(2 * columnUnits).height();
    needs.captionLength = QFontMetricsF(themeFont(12)).horizontalAdvance(figure.caption);
    return needs;
}

Paper paperFor(const FigureOptions& options, const Figure& figure) {
    return paperFor(options, paperNeedsOf(figure));
}

Paper paperFor(const FigureOptions& options, const PaperNeeds& needs) {
    checkRange("The resolution in dots an inch", options.dpi, 30, 4800);
    checkRange("The font size in points", options.fontSize, 4, 200);
    checkRange("The number of frames a second", options.framesPerSecond, 0.1, 50);
    const auto* preset = options.size.empty() ? &usual : std::ranges::find(presets, options.size, &PaperPreset::name);
    Paper paper = preset != std::end(presets) ? presetPaper(*preset, options, needs) : customPaper(options);
    paper.titled = options.titled;

    const QSizeF pixels = paper.inches * paper.dpi;
    if (!(std::max(pixels.width(), pixels.height()) < Paper::longestSide + 0.5) ||
        pixels.width() * pixels.height() > Paper::mostPixels + 1)
        throw InputError(fmt::format("The figure would have {:.0f} × {:.0f} pixels. The limit is {} a side and {} "
                                     "million in all: lower the resolution or the size.",
                                     pixels.width(), pixels.height(), Paper::longestSide,
                                     Paper::mostPixels / 1'000'000));
    checkRoom(paper, needs.panes);
    return paper;
}

} // namespace residua
