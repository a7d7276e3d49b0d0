#include "app/figures/sheet.hpp"

#include "engine/model/input_error.hpp"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QSaveFile>
#include <QThread>

#include <clocale>
#include <cstdio>

namespace residua {
namespace {

constexpr int pixelRatio = 2, headingHeight = 64, margin = 20;
constexpr QSize sceneSize(600, 460), chartSize(520, 460);

QImage compose(const Sheet& sheet, const QImage& scene, const Theme& paper) {
    const int chartLeft = scene.isNull() ? 0 : sceneSize.width();
    const QSize size(sceneSize.width() / (scene.isNull() ? 3 : 1) + chartSize.width(),
                     headingHeight + chartSize.height() + margin / 2);
    QImage image(size * pixelRatio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(paper.panel);
    QPainter painter(&image);
    const auto write = [&](const QString& text, const QFont& font, const QColor& colour, int baseline) {
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(margin, baseline,
                         QFontMetrics(font).elidedText(text, Qt::ElideRight, size.width() - 2 * margin));
    };
    write(sheet.title, themeFont(17, QFont::Medium), paper.text, 31);
    write(sheet.subtitle, themeFont(13), paper.muted, 51);
    painter.drawImage(0, headingHeight, scene);
    painter.translate(chartLeft, headingHeight);
    Chart().paint(painter, QSizeF(size.width() - chartLeft, chartSize.height()), sheet.plot, paper);
    return image;
}

} // namespace

void ensureApplication() {
    if (qApp != nullptr)
        return;
    static char name[] = "residua", option[] = "-platform", platform[] = "offscreen";
    static char* arguments[] = {name, option, platform, nullptr};
    static int count = 3;
    qputenv("QT_QPA_PLATFORMTHEME", ""); // a desktop's theme would look for the display
    new QApplication(count, arguments);
    std::setlocale(LC_ALL, "C"); // Qt has just taken the user's, with its decimal comma
}

void saveSheet(const Sheet& sheet, const std::string& path) {
    ensureApplication();
    Theme paper = lightTheme();
    paper.canvas = paper.panel;
    const QImage scene = sheet.scene != nullptr ? sheet.scene->picture(sceneSize, pixelRatio, paper) : QImage();
    Sheet shown = sheet;
    if (sheet.scene != nullptr && scene.isNull()) {
        shown.subtitle = "OpenGL is not available, so only the chart is drawn";
        std::fputs(
            "residua: the figure has only the chart: OpenGL (EGL) is not available. Mesa's libEGL provides it.\n",
            stderr);
    }
    QImage image;
    QMetaObject::invokeMethod(
        qApp, [&] { image = compose(shown, scene, paper); },
        QThread::isMainThread() ? Qt::DirectConnection : Qt::BlockingQueuedConnection);

    QSaveFile file(QFile::decodeName(path.c_str()));
    if (!file.open(QIODevice::WriteOnly) || !image.save(&file, "PNG") || !file.commit())
        throw InputError(path, "cannot be written: " + file.errorString().toStdString());
}

} // namespace residua
