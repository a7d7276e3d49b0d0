#pragma once

#include "engine/report/figure_options.hpp"

#include <QSize>

#include <span>
#include <string_view>

namespace residua {

struct Figure;

constexpr double millimetresAnInch = 25.4;

struct PaperPreset {
    std::string_view name, title;
    QSizeF millimetres;
    double dpi, fontSize;
    int across;       ///< so many panes stand in a row,
    double rowHeight; ///< and each further row adds so many millimetres
};

/// One column, two columns and a slide.
std::span<const PaperPreset> paperPresets();

/// The page set-up of a figure: its size, resolution and font size.
struct Paper {
    static constexpr int longestSide = 16'000, mostPixels = 100'000'000;

    QSizeF inches;
    double dpi = 0, fontSize = 0;
    bool titled = true;

    QSize pixels() const { return (inches * dpi).toSize(); }
    /// A figure is drawn in units that make themeFont(12) the font size.
    double unitsAnInch() const { return 12 * 72 / fontSize; }
    QSizeF units() const { return inches * unitsAnInch(); }
};

/// The height, in a figure's units, that its pane with the most named rows needs; 0 if none has any.
double paneHeightOf(const Figure& figure);

/// The paper that the options ask for, for a figure of so many panes. Throws InputError for options that are unreadable
/// or past a limit.
Paper paperFor(const FigureOptions& options, std::size_t panes = 1, double paneHeight = 0);
Paper paperFor(const FigureOptions& options, const Figure& figure);

} // namespace residua
