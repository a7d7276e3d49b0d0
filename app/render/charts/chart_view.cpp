#include "app/render/charts/chart.hpp"

#include <QMouseEvent>
#include <QPainter>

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

} // namespace residua
