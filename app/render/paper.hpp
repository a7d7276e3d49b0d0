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

/// What a figure asks of its paper, from which a preset's height follows. Heights are in a figure's units.
struct PaperNeeds {
    std::size_t panes = 1;
    std::size_t columns = 0; ///< as in Figure
    double paneHeight = 0;   ///< of the pane with the most named rows or curves; 0 if none has many
    double legendHeight = 0;
    double captionLength = 0; ///< on one line
};
PaperNeeds paperNeedsOf(const Figure& figure);

/// The paper that the options ask for. Throws InputError for options that are unreadable or past a limit.
Paper paperFor(const FigureOptions& options, const PaperNeeds& needs = {});
Paper paperFor(const FigureOptions& options, const Figure& figure);

} // namespace residua
