#include "app/export/figures/figure_files.hpp"

#include "app/export/figures/pdf_file.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/ui/typeface.hpp"
#include "engine/base/escape.hpp"

#include <QRegularExpression>
#include <QSvgGenerator>

namespace residua {
namespace {

std::string pngOf(FigureRenderer& renderer, const Figure& figure, const Paper& paper) {
    QBuffer buffer;
    if (!renderer.image(figure, paper).save(&buffer, "PNG"))
        throw std::bad_alloc();
    return buffer.data().toStdString();
}

/// Gives each of Qt's text elements its measured width, so that another typeface neither overlaps nor is clipped.
QString withHeldWidths(const QString& svg) {
    static const QRegularExpression element(
        R"re(<text [^>]*font-size="(\d+)" font-weight="(\d+)"[^>]*>([^<]+)</text>)re");
    constexpr qsizetype opening = std::string_view("<text ").size();
    const QString ownFamilies = themeFont().families().join(',');
    QString held;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : element.globalMatch(svg)) {
        if (match.captured().contains(R"(font-style="italic")") || !match.captured().contains(ownFamilies))
            continue; // a formula's letter or symbol, which has a place of its own
        const QFont font = themeFont(match.captured(1).toInt(), static_cast<QFont::Weight>(match.captured(2).toInt()));
        QString words = match.captured(3);
        words.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
        held += svg.mid(copied, match.capturedStart() + opening - copied) +
                QString(R"(textLength="%1" lengthAdjust="spacingAndGlyphs" )")
                    .arg(QFontMetricsF(font).horizontalAdvance(words));
        copied = match.capturedStart() + opening;
    }
    return held + svg.mid(copied);
}

std::string svgOf(FigureRenderer& renderer, const Figure& figure, const Paper& paper) {
    constexpr int dotsAnInch = 2540; // Qt takes the size in whole dots
    QBuffer buffer;
    QSvgGenerator generator(QSvgGenerator::SvgVersion::Svg11);
    generator.setOutputDevice(&buffer);
    generator.setResolution(dotsAnInch);
    generator.setSize((paper.inches * dotsAnInch).toSize());
    generator.setViewBox(QRectF({}, paper.units()));
    generator.setTitle(figure.title);
    generator.setDescription("Drawn by Residua " RESIDUA_VERSION);
    const TypefaceScope typeface(figure.typeface);
    QPainter painter(&generator);
    painter.setFont(themeFont());
    renderer.paint(painter, figure, paper);
    painter.end();

    QString text = withHeldWidths(QString::fromUtf8(buffer.data()));
    // A reader may lack the product's typefaces, and these are as wide.
    text.replace("font-family=\"" + themeFont().families().join(',') + '"',
                 "font-family=\"" + themeFont().family() + "," + typefaceFallbacks(figure.typeface) + '"');
    return xmlCharacters(text.toStdString());
}

std::string pdfOf(FigureRenderer& renderer, const Figure& figure, const Paper& paper) {
    PdfFile file(figure.title, paper.inches, paper.unitsAnInch());
    renderer.paint(file.painter(), figure, paper);
    return file.finish();
}

auto encoderOf(FigureFormat format) {
    return format == FigureFormat::png ? pngOf : format == FigureFormat::svg ? svgOf : pdfOf;
}

} // namespace

void checkFigureOptions(const FigureOptions& options) {
    viewsIn(options.view, {}, Subject::solve);
    paperFor(options);
}

std::string figureBytes(const Study& study, Subject subject, FigureFormat format, const FigureOptions& options,
                        TaskControl& control) {
    const FigureOptions settled = styledOptions(options, figureStyleOf(study.view));
    checkFigureOptions(settled);
    FigureRenderer renderer(control);
    const Figure figure = renderer.drawable(drawFigure(study, subject, settled.view, control));
    return encoderOf(format)(renderer, figure, paperFor(settled, figure));
}

std::string figureBytes(const Figure& figure, FigureFormat format, const Paper& paper, TaskControl& control) {
    FigureRenderer renderer(control);
    return encoderOf(format)(renderer, figure, paper);
}

} // namespace residua
