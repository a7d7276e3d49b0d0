#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace residua {

/// The colours of the window and of figures. Widgets learn of a change by QEvent::PaletteChange.
struct Theme {
    bool dark = false;
    QColor window, panel, canvas; ///< behind the bars, the side panels and the scenes
    QColor border, grid, hover, selection;
    QColor text, muted, faint;
    QColor accent, good, warning, bad, badWash;
    QColor neutral; ///< of what is drawn in a scene and has no value

    static constexpr int seriesCount = 7;
    /// The colour of a data series. It cycles through Okabe and Ito's palette: blue, vermilion, green, orange, purple,
    /// sky blue, and the text colour for black.
    QColor series(int index) const;
};

const Theme& lightTheme();
const Theme& darkTheme();
/// The window's present theme.
const Theme& theme();

enum class ThemeChoice { system, light, dark };
/// Styles the whole application.
void applyTheme(ThemeChoice choice);

/// The product's typeface at a size in device-independent pixels.
QFont themeFont(int pixels = 13, QFont::Weight weight = QFont::Normal);

/// The picture of that name in resources/icons, in a colour of whichever theme is present; null means white.
QIcon themeIcon(const QString& name, QColor Theme::* colour = &Theme::text);

} // namespace residua
