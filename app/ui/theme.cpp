#include "app/ui/theme.hpp"

#include "app/ui/typeface.hpp"
#include "engine/report/run_style.hpp"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleHints>
#include <QSvgRenderer>

namespace residua {
namespace {

bool darkIsPresent = false;

QByteArray resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QByteArray svg, QColor Theme::* colour) : svg_(std::move(svg)), colour_(colour) {}

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State) override {
        const QColor ink = mode == QIcon::Disabled ? theme().faint : colour_ != nullptr ? theme().*colour_ : Qt::white;
        QSvgRenderer(QByteArray(svg_).replace("currentColor", ink.name().toLatin1())).render(painter, area);
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        if (size.isEmpty()) // a button that has no room still asks
            return {};
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }
    QIconEngine* clone() const override { return new TintedIcon(svg_, colour_); }

private:
    QByteArray svg_;
    QColor Theme::* colour_;
};

/// Keeps the system's pictures, which do not follow the theme, off dialogs' buttons.
class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons)
            return 0;
        return hint == SH_Button_FocusPolicy ? Qt::TabFocus : QProxyStyle::styleHint(hint, option, widget, result);
    }
    QIcon standardIcon(StandardPixmap wanted, const QStyleOption* option, const QWidget* widget) const override {
        constexpr std::pair<StandardPixmap, const char*> own[] = {
            {SP_ArrowBack, "left"},          {SP_ArrowForward, "right"},         {SP_FileDialogToParent, "up"},
            {SP_FileDialogNewFolder, "add"}, {SP_FileDialogListView, "gallery"}, {SP_FileDialogDetailedView, "list"}};
        for (const auto& [standard, name] : own)
            if (standard == wanted)
                return themeIcon(name);
        return QProxyStyle::standardIcon(wanted, option, widget);
    }
};

QString styleSheetOf(const Theme& colours) {
    // A name comes before the names that it starts with.
    const std::pair<const char*, QColor> names[] = {{"@window", colours.window},
                                                    {"@panel", colours.panel},
                                                    {"@border", colours.border},
                                                    {"@hover", colours.hover},
                                                    {"@selection", colours.selection},
                                                    {"@text", colours.text},
                                                    {"@muted", colours.muted},
                                                    {"@faint", colours.faint},
                                                    {"@accent", colours.accent},
                                                    {"@badWash", colours.badWash},
                                                    {"@bad", colours.bad}};
    QString sheet = QString::fromUtf8(resource(":/themes/window.qss"));
    for (const auto& [name, colour] : names)
        sheet.replace(name, colour.name());
    return sheet;
}

QPalette paletteOf(const Theme& colours) {
    QPalette palette(colours.text, colours.panel, colours.hover, colours.faint, colours.border, colours.text,
                     colours.text, colours.panel, colours.panel);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    for (const auto role : {QPalette::Highlight, QPalette::Accent, QPalette::Link})
        palette.setColor(role, colours.accent);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, colours.faint);
    return palette;
}

} // namespace

QColor Theme::series(int index) const {
    static_assert(paperColours.size() == seriesCount);
    constexpr int blue = 0, skyBlue = 5, ink = 6;
    const int colour = index % seriesCount;
    if (dark && (colour == blue || colour == skyBlue)) // the deep blue would sink into a dark ground
        return colour == blue ? paperColours[skyBlue] : 0x1f86c4;
    return colour == ink ? text : QColor(paperColours[colour]);
}

const Theme& lightTheme() {
    static const Theme light{.dark = false,
                             .window = 0xf3f4f6,
                             .panel = 0xffffff,
                             .canvas = 0xf8f9fb,
                             .border = 0xdadee4,
                             .grid = 0xebedf1,
                             .hover = 0xe6e9ee,
                             .selection = 0xe0edfb,
                             .text = 0x1c2128,
                             .muted = 0x5f6975,
                             .faint = 0xa6aeb9,
                             .accent = 0x0b6bcb,
                             .good = 0x13795b,
                             .warning = 0x9a6700,
                             .bad = 0xc0341d,
                             .badWash = 0xfdecea,
                             .neutral = 0xcfd4db};
    return light;
}

const Theme& darkTheme() {
    static const Theme dark{.dark = true,
                            .window = 0x1b1e23,
                            .panel = 0x23272e,
                            .canvas = 0x2e333c,
                            .border = 0x3a404b,
                            .grid = 0x2f343d,
                            .hover = 0x323842,
                            .selection = 0x253c58,
                            .text = 0xe6e9ee,
                            .muted = 0x9ea8b5,
                            .faint = 0x636c79,
                            .accent = 0x2f7fdb,
                            .good = 0x4fc79f,
                            .warning = 0xe5b34a,
                            .bad = 0xff8a76,
                            .badWash = 0x47292a,
                            .neutral = 0x9aa3b0};
    return dark;
}

const Theme& theme() {
    return darkIsPresent ? darkTheme() : lightTheme();
}

void applyTheme(ThemeChoice choice) {
    const bool systemIsDark = QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
    darkIsPresent = choice == ThemeChoice::system ? systemIsDark : choice == ThemeChoice::dark;
    qApp->setStyleSheet({});
    if (dynamic_cast<Style*>(QApplication::style()) == nullptr)
        QApplication::setStyle(new Style);
    QApplication::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(styleSheetOf(theme()));
}

QFont themeFont(int pixels, QFont::Weight weight) {
    const QString family = TypefaceScope::current();
    QFont font(QStringList{family.isEmpty() ? "Ubuntu" : family, "DejaVu Sans"});
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    font.setFeature("liga", 0); // or a search of a PDF would miss "field"
    return font;
}

QIcon themeIcon(const QString& name, QColor Theme::* colour) {
    return QIcon(new TintedIcon(resource(":/icons/" + name + ".svg"), colour));
}

} // namespace residua
