#include "app/render/charts/chart.hpp"

#include "app/ui/main_thread.hpp"
#include "app/ui/typeface.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QPicture>

namespace residua {

ChartView::ChartView() {
    setMinimumSize(240, 170);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void ChartView::setPlot(Plot plot) {
    plot_ = std::move(plot);
    picture_ = {};
    update();
}

void ChartView::setMarker(std::optional<double> x) {
    marker_ = x;
    update();
}

void ChartView::paintEvent(QPaintEvent*) {
    // At a fractional scale the widget may touch one more pixel than its size comes to.
    if (const QSize pixels = size() * devicePixelRatio() + QSize(1, 1);
        picture_.size() != pixels || picture_.devicePixelRatio() != devicePixelRatio()) {
        picture_ = QImage(pixels, QImage::Format_RGB32);
        picture_.setDevicePixelRatio(devicePixelRatio());
        picture_.fill(theme().panel);
        QPainter painter(&picture_);
        chart_.paint(painter, size(), plot_, theme());
    }
    QPainter painter(this);
    painter.drawImage(0, 0, picture_);
    if (marker_) {
        QRegion clear = rect();
        for (QRectF label : chart_.labelBoxes()) {
            if (chart_.plotArea().bottom() - label.bottom() < 2 * label.height()) // leaves no stub below it
                label.setBottom(height());
            clear -= label.toRect().adjusted(-2, -2, 2, 2);
        }
        painter.setClipRegion(clear);
        painter.setRenderHint(QPainter::Antialiasing);
        chart_.paintCursor(painter, *marker_, theme());
    }
}

void ChartView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        picture_ = {};
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton))
        emit pointedAt(chart_.valueAt(event->position().x()));
}

/// Qt Charts runs only on the application's thread. There it is merely recorded, which is quick at any resolution.
void paintPlot(QPainter& painter, QSizeF size, const Plot& plot, const Theme& theme) {
    QPicture recording;
    onMainThread([&, family = TypefaceScope::current()] {
        const TypefaceScope typeface(family);
        QPainter recorder(&recording);
        const bool isForWindow = &theme == &lightTheme() || &theme == &darkTheme();
        Chart(isForWindow ? Chart::Medium::screen : Chart::Medium::paper).paint(recorder, size, plot, theme);
    });
    painter.save();
    // Playing scales from the screen's resolution to the device's.
    painter.scale(1.0 * recording.logicalDpiX() / painter.device()->logicalDpiX(),
                  1.0 * recording.logicalDpiY() / painter.device()->logicalDpiY());
    recording.play(&painter);
    painter.restore();
}

} // namespace residua
