#pragma once

#include "app/ui/theme.hpp"

#include <optional>

class QPainter;
class QPainterPath;

namespace residua {

/// Twilight ends as it begins, and is for angles from -π to π.
enum class ColourMap { viridis, inferno, blueWhiteRed, grey, twilight };

/// `shade` runs from 0 to 1.
QColor colourAt(ColourMap map, double shade);

/// From values to colours.
struct ColourScale {
    ColourMap map = ColourMap::viridis;
    bool logarithmic = false;
    double from = 0, to = 1; ///< exponents if it is logarithmic
    bool hatched = false;    ///< below zero, so that a print without colours shows the sign
    bool counts = false;     ///< only whole numbers get a tick

    /// A value's position in the colour map, from 0 to 1. NaN counts as diverged, and gives 1.
    float shadeOf(double value) const;
    /// The shades of a dozen round values at most, ascending.
    std::vector<float> contourShades() const;
};

/// What a figure's style changes of a scale. Each part that is unset stays.
struct ColourChoice {
    std::optional<ColourMap> map;
    std::optional<double> from, to; ///< values, and never exponents
    std::optional<bool> hatched;

    /// A logarithmic scale becomes linear if an end is not positive. Throws InputError if no range is left.
    ColourScale appliedTo(ColourScale scale) const;
};

/// Hatching is black lines of this opacity that rise to the right, so far apart along a row and so wide, in pixels.
constexpr double hatchOpacity = 0.6, hatchSpacing = 6, hatchWidth = 1;
void paintHatching(QPainter& painter, const QPainterPath& area);

/// Paints a titled colour bar at the right of a view, within colourBarWidth. Returns the bar itself.
QRectF paintColourBar(QPainter& painter, QSizeF size, const ColourScale& scale, const QString& title,
                      const Theme& theme);
constexpr double colourBarWidth = 92;

} // namespace residua
