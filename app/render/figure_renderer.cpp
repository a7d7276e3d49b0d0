#include "app/render/figure_renderer.hpp"

#include "app/render/charts/words.hpp"
#include "app/ui/typeface.hpp"
#include "engine/report/export_job.hpp"

#include <QApplication>
#include <QPainter>
#include <QPainterStateGuard>

#include <cstdio>
#include <numeric>

namespace residua {
namespace {

constexpr double margin = 8;

void writeLine(QPainter& painter, const QRectF& room, const QString& text, const QFont& font, const Theme& theme) {
    if (text.isEmpty())
        return;
    painter.setFont(font);
    painter.setPen(theme.text);
    paintWords(painter, room, Qt::AlignVCenter | Qt::TextSingleLine, text);
}

/// Wraps the text from the top or the bottom of the room, cutting it short if need be. Returns the height that it
/// takes.
double writeParagraph(QPainter& painter, const QRectF& room, QString text, const QColor& colour, Qt::Alignment side) {
    if (text.isEmpty())
        return 0;
    painter.setFont(themeFont(12));
    painter.setPen(colour);
    const auto heightOf = [&] { return sizeOfWords(painter.font(), text, room.width()).height(); };
    while (heightOf() > room.height() && text.contains(' '))
        text = text.section(' ', 0, -2) + "…";
    paintWords(painter, room, side.toInt() | Qt::TextWordWrap, text);
    return std::ceil(heightOf());
}

/// Returns the height that it takes.
double paintHeading(QPainter& painter, const Figure& figure, QSizeF size, const Theme& theme) {
    if (figure.title.isEmpty() && figure.subtitle.isEmpty())
        return 0;
    const double titleBottom = figure.title.isEmpty() ? 6 : 28;
    writeLine(painter, {margin, 6, size.width() - 2 * margin, 20}, figure.title, themeFont(15, QFont::Medium), theme);
    const double height = writeParagraph(painter, {margin, titleBottom, size.width() - 2 * margin, size.height() / 4},
                                         figure.subtitle, theme.muted, Qt::AlignTop);
    return titleBottom + height + (height > 0 ? 2 : 0);
}

/// Paints the caption, and above it the legend that the plots share. Returns the height that they take.
double paintFoot(QPainter& painter, const Figure& figure, QSizeF size, const Theme& theme) {
    const double width = size.width() - 2 * margin;
    double height = writeParagraph(painter, {margin, size.height() / 2 - 6, width, size.height() / 2}, figure.caption,
                                   theme.text, Qt::AlignBottom);
    height += height > 0 ? 10 : 0;
    Legend legend = sharedLegendOf(figure);
    if (legend.isEmpty())
        return height;
    const QSizeF room = legend.layOut(width);
    height += room.height() + 8;
    legend.paint(painter, {(size.width() - room.width()) / 2, size.height() - height + 2}, theme);
    return height;
}

/// The number of panes in a row that leaves each the most room.
std::size_t panesAcross(std::size_t panes, QSizeF room) {
    constexpr double bestAspect = 1.3;
    std::size_t best = 1;
    double largest = 0;
    for (std::size_t rows = 1; rows <= panes; ++rows) {
        const std::size_t across = (panes + rows - 1) / rows;
        if (const double height = std::min(room.width() / across / bestAspect, room.height() / rows);
            height > largest) {
            largest = height;
            best = across;
        }
    }
    return best;
}

} // namespace

void ensureApplication() {
    if (qApp != nullptr)
        return;
    static char name[] = "residua", option[] = "-platform", platform[] = "offscreen";
    static char* arguments[] = {name, option, platform, nullptr};
    static int count = 3;
    qputenv("QT_QPA_PLATFORMTHEME", ""); // a desktop's theme would look for the display
    qputenv("LC_ALL", "C.UTF-8");        // Qt takes the user's locale, or complains if it is not UTF-8
    new QApplication(count, arguments);
    QApplication::setFont(themeFont()); // as in the window, so that both write the same SVG
}

Legend sharedLegendOf(const Figure& figure) {
    std::vector<const Plot*> plots;
    for (const Pane& pane : figure.panes)
        if (const auto* plot = std::get_if<Plot>(&pane.content);
            plot != nullptr && plot->naming == Plot::Naming::shared)
            plots.push_back(plot);
    Legend legend;
    for (const Plot* plot : plots)
        legend.add(*plot, Legend::Content::names, [](const Plot::Curve& curve) { return !curve.points.empty(); });
    for (const Plot* plot : plots)
        legend.addCompanions(*plot);
    return legend;
}

const Theme& paperTheme() {
    static const Theme paper = [] {
        Theme colours = lightTheme();
        colours.canvas = colours.panel;
        colours.muted = 0x434b55;
        colours.faint = 0x8b949f;
        colours.border = 0x8b949f;
        colours.grid = 0xe2e5ea;
        return colours;
    }();
    return paper;
}

Figure FigureRenderer::drawable(Figure figure) {
    const auto lost = std::erase_if(figure.panes, [&](const Pane& pane) {
        const auto* scene = std::get_if<std::shared_ptr<Scene>>(&pane.content);
        return (scene != nullptr ? !(*scene)->paintsFlat() : std::holds_alternative<CompositePainting>(pane.content)) &&
               !offscreen_.works();
    });
    if (lost == 0)
        return figure;
    const std::string cause = "OpenGL (EGL) is not available. Mesa's libEGL provides it.";
    if (figure.panes.empty())
        throw NothingToExport("this view cannot be drawn: " + cause);
    figure.subtitle = "OpenGL is not available, so only the chart is drawn";
    if (!std::exchange(warned_, true))
        std::fprintf(stderr, "residua: the figure has only the chart: %s\n", cause.c_str());
    return figure;
}

void FigureRenderer::paint(QPainter& painter, const Figure& figure, const Paper& paper) {
    QRectF room({}, paper.units());
    const QPainterStateGuard restore(&painter);
    const TypefaceScope typeface(figure.typeface);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::LosslessImageRendering);
    painter.fillRect(room, theme_.panel);
    if (paper.titled)
        room.setTop(paintHeading(painter, figure, room.size(), theme_));
    room.setBottom(room.bottom() - paintFoot(painter, figure, paper.units(), theme_));
    paneRooms_.clear();

    const std::span panes = figure.panes;
    const std::size_t across = figure.columns > 0 ? figure.columns : panesAcross(panes.size(), room.size());
    const std::size_t rows = (panes.size() + across - 1) / across;
    for (std::size_t index = 0; index < rows; ++index) {
        const auto row = panes.subspan(index * across, std::min(across, panes.size() - index * across));
        // A short last row keeps the others' widths, and stands in the middle.
        const double absent = across - row.size();
        const double share =
            room.width() / std::accumulate(row.begin(), row.end(), absent,
                                           [](double sum, const Pane& pane) { return sum + pane.weight; });
        const double height = room.height() / rows;
        for (double left = absent * share / 2; const Pane& pane : row) {
            const QRectF cell(left, room.top() + index * height, pane.weight * share, height);
            paneRooms_.push_back(paintPane(painter, pane, cell, paper.dpi / paper.unitsAnInch()));
            for (const Note& note : pane.notes)
                PlacedNote(note, paneRooms_.back()).paint(painter, theme_);
            left += pane.weight * share;
        }
    }
}

QRectF FigureRenderer::paintPane(QPainter& painter, const Pane& pane, QRectF room, double pixelRatio) {
    if (!pane.title.isEmpty() || !pane.letter.isEmpty()) {
        QRectF line(room.left() + margin, room.top() + 4, room.width() - 2 * margin, 18);
        if (const QFont bold = themeFont(13, QFont::Bold); !pane.letter.isEmpty()) {
            writeLine(painter, line, pane.letter, bold, theme_);
            line.setLeft(line.left() + QFontMetricsF(bold).horizontalAdvance(pane.letter) + 6);
        }
        writeLine(painter, line, pane.title, themeFont(12, QFont::Medium), theme_);
        room.setTop(room.top() + 22);
    }
    // On whole pixels, so that a scene's image is not resampled.
    const QSize pixels = (room.size() * pixelRatio).toSize();
    if (pixels.isEmpty())
        return {};
    const QSizeF size = QSizeF(pixels) / pixelRatio;
    const QPainterStateGuard restore(&painter);
    painter.translate(QPointF((room.topLeft() * pixelRatio).toPoint()) / pixelRatio);
    painter.setFont(themeFont(12));
    painter.setPen(theme_.text);
    if (const auto* plot = std::get_if<Plot>(&pane.content))
        paintPlot(painter, size, *plot, theme_);
    else if (const auto* painting = std::get_if<Painting>(&pane.content))
        (*painting)(painter, size, theme_);
    else if (const auto* staging = std::get_if<CompositePainting>(&pane.content))
        (*staging)(painter, size, theme_, [&](const std::shared_ptr<Scene>& scene, QRectF cell) {
            paintPane(painter, {.content = scene, .viewpoint = pane.viewpoint}, cell, pixelRatio);
        });
    else
        paintScene(painter, *std::get<std::shared_ptr<Scene>>(pane.content), pane.viewpoint, size, pixelRatio);
    return {room.topLeft(), size};
}

void FigureRenderer::paintScene(QPainter& painter, Scene& scene, const std::string& viewpoint, QSizeF size,
                                double pixelRatio) {
    const QRectF whole({}, size);
    scene.restyle(theme_, scene.paintsFlat() ? 1 : pixelRatio);
    if (!scene.lookAs(viewpoint, size))
        scene.frame(size);
    scene.followCamera(size);
    scene.adaptToPaper(size);
    painter.setClipRect(whole, Qt::IntersectClip);
    if (scene.paintsFlat())
        scene.paintFlat(painter, size);
    else
        painter.drawImage(whole, offscreen_.picture(scene.renderer(), (size * pixelRatio).toSize(), control_));
    scene.paintOverlay(painter, size, theme_);
}

QImage FigureRenderer::image(const Figure& figure, const Paper& paper) {
    QImage picture(paper.pixels(), QImage::Format_RGB32);
    if (picture.isNull())
        throw std::bad_alloc();
    picture.fill(theme_.panel);
    {
        QPainter painter(&picture);
        painter.scale(paper.dpi / paper.unitsAnInch(), paper.dpi / paper.unitsAnInch());
        paint(painter, figure, paper);
    }
    const int dotsAMetre = qRound(1000 * paper.dpi / millimetresAnInch);
    picture.setDotsPerMeterX(dotsAMetre);
    picture.setDotsPerMeterY(dotsAMetre);
    return picture;
}

std::vector<QRectF> paintFigure(QPainter& painter, const Figure& figure, QSizeF units, const Theme& theme,
                                TaskControl& control) {
    Paper paper{.fontSize = 12, .titled = false};
    paper.inches = units / paper.unitsAnInch();
    paper.dpi = paper.unitsAnInch() * painter.transform().m11();
    FigureRenderer renderer(control, theme);
    renderer.paint(painter, figure, paper);
    return renderer.paneRooms();
}

} // namespace residua
